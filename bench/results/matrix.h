/* Our results arranged by solver and by size or thread count, for tables and charts. */
#ifndef PERMGAME_BENCH_RESULTS_MATRIX_H
#define PERMGAME_BENCH_RESULTS_MATRIX_H

#include "document/charts.h"
#include "results/name.h"
#include "results/results.h"

#define MATRIX_MAX_LINES 32
#define MATRIX_MAX_X 64

typedef struct matrix_line {
    char name[NAME_PART_SIZE];
    chart_point points[MATRIX_MAX_X + 1]; /* by x; the value is 0 where there is none */
} matrix_line;

typedef struct matrix {
    char title[NAME_SIZE];
    task task; /* x is the number of threads for TASK_POOL, and otherwise n */
    matrix_line lines[MATRIX_MAX_LINES];
    size_t count;
} matrix;

/* Whether a line of that name is one of our solvers, and not a user's solution or plug-in. */
bool is_our_solver(const char *name);

/* The family of the most sizes, which is the one to show. */
pg_label results_main_family(const results *all);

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

/* A row for each x and a column for each line. */
table matrix_table(const matrix *values, value_format *format);

/* The chart points into `values`, and into `lines`, which this fills. */
line_chart matrix_chart(const matrix *values, value_format *format,
                        chart_line lines[MATRIX_MAX_LINES]);

#endif
