/* Comparing two solutions of the judge's problem, a whole process at a time, on the same input. */
#ifndef PERMGAME_BENCH_COMPARE_RUNS_H
#define PERMGAME_BENCH_COMPARE_RUNS_H

#include "compare/inputs.h"
#include "subject/subject.h"

/* The judge's largest size, or less if a side is a plug-in that takes no more. One may be NULL. */
unsigned usual_size(const subject *earlier, const subject *later);

/*
 * Adds the rows, and leaves room for one more. If sides[OLD] is NULL, the result has one row
 * already, which says why. The new side is then only checked, and a failure takes that row.
 */
pg_status compare_runs(subject *const sides[SIDES], const method_options *options,
                       comparison *result, pg_error *error);

/* Runs one side on the input of each row. Its answers are ignored, and a failure only ends that. */
pg_status run_each_input(const subject *who, const method_options *options, pg_error *error);

/* Adds to result->profile, from the input of the row that got worst, or else of the main one. */
void profile_runs(subject *const sides[SIDES], const method_options *options,
                  const comparison *result);

/* ---- On cases of the caller's choice. A side's failure becomes the status of the row. ------- */

typedef struct runs runs;

/* The arguments must outlive it. `result` gives the sides' names and the rules for a verdict. */
runs *runs_open(subject *const sides[SIDES], const method_options *options,
                const comparison *result);
void runs_close(runs *r);
DEFINE_CLEANUP(runs_close, runs)

/* Runs each side once, and checks its answers. The seconds include the start-up. */
pg_status runs_time_once(runs *r, const case_list *input, row *one, double seconds[SIDES],
                         pg_error *error);

/* Measures and judges the row as for --input. */
pg_status runs_time_file(runs *r, const case_list *input, row *one, pg_error *error);

#endif
