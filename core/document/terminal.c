/* A document as plain text. */
#include "document/block.h"

#define LABEL_WIDTH 7 /* so that the values of "Saved:", "Replay:" and "Run:" line up */

void add_indented(text *out, const char *indent, const char *lines)
{
    for (const char *line = lines; *line; line += *line == '\n') {
        const size_t length = strcspn(line, "\n");
        text_add(out, length > 0 ? indent : "");
        text_add_printable(out, line, length);
        text_add(out, "\n");
        line += length;
    }
}

static size_t first_shown(const shown_input *input)
{
    return input->actual && input->failing > input->shown ? input->failing - input->shown : 0;
}

static size_t end_of_shown(const shown_input *input)
{
    const size_t end = first_shown(input) + input->shown;
    return end < input->count ? end : input->count;
}

void cases_write_input(const shown_input *input, text *out)
{
    text_format(out, "%zu\n%s", input->count, first_shown(input) > 0 ? "...\n" : "");
    for (size_t i = first_shown(input); i < end_of_shown(input); i++) {
        char lines[PG_CASE_TEXT_SIZE];
        text_add_bytes(out, lines, pg_format_case(&input->cases[i], lines));
    }
    text_add(out, end_of_shown(input) < input->count ? "...\n" : "");
}

static void add_answers(const shown_input *input, const char *label, const pg_winner *answers,
                        text *out)
{
    if (!answers)
        return;
    text_format(out, "%s%s", label, first_shown(input) > 0 ? " ..." : "");
    for (size_t i = first_shown(input); i < end_of_shown(input); i++)
        text_format(out, " %s", pg_winner_name(answers[i]));
    text_add(out, end_of_shown(input) < input->count ? " ...\n" : "\n");
}

void cases_write_answers(const shown_input *input, text *out)
{
    add_answers(input, "Expected:", input->expected, out);
    add_answers(input, "Actual:  ", input->actual, out);
}

typedef struct printer {
    detail_level wanted;
    bool coloured;
    int depth;    /* of the section in hand, which is indented by that many steps */
    bool started; /* the section in hand has a line */
    bool gap;     /* an empty line is due before the next one */
    text *out;
} printer;

static void start_line(printer *p)
{
    text_format(p->out, "%s%*s", p->gap && p->started ? "\n" : "", 2 * p->depth, "");
    p->started = true;
    p->gap = false;
}

static void add_lines(printer *p, const text *lines)
{
    for (const char *line = text_string(lines); *line; line += *line == '\n') {
        const size_t length = strcspn(line, "\n");
        if (length > 0)
            start_line(p);
        text_add_bytes(p->out, line, length);
        text_add(p->out, "\n");
        line += length;
    }
}

static void add_headline(printer *p, const document *doc)
{
    static const char *const colours[] = {[OUTCOME_NONE] = "\033[1m",
                                          [OUTCOME_GOOD] = "\033[1;32m",
                                          [OUTCOME_UNSURE] = "\033[1;33m",
                                          [OUTCOME_BAD] = "\033[1;31m"};
    if (doc->verdict.size == 0)
        return;
    start_line(p);
    text_add(p->out, p->coloured ? colours[doc->outcome] : "");
    text_add_plain(p->out, text_string(&doc->verdict));
    text_format(p->out, "%s%s", p->coloured ? "\033[0m" : "", doc->summary.size > 0 ? ": " : "");
    text_add_plain(p->out, text_string(&doc->summary));
    text_add(p->out, "\n");
}

/* The lines of any block but a section. */
static void write_block(const block *one, text *out)
{
    CLEANUP(text_free) text input = {0};
    const bool labelled = one->label.size > 0;
    text_add_plain(out, text_string(&one->label));
    text_add(out, labelled ? ":" : "");
    if (one->kind == BLOCK_TABLE) {
        table_write_plain(&one->grid, out);
    } else if (one->kind == BLOCK_CASES) {
        cases_write_input(&one->input, &input);
        text_add(out, labelled ? "\n" : "");
        add_indented(out, "  ", text_string(&input));
        cases_write_answers(&one->input, out);
    } else if (one->kind == BLOCK_EXCERPT) {
        text_add(out, labelled ? "\n" : "");
        add_indented(out, "  ", text_string(&one->words));
    } else {
        for (size_t width = one->label.size; labelled && width + 1 < LABEL_WIDTH; width++)
            text_add(out, " ");
        text_add(out, labelled ? " " : "");
        text_add_plain(out, text_string(&one->words));
        text_add(out, "\n");
    }
}

/* What -q shows of a table: its headings and the rows that are findings, if there are any. */
static void add_findings_of(printer *p, const table *grid)
{
    CLEANUP(table_free) table kept = {grid->columns, grid->left, grid->wrap};
    size_t rows = 0, kept_size = 0;
    bool wanted = true;
    for (table_cursor at = {0}; table_advance(grid, &at);) {
        table_add(&kept, at.cell);
        wanted |= at.outcome == OUTCOME_BAD;
        if (!at.last)
            continue;
        rows += wanted;
        kept.cells.size = kept_size = wanted ? kept.cells.size : kept_size;
        wanted = false;
    }
    CLEANUP(text_free) text lines = {0};
    if (rows > 1)
        table_write_plain(&kept, &lines);
    p->gap |= rows > 1;
    add_lines(p, &lines);
    p->gap |= rows > 1;
}

static void add_document(printer *p, const document *doc);

static void add_section(printer *p, const document *section)
{
    start_line(p);
    text_add_plain(p->out, text_string(&section->title));
    text_add(p->out, "\n");
    add_document(&(printer){p->wanted, p->coloured, p->depth + 1, .out = p->out}, section);
}

static void add_document(printer *p, const document *doc)
{
    if (doc->headline_first)
        add_headline(p, doc);
    for (size_t i = 0; i < doc->count; i++) {
        const block *one = &doc->blocks[i];
        p->gap |= one->new_paragraph && one->detail <= p->wanted;
        if (one->kind == BLOCK_TABLE && one->detail == DETAIL_NORMAL && p->wanted == DETAIL_QUIET)
            add_findings_of(p, &one->grid);
        if (one->detail > p->wanted || one->kind == BLOCK_CHART)
            continue;
        const bool apart = one->kind == BLOCK_TABLE || one->kind == BLOCK_SECTION;
        p->gap |= apart;
        CLEANUP(text_free) text lines = {0};
        if (one->section)
            add_section(p, one->section);
        else
            write_block(one, &lines);
        add_lines(p, &lines);
        p->gap = apart;
    }
    p->gap = true;
    if (!doc->headline_first)
        add_headline(p, doc);
}

void document_write_terminal(const document *doc, detail_level wanted, bool coloured, text *out)
{
    add_document(&(printer){wanted, coloured, .out = out}, doc);
}
