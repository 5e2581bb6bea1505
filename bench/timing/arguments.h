/* What the command lines of bench and compare have in common. */
#ifndef PERMGAME_BENCH_TIMING_ARGUMENTS_H
#define PERMGAME_BENCH_TIMING_ARGUMENTS_H

#include "support/options.h"

#define DEFAULT_TIME_LIMIT 30 /* seconds, without --time-limit */

/* For a list that may be given several times. The target is a text: each value, after a comma. */
option_parser parse_appended;

/* outputs_check() against each word, and each word within one, as in sh -c 'python3 a.py'. */
pg_status outputs_check_command(const char *const *outputs, size_t count, const char *const *argv,
                                pg_error *error);

#endif
