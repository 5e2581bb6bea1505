/* Timing the benchmarks of a catalog with Google Benchmark. */
#ifndef PERMGAME_BENCH_SUITE_SUITE_H
#define PERMGAME_BENCH_SUITE_SUITE_H

#include "suite/catalog.h"
#include "text/json.h"

typedef struct suite_options {
    const char *const *flags; /* for Google Benchmark, which prints and saves as they say */
    json_t *context;          /* an object of strings, to be recorded with the results */
    bool quiet;               /* it prints no results */
} suite_options;

/* Once in a process. Adds to the catalog's notes, and sets its `wrong` on a subject's failure. */
pg_status suite_run(catalog *listed, const suite_options *options, pg_error *error);

#endif
