/* A plan as reports and checkpoints store it: all that decides the chunks and who sees them. */
#ifndef PERMGAME_VERIFY_PLAN_JSON_H
#define PERMGAME_VERIFY_PLAN_JSON_H

#include "text/json.h"
#include "verify/plan/plan.h"
#include "verify/plan/request.h"

json_t *plan_json(const plan *p);
json_t *families_json(uint64_t families);

pg_status families_parse(const json_t *names, uint64_t *families, pg_error *error);

/*
 * Replaces the subjects, segments and shares of a plan for solvers with the stored ones, so that
 * today's tables of solvers and costs play no part. The plan's listed cases must be the stored
 * plan's, and a plug-in is opened only if the request names it too.
 */
pg_status plan_restore(const request *asked, const json_t *stored, plan *p, pg_error *error);

/*
 * Comparing stored plans. The same command gives different plans in releases whose tables of
 * solvers, costs or families differ, so what the user asked for is compared apart from the rest.
 */

/* What two plans differ in, such as "seed"; NULL if they are the same. */
const char *plan_difference(const json_t *a, const json_t *b);

/* The same, but only in what the request decides. `fresh` is the plan that it gives today. */
const char *plan_mismatch(const request *asked, const json_t *fresh, const json_t *stored);

#endif
