/* What a time depends on besides the code: recorded with results, and sent by workers. */
#ifndef PERMGAME_BENCH_SUITE_CONTEXT_H
#define PERMGAME_BENCH_SUITE_CONTEXT_H

#include "shim/shim.h"

#define CONTEXT_FACTS 7

/* The strings are static. Not for several threads at once. */
void context_describe(shim_fact facts[CONTEXT_FACTS]);

#endif
