/* Which plan a run follows: a fresh one, or the one that a checkpoint or a report stores. */
#ifndef PERMGAME_VERIFY_START_H
#define PERMGAME_VERIFY_START_H

#include "verify/plan/plan.h"
#include "verify/report/report.h"

/*
 * Fills in a plan and a report that are {0}; the report holds what a checkpoint has done already.
 * A stored plan's seed replaces a drawn one in the request. *fresh_plan_hash is that of the plan
 * that the request gives by itself. Free the plan and the report after a failure too.
 */
pg_status start_run(request *asked, plan *p, report *r, uint64_t *fresh_plan_hash, pg_error *error);

/* Takes over the leader's plan, if its own request gives the same fresh plan as the leader's. */
pg_status start_follower(const request *asked, const json_t *leader_plan, uint64_t fresh_plan_hash,
                         plan *p, pg_error *error);

#endif
