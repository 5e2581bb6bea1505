/*
 * Checking one solution: on a whole plan, or on one batch. `check`, `suite`, `fuzz` and the search
 * for the slowest file all add to a solution's report through these.
 *
 * A failure of the solution is PG_OK, and becomes the report's finding. Any other status is what
 * cut the work short.
 */
#ifndef PERMGAME_VERIFY_CHECKER_H
#define PERMGAME_VERIFY_CHECKER_H

#include "subject/roster.h"
#include "verify/report/report.h"

/* The cases of one launch, and its CPU time. */
typedef struct timed_batch {
    size_t count;
    pg_perm cases[PG_JUDGE_MAX_CASES];
    double seconds;
    input_ending ending;
} timed_batch;

typedef enum build_choice {
    JUDGED_BUILD,
    BOTH_BUILDS, /* a batch that passes goes to the sanitized build too */
} build_choice;

typedef struct checker {
    const request *asked;
    const subject *judged;
    const subject *sanitized; /* or NULL */
    report *report;
    bool announces; /* a finding is told on stderr before it is shrunk */
} checker;

/*
 * Starts the report, and runs the plan that the request gives. If that cannot start, the report is
 * freed. `slowest`, unless it is NULL, gets the batch that took longest.
 */
pg_status checker_run_plan(const checker *c, timed_batch *slowest, pg_error *error);

/* The same for the request's input files, each of which is sent as the bytes that it is. */
pg_status checker_run_raw(const checker *c, pg_error *error);

/* The same for one batch in place of a plan. */
pg_status checker_run_only(const checker *c, timed_batch *batch, pg_error *error);

/* One more launch, whose cases are not counted as covered. Sets its time. */
pg_status checker_run_batch(const checker *c, timed_batch *batch, build_choice builds,
                            pg_error *error);

/* Investigates a run that failed elsewhere, and takes it over. */
pg_status checker_take_failure(const checker *c, attempt *failed, pg_error *error);

/*
 * Searches for the legal file on which a solution is slowest; see slow/slowest.c.
 * Does nothing unless the report is a pass of a default or timed plan, whose slowest batch came
 * near a time limit. Then the report gets either the slowest file, which is saved, or a finding.
 */
pg_status slowest_search(const checker *c, const timed_batch *slowest_of_plan, pg_error *error);

#endif
