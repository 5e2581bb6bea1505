/* A table of any strings, as plain text or CSV. core/document writes its other forms. */
#ifndef PERMGAME_TEXT_TABLE_H
#define PERMGAME_TEXT_TABLE_H

#include "text/list.h"

#define TABLE_MAX_COLUMNS 64
#define TABLE_LINE_WIDTH 100

/* How good a result is, in rising order of the attention that it needs. */
typedef enum outcome_kind {
    OUTCOME_NONE,
    OUTCOME_GOOD,
    OUTCOME_UNSURE, /* no verdict, or a warning */
    OUTCOME_BAD,    /* a finding */
} outcome_kind;

/* Starts with only `columns` and perhaps `left` and `wrap` set. The first row is the heading. */
typedef struct table {
    size_t columns;
    uint64_t left;  /* bit i: column i holds words, not numbers */
    bool wrap;      /* on a terminal, the last column breaks at TABLE_LINE_WIDTH, under its start */
    uint64_t links; /* bit i: the cells of column i are titles of sections, and lead to them */
    text cells;     /* a list, row by row */
    text marks;     /* the outcome of a marked cell, at the offset where that ends in `cells` */
} table;

void table_free(table *grid);

/* A table with these headings. */
#define TABLE_OF(left, ...) table_start(left, (const char *const[]){__VA_ARGS__, NULL})
table table_start(uint64_t left, const char *const *headings);

void table_add(table *grid, const char *cell);
void table_format(table *grid, const char *format, ...) PG_PRINTF(2, 3);

/* Adds `cell`, and clears it for building the next one. */
void table_add_text(table *grid, text *cell);

/* Makes the cell that was added last, and its row, stand out in Markdown and on the page. */
void table_mark(table *grid, outcome_kind outcome);

typedef struct table_cursor {
    const char *cell;
    size_t row;
    size_t column;
    outcome_kind outcome;
    bool left;
    bool last; /* of its row */
} table_cursor;

/* Moves a cursor that starts as {0} to each cell in turn. */
bool table_advance(const table *grid, table_cursor *at);

/* Of a row on the terminal, in characters, if nothing is wrapped. */
int table_width(const table *grid);

/* Appends the table in aligned columns. */
void table_write_plain(const table *grid, text *out);

/*
 * Appends the table as CSV, and frees it. A cell that a spreadsheet would take for a formula gets
 * an apostrophe in front.
 */
void table_finish_csv(table *grid, text *out);

#endif
