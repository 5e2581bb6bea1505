/* Which lines of a solution a corpus reaches, by gcc's own tools. */
#ifndef PERMGAME_FUZZ_COVERAGE_H
#define PERMGAME_FUZZ_COVERAGE_H

#include "fuzz/command/corpus.h"
#include "subject/subject.h"
#include "text/json.h"

/*
 * Builds the file at `path` again, as `judged` was built but for coverage, and runs the inputs.
 * Appends the counts in lcov's format, and gives the report's object `fuzz` its "coverage".
 */
pg_status coverage_measure(const char *path, const subject *judged, const corpus *all, text *lcov,
                           json_t *fuzz, pg_error *error);

#endif
