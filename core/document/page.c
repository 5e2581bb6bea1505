/* A document as one HTML page, which needs no script and no other file. */
#include <inttypes.h>

#include "document/block.h"
#include "game/random.h"
#include "support/embedded.h"

#define PHONE_LINE 36 /* characters */
#define MOST_NAMED 5  /* sections of one report, in the list of what needs attention */

extern const embedded_file page_style[]; /* page.css */

const char *outcome_class(outcome_kind outcome)
{
    static const char *const classes[] = {[OUTCOME_NONE] = "plain",
                                          [OUTCOME_GOOD] = "good",
                                          [OUTCOME_UNSURE] = "unsure",
                                          [OUTCOME_BAD] = "bad"};
    return classes[outcome];
}

void add_html_element(text *out, const char *tag, const char *words)
{
    text_format(out, "<%s>", tag);
    text_add_markup(out, words);
    text_format(out, "</%s>\n", tag);
}

/* Where on the page a block is. */
typedef struct place {
    int depth;     /* of sections */
    size_t report; /* its number on a page of several, from 1; otherwise 0 */
} place;

/* The id of a section that has a headline. */
static void add_anchor(place where, const char *title, text *out)
{
    text_format(out, "part-%zu-%" PRIx64, where.report, pg_hash_bytes(0, title, strlen(title)));
}

/* ---- Tables and cases --------------------------------------------------------------------- */

/* A word too long for a phone, such as a path, may break after / or _. */
static void add_cell_text(text *out, const char *string)
{
    CLEANUP(text_free) text part = {0};
    bool long_word = false;
    for (const char *word_end = string; *string; string += part.size) {
        if (string >= word_end) {
            word_end = string + strcspn(string, " ");
            long_word = word_end - string > PHONE_LINE;
        }
        const size_t length = strcspn(string, long_word ? " /_" : " ");
        text_clear(&part);
        text_add_bytes(&part, string, length + (string[length] != '\0'));
        text_add_markup(out, text_string(&part));
        text_add(out, string + length < word_end ? "<wbr>" : "");
    }
}

/* If the table is too wide for a phone, each cell also carries its heading. */
static void add_table(const table *grid, place where, text *out)
{
    const char *headings[TABLE_MAX_COLUMNS] = {NULL};
    const bool wide = table_width(grid) > PHONE_LINE;
    text_format(out, "<div class=\"scroll\"><table%s>\n", wide ? " class=\"wide\"" : "");
    for (table_cursor at = {0}; table_advance(grid, &at);) {
        const char *tag = at.row == 0 ? "th" : "td";
        text_format(out, "%s<%s", at.column == 0 ? "<tr>" : "", tag);
        if (at.outcome != OUTCOME_NONE)
            text_format(out, " class=\"%s%s\"", at.left ? "words " : "", outcome_class(at.outcome));
        else if (at.left)
            text_add(out, " class=\"words\"");
        if (at.row == 0) {
            headings[at.column] = at.cell;
        } else if (wide) {
            text_add(out, " data-heading=\"");
            text_add_markup(out, headings[at.column]);
            text_add(out, "\"");
        }
        text_add(out, ">");
        const bool linked = at.row > 0 && (grid->links >> at.column & 1);
        if (linked) {
            text_add(out, "<a href=\"#");
            add_anchor(where, at.cell, out);
            text_add(out, "\">");
        }
        add_cell_text(out, at.cell);
        text_format(out, "%s</%s>%s", linked ? "</a>" : "", tag, at.last ? "</tr>\n" : "");
    }
    text_add(out, "</table></div>\n");
}

static void add_cases(const shown_input *input, text *out)
{
    add_case_plots(input, out);
    text_format(out,
                "<details%s><summary>The input as a file: %s case%s</summary><pre class=\"copy\">",
                input->count <= input->shown ? " open" : "", format_count(input->count).chars,
                plural(input->count));
    text_add_cases(out, input->cases, input->count);
    text_add(out, "</pre></details>\n");
}

/* ---- Blocks ------------------------------------------------------------------------------- */

