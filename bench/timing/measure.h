/*
 * Timing the benchmarks of a catalog with Google Benchmark. That happens in a watched child, so a
 * plug-in that crashes, hangs or prints there cannot touch the report. We print the child's rows.
 */
#ifndef PERMGAME_BENCH_TIMING_MEASURE_H
#define PERMGAME_BENCH_TIMING_MEASURE_H

#include "timing/rounds.h"

/* Google Benchmark's flags, separated from ours and made to behave alike in all its versions. */
typedef struct flags {
    const char **ours;   /* the other arguments, NULL-terminated */
    const char **theirs; /* NULL-terminated */
    size_t count;        /* of theirs */
    timing_rules rules;  /* set by flags_complete() */
    char capture[64];
} flags;

void flags_split(const char *const *argv, flags *out);
void flags_free(flags *all);

/* The last --benchmark_NAME=VALUE, or else the variable BENCHMARK_NAME, or else `otherwise`. */
const char *flags_value(const flags *all, const char *name, const char *otherwise);

/* Whether a flag that is true or false is true. */
bool flags_enabled(const flags *all, const char *name);

/* Whether --benchmark_context sets that key. */
bool flags_set_context(const flags *all, const char *key);

/* Checks the values that Google Benchmark does not, and sends its --benchmark_out to `fd`. */
pg_status flags_complete(flags *all, int fd, pg_error *error);

typedef struct measure_options {
    const flags *flags; /* Google Benchmark prints and saves as they say */
    json_t *context;    /* an object of strings, to be recorded with the results */
    bool quiet;         /* it prints no results */
} measure_options;

/* The catalog's rounds have been timed already. Sets its `wrong` on a subject's failure. */
pg_status measure_run(catalog *listed, const measure_options *options, pg_error *error);

#endif
