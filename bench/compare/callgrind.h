/* Counting a program's instructions with Valgrind's callgrind. */
#ifndef PERMGAME_BENCH_COMPARE_CALLGRIND_H
#define PERMGAME_BENCH_COMPARE_CALLGRIND_H

#include "compare/comparison.h"

#define CALLGRIND_SLOWDOWN 100 /* what to multiply a time limit by */

typedef struct callgrind {
    const char **argv; /* the command to run in place of the program */
    text directory;    /* where each of its processes leaves its files */
    text words;        /* the list that `argv` points into */
} callgrind;

typedef struct instruction_count {
    uint64_t instructions;
    bool partial; /* the program forked or called exec, so this is not its total */
} instruction_count;

/* Counts only within `function`, unless that is NULL. Call callgrind_finish() in any case. */
pg_status callgrind_prepare(const char *const *program, const char *function, callgrind *counter,
                            pg_error *error);

/* Reads the count, and removes the files. */
instruction_count callgrind_finish(callgrind *counter);

/* Makes a row of two counts, each for that many cases. */
void row_set_counts(row *one, const instruction_count counts[SIDES], size_t cases);

#endif
