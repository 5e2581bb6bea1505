/*
 * The one engine behind verify, check and the findings of fuzz:
 *
 *     request -> plan -> chunks -> pool -> subjects -> failure -> finding -> report
 */
#ifndef PERMGAME_VERIFY_ENGINE_H
#define PERMGAME_VERIFY_ENGINE_H

#include "verify/run/cluster.h"

/*
 * Does all that was asked, and fills in a report that is {0}; it stays {0} if the run cannot start.
 * A failure is what cut the run short, and a finding is none. Only notices go to stderr.
 */
pg_status engine_run(const request *asked, report *r, pg_error *error);

/* The same as the leader of a cluster, and the part of each follower. */
pg_status engine_lead(const request *asked, const cluster *peers, report *r, pg_error *error);
void engine_follow(const request *asked, const cluster *peers);

#endif
