/*
 * Timing the benchmarks of a catalog with Google Benchmark. That happens in a watched child, so a
 * plug-in that crashes, hangs or prints there cannot touch the report. We print the child's rows.
 */
#ifndef PERMGAME_BENCH_TIMING_MEASURE_H
#define PERMGAME_BENCH_TIMING_MEASURE_H

#include "text/json.h"
#include "timing/catalog.h"

typedef struct measure_options {
    const char *const *flags; /* for Google Benchmark, which prints and saves as they say */
    json_t *context;          /* an object of strings, to be recorded with the results */
    bool quiet;               /* it prints no results */
} measure_options;

/* Sets the catalog's `wrong` on a subject's failure. */
pg_status measure_run(catalog *listed, const measure_options *options, pg_error *error);

#endif
