/* Comparing two solutions of the judge's problem, a whole process at a time, on the same input. */
#ifndef PERMGAME_BENCH_COMPARE_RUNS_H
#define PERMGAME_BENCH_COMPARE_RUNS_H

#include "compare/methods.h"
#include "subject/subject.h"

/*
 * If sides[OLD] is NULL, the result has one row already, which says why. The new side is then only
 * checked, and a failure takes that row.
 */
pg_status compare_runs(subject *const sides[SIDES], const method_options *options,
                       comparison *result, pg_error *error);

/* Runs one side once on the input of each row. Its answers and its failures are ignored. */
pg_status run_each_input(const subject *who, const method_options *options, pg_error *error);

/* Adds to result->profile, from the input of the last row. */
void profile_runs(subject *const sides[SIDES], const method_options *options,
                  const comparison *result);

#endif
