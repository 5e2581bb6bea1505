/* The two builds of a solution that fuzzing needs. */
#ifndef PERMGAME_FUZZ_COMMAND_BUILDS_H
#define PERMGAME_FUZZ_COMMAND_BUILDS_H

#include "verify/solution.h"

/* PG_BAD_INPUT unless `path` is a file in a language that can be fuzzed. Builds nothing. */
pg_status builds_check_path(const char *path, pg_error *error);

/*
 * As solution_open(), but opened->sanitized is required, and has coverage and the fork server.
 * Call solution_close() after a failure too.
 */
pg_status builds_open(const request *asked, const char *path, solution_builds *opened,
                      text *build_errors, pg_error *error);

#endif
