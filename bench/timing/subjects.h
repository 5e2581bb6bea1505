/* Opening what the command line of `bench` names, and listing its benchmarks. */
#ifndef PERMGAME_BENCH_TIMING_SUBJECTS_H
#define PERMGAME_BENCH_TIMING_SUBJECTS_H

#include "subject/roster.h"
#include "support/messages.h"
#include "text/json.h"
#include "timing/rounds.h"

/* Starts as {0}, but for `solvers` and what the options choose. */
typedef struct bench_subjects {
    const char *solvers; /* comma-separated, or NULL */
    roster solutions;
    selection chosen;
    catalog listed;
    json_t
        *untimed; /* for each solution that failed or could not be tried: path, verdict, message */
    exit_code code; /* what those make of the run */
} bench_subjects;

/*
 * Chooses the solutions that work, and the solvers. Without `solvers` those are ours: beside
 * solutions the baseline and the fastest, and otherwise all. A lone solution that cannot be timed
 * is a failure.
 */
pg_status subjects_open(bench_subjects *all, pg_error *error);

/* Times the solutions. One that fails only now joins those that are not timed. */
pg_status subjects_time_rounds(bench_subjects *all, const timing_rules *rules, pg_error *error);

/* Says on stderr what was not timed, and why. */
void subjects_say_notes(const bench_subjects *all);

void subjects_free(bench_subjects *all);

#endif
