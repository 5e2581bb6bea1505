#include "text/table.h"

#include <string.h>

#define COLUMN_GAP 2
#define MIN_WRAP_WIDTH 40 /* however little the other columns leave */

void table_add(table *grid, const char *cell)
{
    text_add_item(&grid->cells, cell);
}

table table_start(uint64_t left, const char *const *headings)
{
    table grid = {.left = left};
    for (; headings[grid.columns]; grid.columns++)
        table_add(&grid, headings[grid.columns]);
    return grid;
}

void table_format(table *grid, const char *format, ...)
{
    FORMAT_INTO(&grid->cells, format);
    table_add(grid, "");
}

void table_add_text(table *grid, text *cell)
{
    table_add(grid, text_string(cell));
    text_clear(cell);
}

void table_free(table *grid)
{
    text_free(&grid->cells);
    text_free(&grid->marks);
}

void table_mark(table *grid, outcome_kind outcome)
{
    while (grid->marks.size < grid->cells.size)
        text_add_item(&grid->marks, "");
    grid->marks.bytes[grid->marks.size - 1] = (char)outcome;
}

bool table_advance(const table *grid, table_cursor *at)
{
    if (at->cell) {
        at->row += at->last;
        at->column = at->last ? 0 : at->column + 1;
    }
    at->cell = text_next_item(&grid->cells, at->cell);
    at->left = grid->left >> at->column & 1;
    at->last = at->column + 1 == grid->columns;
    if (!at->cell)
        return false;
    const size_t end = (size_t)(at->cell - grid->cells.bytes) + strlen(at->cell);
    at->outcome = end < grid->marks.size ? (outcome_kind)grid->marks.bytes[end] : OUTCOME_NONE;
    return true;
}

static bool starts_character(char byte)
{
    return (byte & 0xc0) != 0x80;
}

/* Leaves the printable form of `cell` in `scratch`, and returns how many characters it has. */
static int measure(const char *cell, text *scratch)
{
    text_clear(scratch);
    text_add_plain(scratch, cell);
    int width = 0;
    for (const char *c = text_string(scratch); *c; c++)
        width += starts_character(*c);
    return width;
}

/*
 * Where a line of at most `room` characters ends: at a space, and at one after a comma if that
 * fills half of the line, which keeps the items of a list whole. A longer word is never broken.
 */
static const char *line_end(const char *words, int room)
{
    const char *space = NULL;
    const char *comma = NULL;
    const char *c = words;
    for (int width = 0; *c && (width <= room || !space); width += starts_character(*c++)) {
        if (*c == ' ' && width > 0) {
            space = c;
            comma = c[-1] == ',' && 2 * width >= room ? c : comma;
        }
        if (width == room && starts_character(*c) && space)
            break;
    }
    return !*c ? c : comma ? comma : space;
}

static void add_wrapped(text *out, const char *words, int indent)
{
    const int left = TABLE_LINE_WIDTH - indent;
    for (;;) {
        const char *end = line_end(words, left > MIN_WRAP_WIDTH ? left : MIN_WRAP_WIDTH);
        text_add_bytes(out, words, (size_t)(end - words));
        words = end + strspn(end, " ");
        if (*words == '\0')
            return;
        text_format(out, "\n%*s", indent, "");
    }
}

/* `widths` starts as zeros. Returns the width of a whole row. */
static int measure_columns(const table *grid, int widths[TABLE_MAX_COLUMNS])
{
    int total = COLUMN_GAP * ((int)grid->columns - 1);
    CLEANUP(text_free) text cell = {0};
    for (table_cursor at = {0}; table_advance(grid, &at);) {
        const int excess = measure(at.cell, &cell) - widths[at.column];
        widths[at.column] += excess > 0 ? excess : 0;
        total += excess > 0 ? excess : 0;
    }
    return total;
}

int table_width(const table *grid)
{
    return measure_columns(grid, (int[TABLE_MAX_COLUMNS]){0});
}

void table_write_plain(const table *grid, text *out)
{
    int widths[TABLE_MAX_COLUMNS] = {0};
    measure_columns(grid, widths);
    CLEANUP(text_free) text cell = {0};
    int start = 0;   /* of this column */
    int written = 0; /* of this line; spaces wait for the next cell, so that none ends a line */
    for (table_cursor at = {0}; table_advance(grid, &at);) {
        const int width = measure(at.cell, &cell);
        const bool wrapped = at.last && grid->wrap;
        const int begin = at.left || wrapped ? start : start + widths[at.column] - width;
        if (width > 0) {
            text_format(out, "%*s%s", begin - written, "", wrapped ? "" : cell.bytes);
            written = begin + width;
        }
        if (wrapped)
            add_wrapped(out, text_string(&cell), start);
        start += widths[at.column] + COLUMN_GAP;
        if (at.last) {
            text_add(out, "\n");
            start = written = 0;
        }
    }
}

/* A signed number, or a lone "-", computes nothing. */
static bool looks_like_formula(const char *cell)
{
    cell += strspn(cell, " ");
    if (*cell == '+' || *cell == '-')
        return cell[1 + strspn(cell + 1, "0123456789.")] != '\0';
    return *cell == '=' || *cell == '@';
}

void table_finish_csv(table *grid, text *out)
{
    CLEANUP(text_free) text cell = {0};
    for (table_cursor at = {0}; table_advance(grid, &at);) {
        measure(at.cell, &cell);
        const char *printable = text_string(&cell);
        /* Some spreadsheets split at semicolons. */
        const char *quote = strpbrk(printable, ",;\"") ? "\"" : "";
        text_format(out, "%s%s", quote, looks_like_formula(printable) ? "'" : "");
        for (const char *c = printable; *c; c++)
            text_add_bytes(out, *c == '"' ? "\"\"" : c, *c == '"' ? 2 : 1);
        text_format(out, "%s%c", quote, at.last ? '\n' : ',');
    }
    table_free(grid);
}
