/* Our results arranged by solver and by size or thread count, for tables and charts. */
#ifndef PERMGAME_BENCH_RESULTS_MATRIX_H
#define PERMGAME_BENCH_RESULTS_MATRIX_H

#include "results/name.h"
#include "results/results.h"
#include "text/table.h"

#define MATRIX_MAX_LINES 32
#define MATRIX_MAX_X 64

typedef struct matrix_line {
    char name[NAME_PART_SIZE];
    double values[MATRIX_MAX_X + 1]; /* by x; 0 where there is none */
} matrix_line;

typedef struct matrix {
    const char *x_name;
    matrix_line lines[MATRIX_MAX_LINES];
    size_t count;
} matrix;

typedef pg_label value_format(double value);

/* "0.25x", "12.5x", "1,300x". */
value_format format_ratio;

/* Stores the family of the most sizes, which is the one to show. False if nothing was solved. */
bool results_main_family(const results *all, char family[NAME_PART_SIZE]);

/* Seconds a case, by solver and n. */
void matrix_of_times(const results *all, const char *family, matrix *out);

/* How many times faster than the baseline, from the above. Empty without the baseline. */
void matrix_of_speedups(const matrix *times, matrix *out);

/* How many times faster than one thread, by solver and threads. */
void matrix_of_scaling(const results *all, matrix *out);

/*
 * Adds sentences to a list, on which line is the fastest at each n: one for all the lines, and one
 * for the user's alone. A sentence is left out if there is nothing to compare.
 */
void matrix_name_fastest(const matrix *times, text *sentences);

bool matrix_has_x(const matrix *values, unsigned x);

/* A row for each x and a column for each line. */
table matrix_table(const matrix *values, value_format *format);

#endif
