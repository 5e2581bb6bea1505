#include "text/table.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void table_add(table *grid, const char *cell)
{
    text_add_item(&grid->cells, cell);
}

table table_start(uint32_t left, const char *const *headings)
{
    table grid = {.left = left};
    for (; headings[grid.columns]; grid.columns++)
        table_add(&grid, headings[grid.columns]);
    return grid;
}

void table_format(table *grid, const char *format, ...)
{
    char cell[128];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cell, sizeof cell, format, arguments);
    va_end(arguments);
    table_add(grid, cell);
}

void text_add_plain(text *out, const char *string)
{
    text_add_printable(out, string, strlen(string));
}

void text_add_markdown(text *out, const char *string)
{
    text plain = {0};
    text_add_plain(&plain, string);
    for (const char *c = text_string(&plain); *c; c++) {
        if (strchr("<>&@", *c)) /* as entities, these are inert in every dialect */
            text_format(out, "&#%d;", *c);
        else
            text_format(out, strchr("\\`*_[]|~#$!", *c) ? "\\%c" : "%c", *c);
    }
    out->failed |= plain.failed;
    text_free(&plain);
}

typedef struct cursor {
    const char *cell;
    size_t row;
    size_t column;
    bool left;
    bool last; /* of its row */
} cursor;

/* Moves a cursor that starts as {0} to each cell in turn. */
static bool advance(const table *grid, cursor *at)
{
    if (at->cell) {
        at->row += at->last;
        at->column = at->last ? 0 : at->column + 1;
    }
    at->cell = text_next_item(&grid->cells, at->cell);
    at->left = grid->left >> at->column & 1;
    at->last = at->column + 1 == grid->columns;
    return at->cell != NULL;
}

static void finish(table *grid, text *out)
{
    out->failed |= grid->cells.failed;
    text_free(&grid->cells);
}

/* Leaves the printable form of `cell` in `scratch`, and returns its characters. */
static int measure(const char *cell, text *scratch)
{
    text_clear(scratch);
    text_add_plain(scratch, cell);
    int width = 0;
    for (const char *c = text_string(scratch); *c; c++)
        width += (*c & 0xc0) != 0x80;
    return width;
}

void table_finish_plain(table *grid, text *out)
{
    int widths[TABLE_MAX_COLUMNS] = {0};
    text cell = {0};
    for (cursor at = {0}; advance(grid, &at);) {
        const int width = measure(at.cell, &cell);
        if (width > widths[at.column])
            widths[at.column] = width;
    }
    int owed = 0; /* spaces, put off so that no line ends in them */
    for (cursor at = {0}; advance(grid, &at);) {
        const int slack = widths[at.column] - measure(at.cell, &cell);
        owed += at.left ? 0 : slack;
        if (cell.size > 0) {
            text_format(out, "%*s%s", owed, "", cell.bytes);
            owed = 0;
        }
        owed = at.last ? 0 : owed + (at.left ? slack : 0) + 2;
        text_add(out, at.last ? "\n" : "");
    }
    out->failed |= cell.failed;
    text_free(&cell);
    finish(grid, out);
}

void table_finish_markdown(table *grid, text *out)
{
    for (cursor at = {0}; advance(grid, &at);) {
        text_add(out, "| ");
        text_add_markdown(out, at.cell);
        text_add(out, at.last ? " |\n" : " ");
        if (at.last && at.row == 0) {
            for (size_t column = 0; column < grid->columns; column++)
                text_add(out, grid->left >> column & 1 ? "| --- " : "| ---: ");
            text_add(out, "|\n");
        }
    }
    finish(grid, out);
}

void table_finish_html(table *grid, text *out)
{
    text_add(out, "<div class=\"scroll\"><table>\n");
    for (cursor at = {0}; advance(grid, &at);) {
        const char *tag = at.row == 0 ? "th" : "td";
        text_format(out, "%s<%s%s>", at.column == 0 ? "<tr>" : "", tag,
                    at.left ? " class=\"words\"" : "");
        text_add_markup(out, at.cell);
        text_format(out, "</%s>%s", tag, at.last ? "</tr>\n" : "");
    }
    text_add(out, "</table></div>\n");
    finish(grid, out);
}
