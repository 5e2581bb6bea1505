/* One benchmark over several runs, as a small chart. */
#ifndef PERMGAME_BENCH_REPORT_TREND_H
#define PERMGAME_BENCH_REPORT_TREND_H

#include "results/results.h"

/* One file of results, as a point in time. */
typedef struct dated_run {
    results results;
    const char *commit;
    text changes; /* how its machine and compiler differ from the run before; empty if not at all */
    int64_t time;
    size_t given_at; /* its place on the command line */
} dated_run;

/* Appends a <figure>, unless fewer than two runs have a time for the benchmark. */
void trend_write(const dated_run *runs, size_t count, const char *benchmark, text *out);

#endif
