/* The benchmarks of a run, made from the selection and the table of families. */
#ifndef PERMGAME_BENCH_SUITE_CATALOG_H
#define PERMGAME_BENCH_SUITE_CATALOG_H

#include "suite/selection.h"
#include "suite/shape.h"
#include "suite/timer.h"

#define PASS_SECONDS 0.08

typedef enum timing {
    TIMING_BY_NAME,   /* one of our own workloads, which workload_find() knows */
    TIMING_WORKLOAD,  /* a user's solver in our process */
    TIMING_WHOLE_RUN, /* a process, with its start-up */
    TIMING_CASES,     /* a process, less its start-up, for each case */
} timing;

typedef struct catalog_entry {
    char name[NAME_SIZE];
    timing timing;
    workload_kind kind; /* for TIMING_WORKLOAD */
    timed_run run;      /* for a process */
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
 * set. Free the catalog even after a failure.
 */
pg_status catalog_fill(catalog *all, const selection *chosen, bool names_only, pg_error *error);

void catalog_free(catalog *all);

#endif