static void add_block(const block *one, place where, text *out)
{
    if (one->label.size > 0) {
        text_add(out, one->kind == BLOCK_FACT ? "<dt>" : "<p class=\"label\">");
        text_add_markup(out, text_string(&one->label));
        text_add(out, one->kind == BLOCK_FACT ? ":</dt> " : ":</p>\n");
    }
    if (one->kind == BLOCK_TABLE) {
        add_table(&one->grid, where, out);
    } else if (one->kind == BLOCK_CASES) {
        add_cases(&one->input, out);
    } else if (one->kind == BLOCK_CHART) {
        text_add(out, text_string(&one->words));
    } else if (one->kind == BLOCK_COMMAND) {
        text_add(out, "<pre class=\"copy\">");
        text_add_markup(out, text_string(&one->words));
        text_add(out, "</pre>\n");
    } else if (one->outcome != OUTCOME_NONE) {
        text_format(out, "<p class=\"alert %s\">", outcome_class(one->outcome));
        add_html_element(out, "span", text_string(&one->words));
        text_add(out, "</p>\n");
    } else {
        add_html_element(out,
                         one->kind == BLOCK_FACT      ? "dd"
                         : one->kind == BLOCK_EXCERPT ? "pre"
                                                      : "p",
                         text_string(&one->words));
    }
}

static void add_headline_words(const document *doc, text *out)
{
    text_add(out, "<b>");
    text_add_markup(out, text_string(&doc->verdict));
    text_add(out, doc->summary.size > 0 ? ":</b> " : "</b>");
    add_html_element(out, "span", text_string(&doc->summary));
}

static void add_heading(const document *doc, int level, text *out)
{
    text_format(out, "<h%d>", level);
    text_add_markup(out, text_string(&doc->title));
    if (doc->subtitle.size + doc->file.size > 0) {
        text_add(out, " <small>");
        text_add_markup(out, text_string(&doc->file));
        text_add(out, doc->file.size > 0 && doc->subtitle.size > 0 ? ", " : "");
        text_add_markup(out, text_string(&doc->subtitle));
        text_add(out, "</small>");
    }
    text_format(out, "</h%d>", level);
}

/* Neighbours share a list if they are facts, and a row if they are charts. */
static bool are_grouped(const block *a, const block *b)
{
    return a && b && a->kind == b->kind && block_is_folded(a) == block_is_folded(b);
}

static void add_content(const document *doc, place where, text *out);

/* `report` is its number if it is one of several reports, and otherwise 0. */
static void add_section(const block *one, place where, size_t report, text *out)
{
    const document *section = one->section;
    text_format(out, "<details class=\"%s\"",
                report || section->verdict.size > 0 ? "section" : "part");
    if (report) {
        text_format(out, " id=\"part-%zu\"", report);
        where.report = report;
    } else if (section->verdict.size > 0) {
        text_add(out, " id=\"");
        add_anchor(where, text_string(&section->title), out);
        text_add(out, "\"");
    }
    text_add(out, one->detail == DETAIL_VERBOSE ? "><summary>" : " open><summary>");
    add_heading(section, where.depth++ == 0 ? 2 : 3, out);
    text_add(out, "</summary>\n");
    add_content(section, where, out);
    text_add(out, "</details>\n");
}

static void add_content(const document *doc, place where, text *out)
{
    if (doc->verdict.size > 0) {
        text_format(out, "<p class=\"alert headline %s\">", outcome_class(doc->outcome));
        add_headline_words(doc, out);
        text_add(out, "</p>\n");
    }
    for (size_t i = 0; i < doc->count; i++) {
        const block *one = &doc->blocks[i];
        const block *before = i > 0 ? one - 1 : NULL, *after = i + 1 < doc->count ? one + 1 : NULL;
        const bool fact = one->kind == BLOCK_FACT, chart = one->kind == BLOCK_CHART;
        if (block_is_folded(one) && !block_is_folded(before))
            text_add(out, "<details><summary>More</summary>\n");
        if (!are_grouped(before, one))
            text_add(out, fact ? "<dl>\n" : chart ? "<div class=\"charts\">\n" : "");
        if (one->section)
            add_section(one, where, where.depth == 0 && doc->verdict.size == 0 ? i + 1 : 0, out);
        else
            add_block(one, where, out);
        if (!are_grouped(one, after))
            text_add(out, fact ? "</dl>\n" : chart ? "</div>\n" : "");
        if (block_is_folded(one) && !block_is_folded(after))
            text_add(out, "</details>\n");
    }
}

