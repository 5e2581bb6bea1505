/* Our workloads and a user's program, as benchmarks for the shim. */
#ifndef PERMGAME_BENCH_SUITE_SUITE_H
#define PERMGAME_BENCH_SUITE_SUITE_H

#include "subject/solution.h"
#include "suite/catalog.h"

typedef struct suite_plan {
    selection chosen;
    solution program;         /* if chosen.with_program */
    const char *const *flags; /* for Google Benchmark */
    bool quiet;
} suite_plan;

/* Once in a process. After a failure, *wrong tells whether a solver or the program is at fault. */
pg_status suite_run(const suite_plan *plan, bool *wrong, pg_error *error);

#endif
