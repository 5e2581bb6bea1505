/* The two builds of a solution that is fuzzed. */
#ifndef PERMGAME_FUZZ_COMMAND_BUILDS_H
#define PERMGAME_FUZZ_COMMAND_BUILDS_H

#include "subject/roster.h"

/*
 * As solution_build(), but the sanitized build has edge counters and the fork server. PG_BAD_INPUT
 * unless the solution is in C or C++.
 */
pg_status builds_open(solution *one, const subject_settings *settings, unsigned threads,
                      pg_error *error);

#endif
