/* What a time depends on: recorded with results, and sent by workers.  */
#ifndef PERMGAME_BENCH_TIMING_CONTEXT_H
#define PERMGAME_BENCH_TIMING_CONTEXT_H

#include "text/json.h"
#include "timing/selection.h"

/* This build and this machine, as an object of strings. */
json_t *context_of_build(void);

/* The same; but where a user's files are timed, the commit, compiler and flags are theirs. */
json_t *context_of_selection(const selection *chosen);

/* The array that results hold under RESULTS_SOLUTIONS. */
json_t *solutions_of_selection(const selection *chosen);

#endif
