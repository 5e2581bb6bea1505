/* The benchmarks of a run, made from the selection and the table of families. */
#ifndef PERMGAME_BENCH_TIMING_CATALOG_H
#define PERMGAME_BENCH_TIMING_CATALOG_H

#include "timing/selection.h"
#include "timing/shape.h"
#include "timing/timer.h"

typedef struct catalog_entry {
    char name[NAME_SIZE];
    timing timing;
    workload_kind kind;  /* for TIMING_WORKLOAD */
    double case_seconds; /* in its trial run; 0 if it had none */
    timed_run run;       /* for a process */
} catalog_entry;

/* Starts as {0}. */
typedef struct catalog {
    catalog_entry *entries;
    size_t count;
    text notes; /* a list: what is left out, and why */
    bool wrong; /* the last failure was a subject's */
} catalog;

/*
 * A user's subjects state no cost, so this tries them on each size first, unless `names_only` is
 * set. The trial decides which sizes are too slow, and a program's number of cases. Free the
 * catalog even after a failure.
 */
pg_status catalog_fill(catalog *all, const selection *chosen, bool names_only, pg_error *error);

void catalog_free(catalog *all);

#endif
