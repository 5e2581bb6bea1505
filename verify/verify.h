/*
 * The cross-check of solvers, which is `permgame verify`:
 *
 *     request -> plan -> chunks -> pool -> solvers -> failure -> finding -> report
 */
#ifndef PERMGAME_VERIFY_VERIFY_H
#define PERMGAME_VERIFY_VERIFY_H

#include "verify/run/cluster.h"

/*
 * Fills in a report that is {0}; it stays {0} if the run cannot start. A failure is what cut the
 * run short, and a finding is none. `peers` is the cluster that we lead, or NULL.
 */
pg_status verify_lead(const request *asked, const cluster *peers, report *r, pg_error *error);

/* The part of each follower in a cluster. */
void verify_follow(const request *asked, const cluster *peers);

#endif
