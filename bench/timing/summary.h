/* What `bench` prints after Google Benchmark's own lines. */
#ifndef PERMGAME_BENCH_TIMING_SUMMARY_H
#define PERMGAME_BENCH_TIMING_SUMMARY_H

#include "results/results.h"
#include "timing/selection.h"

/* Appends tables of size against solver, and then a few sentences on each of a user's subjects. */
void summary_write(const results *all, const selection *chosen, text *out);

#endif
