/* The two builds of a solution that fuzzing needs. */
#ifndef PERMGAME_FUZZ_BUILDS_H
#define PERMGAME_FUZZ_BUILDS_H

#include "judge/solution.h"

/* PG_BAD_INPUT unless `path` is a file in a language that can be fuzzed. Builds nothing. */
pg_status builds_check_path(const char *path, const subject_settings *settings, pg_error *error);

/* As solution_open(), but opened->sanitized is required, and has coverage and the fork server. */
pg_status builds_open(const char *path, solution_options options, solution *opened,
                      text *build_errors, pg_error *error);

#endif
