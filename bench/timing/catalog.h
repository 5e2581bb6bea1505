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
    timed_files files;   /* for a process */
} catalog_entry;

/* Starts as {0}, but for the first two fields. */
typedef struct catalog {
    bool names_only; /* nothing is run */
    bool is_lone;    /* it has just one solution */
    catalog_entry *entries;
    size_t count;
    text notes;      /* a list: what is left out, and why */
    bool wrong;      /* the last failure was a subject's */
    verdict verdict; /* of that failure, if it came in a trial run */
} catalog;

/*
 * The benchmarks of the solution or program that was chosen last, and then those of all solvers. A
 * user's subjects state no cost, so each size gets a trial run, which decides whether it is too
 * slow, and a program's number of cases.
 */
pg_status catalog_add_program(catalog *all, const selection *chosen, pg_error *error);
pg_status catalog_add_solvers(catalog *all, const selection *chosen, pg_error *error);

/* Whether it runs in processes of its own, and is timed in rounds. */
static inline bool is_timed_in_rounds(const catalog_entry *entry)
{
    return entry->timing == TIMING_CASES || entry->timing == TIMING_WHOLE_RUN;
}

/* Puts the benchmark, or a solution's FAMILY/N, before the message of a failure. Returns `status`.
 */
pg_status catalog_place_failure(const catalog_entry *entry, pg_status status, pg_error *error);

void catalog_remove(catalog *all, catalog_entry *entry);
void catalog_free(catalog *all);

#endif
