/* The sweep of `check`: each chunk is one batch for the judge. */
#ifndef PERMGAME_VERIFY_SOLUTION_SWEEP_H
#define PERMGAME_VERIFY_SOLUTION_SWEEP_H

#include "verify/check/checker.h"
#include "verify/run/sweep.h"

/*
 * Runs the scheduler's chunks on the request's threads. Fails only if it cannot start. `slowest`,
 * unless it is NULL, gets the batch that took longest, less the cases that the judge would not
 * send.
 */
pg_status sweep_solution(const checker *c, scheduler *chunks, timed_batch *slowest,
                         pg_error *error);

#endif
