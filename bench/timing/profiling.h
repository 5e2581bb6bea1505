/* `bench --profile`: the user's subjects, or else the solvers that were timed. */
#ifndef PERMGAME_BENCH_PROFILING_H
#define PERMGAME_BENCH_PROFILING_H

#include "text/json.h"
#include "timing/selection.h"

/* Adds to `results` as profile/profile.h describes. */
void selection_profile(const selection *chosen, json_t *results);

#endif
