/* Which lines of a solution a corpus reaches, by gcc's own tools. */
#ifndef PERMGAME_FUZZ_COVERAGE_H
#define PERMGAME_FUZZ_COVERAGE_H

#include "fuzz/command/corpus.h"
#include "subject/subject.h"

/*
 * Builds the file at `path` again, as `judged` was built but for coverage, and runs the inputs.
 * Appends the counts in lcov's format, and to `remarks` the lines that no input reached.
 */
pg_status coverage_measure(const char *path, const subject *judged, const corpus *all, text *lcov,
                           text *remarks, pg_error *error);

#endif
