/* Benchmark results: charts of ours, and a table of anyone's. */
#include <stdio.h>

#include "profile/profile_rows.h"
#include "report/chart.h"
#include "report/sections.h"
#include "report/spread.h"

#define SPREAD_REACH 20 /* percent, at either end of a track */
#define MOST_SHOWN 40   /* a longer listing starts closed, if there are charts */

static void add_context(const json_t *context, text *out)
{
    static const char *const facts[][2] = {
        {"date", "Date"},         {"cpu", "CPU"},     {"isa", "Instruction set"},
        {"compiler", "Compiler"}, {"flags", "Flags"}, {"commit", "Commit"},
        {"program", "Program"},
    };
    text_add(out, "<dl>\n");
    for (size_t i = 0; i < PG_COUNT(facts); i++)
        add_fact(out, facts[i][1], member_string(context, facts[i][0]));
    text_add(out, "</dl>\n");
}

static void add_figure(const chart *plot, text *out)
{
    if (plot->values->count == 0)
        return;
    text_add(out, "<figure class=\"chart\">\n");
    chart_write(plot, out);
    table grid = matrix_table(plot->values, plot->format);
    table_finish_html(&grid, out);
    text_add(out, "</figure>\n");
}

static bool find_times(const results *all, matrix *times, char title[NAME_SIZE])
{
    char family[NAME_PART_SIZE];
    if (!results_main_family(all, family))
        return false;
    matrix_of_times(all, family, times);
    snprintf(title, NAME_SIZE, "CPU time per case, %s input", family);
    return true;
}

bool write_main_chart(const results *all, text *out)
{
    matrix times;
    char title[NAME_SIZE];
    if (!find_times(all, &times, title))
        return false;
    chart_write(&(chart){title, &times, format_seconds, true}, out);
    return true;
}

/* Returns whether there were any. */
static bool add_figures(const results *all, text *out)
{
    const size_t before = out->size;
    matrix times, ratios;
    char title[NAME_SIZE];
    if (find_times(all, &times, title)) {
        text fastest = {0};
        matrix_name_fastest(&times, &fastest);
        for (const char *line = NULL; (line = text_next_item(&fastest, line));)
            add_element(out, "p", line);
        text_free(&fastest);
        add_figure(&(chart){title, &times, format_seconds, true}, out);
        matrix_of_speedups(&times, &ratios);
        add_figure(&(chart){"Speed-up over " BASELINE_SOLVER, &ratios, format_ratio, true}, out);
    }
    matrix_of_scaling(all, &ratios);
    add_figure(&(chart){"Speed-up over one thread", &ratios, format_ratio, false}, out);
    return out->size > before;
}

/* Two cells: the repetitions around their mean, drawn and in percent. */
static void add_spread(const series *one, text *out)
{
    spread time;
    if (one->count < 2 || !spread_of(one, &time)) {
        text_add(out, "<span></span><span>-</span>");
        return;
    }
    const double below = 100 * (1 - time.fastest / time.mean);
    const double above = 100 * (time.slowest / time.mean - 1);
    text_add(out, "<div class=\"track alice\">");
    add_mark(out, "zero", 0, 0, SPREAD_REACH);
    add_mark(out, "range", -below, above, SPREAD_REACH);
    text_format(out, "</div><span>-%.1f%% +%.1f%%</span>", below, above);
}

static void add_listing(const results *all, text *out)
{
    text_format(out,
                "<p>The spread runs from the fastest repetition to the slowest. Its track "
                "reaches %d%% to either side of the mean.</p>\n",
                SPREAD_REACH);
    add_row_headings(
        out, (const char *const[]){"Benchmark", "Time", "", "Spread", "Samples", "Memory", NULL});
    for (const series *one = all->series; one < all->series + all->count; one++) {
        text_add(out, "<div class=\"row\"><span>");
        text_add_html(out, one->name);
        text_add(out, "</span>");
        add_element(out, "span", seconds_label(series_seconds(one, one->clock)).chars);
        add_spread(one, out);
        add_element(out, "span", format_count(one->count).chars);
        add_element(out, "span", bytes_label(one->memory).chars);
        if (one->error || one->skipped) {
            text_add(out, one->error ? "<p class=\"bad\">failed: " : "<p>skipped: ");
            text_add_html(out, one->error ? one->error : one->skipped);
            text_add(out, "</p>");
        }
        text_add(out, "</div>\n");
    }
}

/* Returns how many benchmarks failed. */
static size_t call_attention_to_errors(const results *all, draft *page)
{
    const series *first = NULL;
    size_t count = 0;
    for (const series *one = all->series; one < all->series + all->count; one++)
        if (one->error && count++ == 0)
            first = one;
    if (first)
        call_attention(page, COLOUR_BAD, "%zu of %zu benchmark%s failed; %s: %s", count, all->count,
                       plural(all->count), first->name, first->error);
    return count;
}

pg_status results_section(json_t *document, draft *page, pg_error *error)
{
    text *out = &page->body;
    results all;
    pg_status status = results_read(document, &all, error);
    if (status == PG_OK && all.count == 0)
        status = PG_FAIL(error, PG_BAD_INPUT, "found no benchmarks, expected at least one");
    if (status == PG_OK) {
        add_context(all.context, out);
        const bool failed = call_attention_to_errors(&all, page) > 0;
        const bool open = !add_figures(&all, out) || failed || all.count <= MOST_SHOWN;
        text_format(out, "<details%s><summary>%zu benchmark%s</summary>\n", open ? " open" : "",
                    all.count, plural(all.count));
        add_listing(&all, out);
        text_add(out, "</details>\n");
        profile_write(document, PROFILE_HTML, out);
    }
    results_free(&all);
    return status;
}
