/*
 * Timing the benchmarks that run in processes of their own. They take turns, a file at a time, so
 * that a machine whose speed drifts favours none. Google Benchmark gets their times afterwards.
 */
#ifndef PERMGAME_BENCH_TIMING_ROUNDS_H
#define PERMGAME_BENCH_TIMING_ROUNDS_H

#include "text/json.h"
#include "timing/catalog.h"

/* What Google Benchmark's flags ask for. */
typedef struct timing_rules {
    const char *filter;
    double min_seconds; /* for each repetition */
    uint64_t min_iterations;
    uint64_t repetitions;
} timing_rules;

/*
 * Times the rounds that are still lacking. A subject that fails loses its benchmarks, and is stored
 * in *failed; a further call then goes on with the others.
 */
pg_status rounds_run(catalog *all, const timing_rules *rules, const subject **failed,
                     pg_error *error);

/*
 * Returns all the rounds as the results store them. Takes the benchmarks whose time is lost in the
 * noise of the start-up out of the catalog.
 */
json_t *rounds_finish(catalog *all, const timing_rules *rules);

/* The share of a benchmark's rounds that makes one repetition. All shares are equal. */
typedef struct repetition {
    uint64_t iterations; /* cases, or whole runs */
    double seconds;      /* of them all */
} repetition;

repetition rounds_repetition(const timed_files *files, const timing_rules *rules, uint64_t index);

#endif
