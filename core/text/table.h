/* A table of any strings, laid out for a terminal, Markdown or HTML. They stay text in all three.
 */
#ifndef PERMGAME_TEXT_TABLE_H
#define PERMGAME_TEXT_TABLE_H

#include "text/list.h"

#define TABLE_MAX_COLUMNS 32

/* Starts with only `columns` and perhaps `left` set. The first row is the heading. */
typedef struct table {
    size_t columns;
    uint32_t left; /* bit i: column i holds words, not numbers */
    text cells;    /* a list, row by row */
} table;

/* A table with these headings. */
#define TABLE_OF(left, ...) table_start(left, (const char *const[]){__VA_ARGS__, NULL})
table table_start(uint32_t left, const char *const *headings);

void table_add(table *grid, const char *cell);
void table_format(table *grid, const char *format, ...) PG_PRINTF(2, 3); /* up to 127 bytes */

/* Each appends the table to `out`, and frees it. */
void table_finish_plain(table *grid, text *out);
void table_finish_markdown(table *grid, text *out);
void table_finish_html(table *grid, text *out);

/* Any string as Markdown text on one line. */
void text_add_markdown(text *out, const char *string);

/* Any string as printable text on one line. */
void text_add_plain(text *out, const char *string);

#endif