/* ---- The top of the page ------------------------------------------------------------------ */

static void start_item(const document *report, size_t index, outcome_kind outcome, text *out)
{
    text_format(out, "<li class=\"alert %s\"><a href=\"#part-%zu\">", outcome_class(outcome),
                index + 1);
    text_add_markup(out, text_string(report->file.size > 0 ? &report->file : &report->title));
    text_add(out, "</a> ");
}

/* Lists a report's headline, alerts and sections, as far as they have this outcome. */
static void add_items(const document *report, size_t index, outcome_kind outcome, text *out)
{
    if (report->outcome == outcome) {
        start_item(report, index, outcome, out);
        add_headline_words(report, out);
    }
    CLEANUP(text_free) text titles = {0};
    size_t named = 0;
    for (size_t i = 0; i < report->count; i++) {
        const block *one = &report->blocks[i];
        if (one->outcome == outcome) {
            start_item(report, index, outcome, out);
            add_html_element(out, "span", text_string(&one->words));
        }
        if (one->section && document_outcome(one->section) == outcome && named++ <= MOST_NAMED)
            text_format(&titles, "%s%s", named > 1 ? ", " : "See ",
                        named > MOST_NAMED ? "and more" : text_string(&one->section->title));
    }
    if (named > 0) {
        start_item(report, index, outcome, out);
        add_html_element(out, "span", text_string(&titles));
    }
}

static void add_attention(const document *doc, text *out)
{
    const outcome_kind worst = document_outcome(doc);
    if (worst == OUTCOME_GOOD)
        text_add(out, "<h2 class=\"good\">Nothing needs attention</h2>\n");
    if (worst < OUTCOME_UNSURE)
        return;
    text_format(out, "<h2 class=\"%s\">Needs attention</h2>\n", outcome_class(worst));
    if (doc->verdict.size > 0)
        return;
    text_add(out, "<ul class=\"attention\">\n");
    for (outcome_kind outcome = OUTCOME_BAD; outcome >= OUTCOME_UNSURE; outcome--)
        for (size_t i = 0; i < doc->count; i++)
            if (doc->blocks[i].section)
                add_items(doc->blocks[i].section, i, outcome, out);
    text_add(out, "</ul>\n");
}

static void add_title(const document *doc, text *out)
{
    const outcome_kind worst = document_outcome(doc);
    text_add(out, "<title>");
    text_add_markup(out, text_string(&doc->title));
    text_add(out, doc->verdict.size > 0 || worst != OUTCOME_NONE ? ": " : "");
    text_add_markup(out, text_string(&doc->verdict));
    if (worst >= OUTCOME_UNSURE && worst > doc->outcome)
        text_add(out, doc->verdict.size > 0 ? ", but needs attention" : "needs attention");
    else if (worst == OUTCOME_GOOD && doc->verdict.size == 0)
        text_add(out, "nothing needs attention");
    text_add(out, "</title>\n");
}

void document_write_page(const document *doc, text *out)
{
    text_add(out, "<!DOCTYPE html>\n"
                  "<html lang=\"en\">\n"
                  "<meta charset=\"utf-8\">\n"
                  "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                  "<meta http-equiv=\"Content-Security-Policy\" "
                  "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n");
    add_title(doc, out);
    text_format(out, "<style>\n%s</style>\n", page_style[0].bytes);
    add_heading(doc, 1, out);
    add_attention(doc, out);
    add_content(doc, (place){0}, out);
    text_add(out, "</html>\n");
}
