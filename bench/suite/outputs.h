/* The check that no output is an input, for the words of a command. */
#ifndef PERMGAME_BENCH_SUITE_OUTPUTS_H
#define PERMGAME_BENCH_SUITE_OUTPUTS_H

#include "system/error.h"

/* outputs_check() against each word, and each word within one, as in sh -c 'python3 a.py'. */
pg_status outputs_check_command(const char *const *outputs, size_t count, const char *const *argv,
                                pg_error *error);

#endif
