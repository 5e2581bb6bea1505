/* The charts that are rows of bars or boxes, and the plot of a permutation. */
#include <math.h>

#include "document/block.h"
#include "document/charts.h"

#define PLOT_SIZE 166.0
#define MOST_DRAWN 6 /* cases of one input */

static void add_span(text *out, const char *kind, double from, double to, double reach)
{
    if (!isfinite(from) || !isfinite(to))
        return;
    const double left = 50 + 50 * fmax(-1, fmin(1, from / reach));
    const double right = 50 + 50 * fmax(-1, fmin(1, to / reach));
    text_format(out, "<i class=\"%s\" style=\"left:%.2f%%;width:%.2f%%\"></i>", kind, left,
                right - left);
}

void document_intervals(document *doc, const interval_chart *plot)
{
    text *out = &document_add(doc, BLOCK_CHART)->words;
    text_add(out, "<figure class=\"full\">");
    add_html_element(out, "figcaption", plot->caption);
    text_add(out, "<div class=\"bars named\">\n");
    for (size_t i = 0; i < plot->count; i++) {
        const interval_row *row = &plot->rows[i];
        add_html_element(out, "span", row->name);
        text_format(out, "<div class=\"track %s\">", outcome_class(row->outcome));
        if (plot->band > 0)
            add_span(out, "band", -plot->band, plot->band, plot->reach);
        add_span(out, "zero", 0, 0, plot->reach);
        add_span(out, "range", row->low, row->high, plot->reach);
        add_span(out, "point", row->point, row->point, plot->reach);
        text_add(out, "</div>");
        add_html_element(out, "span", row->value.chars);
    }
    text_add(out, "</div></figure>\n");
}

void document_shares(document *doc, const uint64_t alice[PG_MAX_N + 1],
                     const uint64_t bob[PG_MAX_N + 1])
{
    text *out = &document_add(doc, BLOCK_CHART)->words;
    text_add(out, "<figure class=\"full\"><figcaption>The share of permutations that "
                  "<b class=\"alice\">Alice</b> and <b class=\"bob\">Bob</b> win.</figcaption>\n"
                  "<div class=\"bars\">\n");
    for (unsigned n = 1; n <= PG_MAX_N; n++) {
        if (alice[n] + bob[n] == 0)
            continue;
        const double share = 100 * (double)alice[n] / (double)(alice[n] + bob[n]);
        text_format(out,
                    "<span>n = %u</span><div class=\"track\">"
                    "<i class=\"alice\" style=\"left:0;width:%.2f%%\"></i>"
                    "<i class=\"bob\" style=\"right:0;width:%.2f%%\"></i></div>"
                    "<span><span class=\"alice\">%.1f%%</span> / <span class=\"bob\">%.1f%%</span>"
                    "</span>\n",
                    n, share, 100 - share, share, 100 - share);
    }
    text_add(out, "</div></figure>\n");
}

void document_coverage(document *doc, const coverage_row *rows, size_t count, unsigned smallest,
                       unsigned largest)
{
    text *out = &document_add(doc, BLOCK_CHART)->words;
    text_add(out, "<figure class=\"full\"><figcaption>Each box is one size n. Its colour shows "
                  "whether <span class=\"all\">every</span> case of that size passed, "
                  "<span class=\"some\">some</span> or <span class=\"none\">none</span>. The total "
                  "is on the right.</figcaption>\n<div class=\"bars named coverage\">\n");
    for (const coverage_row *row = rows; row < rows + count; row++) {
        uint64_t total = 0;
        add_html_element(out, "span", row->name);
        text_add(out, "<div class=\"sizes\">");
        for (unsigned n = smallest; n <= largest; n++) {
            const char *share = row->cases[n] == 0       ? "none"
                                : row->complete >> n & 1 ? "all"
                                                         : "some";
            text_format(out, "<i class=\"%s\" title=\"%s\">%u</i>", share,
                        format_count(row->cases[n]).chars, n);
            total += row->cases[n];
        }
        text_add(out, "</div>");
        add_html_element(out, "span", format_count(total).chars);
    }
    text_add(out, "</div></figure>\n");
}

/* Place runs to the right and value upwards, so the game ends when the dots rise. */
static void draw_permutation(const pg_perm *perm, text *out)
{
    const double step = PLOT_SIZE / (perm->n + 1);
    text_format(out, "<svg role=\"img\" width=\"%.0f\" viewBox=\"0 0 %.0f %.0f\"><title>",
                PLOT_SIZE, PLOT_SIZE, PLOT_SIZE);
    text_add_perm(out, perm);
    text_add(out, "</title>\n<rect class=\"panel\" width=\"100%\" height=\"100%\"/>\n"
                  "<path class=\"rule\" d=\"");
    for (unsigned i = 1; i <= perm->n; i++)
        text_format(out, "M0 %.1fh%.0fM%.1f 0v%.0f", i * step, PLOT_SIZE, i * step, PLOT_SIZE);
    text_add(out, "\"/>\n");
    for (unsigned i = 0; i < perm->n; i++)
        text_format(out, "<circle class=\"dot\" cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f\"/>\n",
                    (i + 1) * step, PLOT_SIZE - perm->entries[i] * step, fmin(7, 0.45 * step));
    text_add(out, "</svg>\n");
}

static bool answered_wrongly(const shown_input *input, size_t index)
{
    return input->expected && input->actual && input->expected[index] != input->actual[index];
}

static void add_case(const shown_input *input, size_t index, text *out)
{
    text_add(out, "<figure>");
    draw_permutation(&input->cases[index], out);
    text_add(out, "<figcaption>");
    if (input->count > 1)
        text_format(out, "Case %zu: ", index + 1);
    text_add(out, "<b>");
    text_add_perm(out, &input->cases[index]);
    text_add(out, "</b>");
    if (input->expected)
        text_format(out, "<br>expected <b>%s</b>", pg_winner_name(input->expected[index]));
    if (input->actual)
        text_format(out, "<br><span class=\"%s\">answered <b>%s</b></span>",
                    answered_wrongly(input, index) ? "bad" : "plain",
                    pg_winner_name(input->actual[index]));
    text_add(out, "</figcaption></figure>\n");
}

/* Of a long input, draws only the cases that are known to fail. */
void add_case_plots(const shown_input *input, text *out)
{
    text_add(out, "<div class=\"cases\">\n");
    for (size_t i = 0, drawn = 0; i < input->count; i++) {
        const bool telling =
            input->count <= MOST_DRAWN || answered_wrongly(input, i) || i + 1 == input->failing;
        if (telling && drawn++ < MOST_DRAWN)
            add_case(input, i, out);
    }
    text_add(out, "</div>\n");
}

void document_plots(document *doc, shown_input input)
{
    block *added = document_add(doc, BLOCK_CHART);
    added->input = input;
    add_case_plots(&input, &added->words);
}
