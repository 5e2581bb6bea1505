/* A document as Markdown, whose only HTML is the <details> round what is folded. */
#include <ctype.h>

#include "document/block.h"

/* An indented block has no fence that a program's output could close. */
#define CODE_INDENT "    "

static void add_text(text *out, const char *string)
{
    CLEANUP(text_free) text plain = {0};
    text_add_plain(&plain, string);
    for (const char *c = text_string(&plain); *c; c++) {
        if (strchr("<>&@", *c)) { /* as entities, these are inert in every dialect */
            text_format(out, "&#%d;", *c);
        } else {
            text_add(out, strchr("\\`*_[]|~#$!", *c) ? "\\" : "");
            text_add_bytes(out, c, 1);
        }
    }
}

/* At the start of a line, spaces would begin code, and "-", "+" or "1." a list. */
static void add_line_start(text *out, const char *string)
{
    string += strspn(string, " ");
    const size_t digits = strspn(string, "0123456789");
    const char *next = string + digits;
    text_add_bytes(out, string, digits);
    if (*next && (digits ? strchr(".)", *next) && strchr(" ", next[1]) : !!strchr("-+=", *next)))
        text_add(out, "\\");
    add_text(out, next);
}

static void add_table(const table *grid, text *out)
{
    for (table_cursor at = {0}; table_advance(grid, &at);) {
        const char *bold = at.outcome >= OUTCOME_UNSURE && at.cell[0] ? "**" : "";
        text_format(out, "| %s", bold);
        add_text(out, at.cell);
        text_format(out, "%s%s", bold, at.last ? " |\n" : " ");
        if (at.last && at.row == 0) {
            for (size_t column = 0; column < grid->columns; column++)
                text_add(out, grid->left >> column & 1 ? "| --- " : "| ---: ");
            text_add(out, "|\n");
        }
    }
}

static void add_block(const block *one, text *out)
{
    CLEANUP(text_free) text lines = {0};
    if (one->label.size > 0) {
        add_line_start(out, text_string(&one->label));
        text_add(out, one->kind == BLOCK_FACT ? ": " : ":\n\n");
    }
    if (one->kind == BLOCK_TABLE) {
        add_table(&one->grid, out);
    } else if (one->kind == BLOCK_CASES) {
        cases_write_input(&one->input, &lines);
        text_add(&lines, one->input.expected || one->input.actual ? "\n" : "");
        cases_write_answers(&one->input, &lines);
        add_indented(out, CODE_INDENT, text_string(&lines));
    } else if (one->kind == BLOCK_COMMAND || one->kind == BLOCK_EXCERPT) {
        add_indented(out, CODE_INDENT, text_string(&one->words));
    } else {
        add_line_start(out, text_string(&one->words));
        text_add(out, "\n");
    }
    text_add(out, "\n");
}

/* Backslashes mean nothing inside HTML, so there every sign becomes an entity. */
static void start_fold(const char *title, text *out)
{
    CLEANUP(text_free) text plain = {0};
    text_add_plain(&plain, title);
    text_add(out, "<details><summary>");
    for (const char *c = text_string(&plain); *c; c++)
        text_format(out, ispunct((unsigned char)*c) ? "&#%d;" : "%c", *c);
    text_add(out, "</summary>\n\n");
}

static void add_document(const document *doc, int heading_level, text *out)
{
    if (doc->verdict.size > 0) {
        text_add(out, "**");
        add_text(out, text_string(&doc->verdict));
        text_add(out, doc->summary.size > 0 ? ":** " : "**");
        add_text(out, text_string(&doc->summary));
        text_add(out, "\n\n");
    }
    for (size_t i = 0; i < doc->count; i++) {
        const block *one = &doc->blocks[i];
        const block *before = i > 0 ? one - 1 : NULL, *after = i + 1 < doc->count ? one + 1 : NULL;
        const bool folded = one->detail == DETAIL_VERBOSE;
        if (folded && (one->section || !block_is_folded(before))) {
            start_fold(one->section ? text_string(&one->section->title) : "More", out);
        } else if (one->section) {
            text_format(out, "%.*s ", heading_level, "######");
            add_text(out, text_string(&one->section->title));
            text_add(out, "\n\n");
        }
        if (one->section)
            add_document(one->section, heading_level + !folded, out);
        else if (one->kind != BLOCK_CHART)
            add_block(one, out);
        if (folded && (one->section || !block_is_folded(after)))
            text_add(out, "</details>\n\n");
    }
}

void document_write_markdown(const document *doc, text *out)
{
    add_document(doc, 3, out);
}
