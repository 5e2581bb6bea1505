/* What a time depends on: recorded with results, and sent by workers. NULL without memory. */
#ifndef PERMGAME_BENCH_SUITE_CONTEXT_H
#define PERMGAME_BENCH_SUITE_CONTEXT_H

#include "suite/selection.h"
#include "text/json.h"

/* This build and this machine, as an object of strings. */
json_t *context_of_build(void);

/* The same; but where a user's files are timed, the commit, compiler and flags are theirs. */
json_t *context_of_selection(const selection *chosen);

#endif
