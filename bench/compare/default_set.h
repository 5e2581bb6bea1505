/* The benchmarks that two builds are compared on, unless others are named. */
#ifndef PERMGAME_BENCH_COMPARE_DEFAULT_SET_H
#define PERMGAME_BENCH_COMPARE_DEFAULT_SET_H

#include "text/text.h"

/* Appends comma-separated names: every solver of the table, the parser, and perhaps the pool. */
void default_set_list(bool with_threads, text *names);

#endif
