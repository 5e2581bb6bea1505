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

/* What two plans differ in, such as "seed"; NULL if they are the same. */
const char *plan_difference(const json_t *a, const json_t *b);

/*
 * The same, but NULL too if the stored plan was made for the same options: those give another plan
 * in a release with other solvers or costs. `fresh` is the plan that the request gives today.
 * `stored_options` is what request_describe() wrote, or NULL if that was not stored.
 */
const char *plan_mismatch(const request *asked, const json_t *fresh, const json_t *stored,
                          const char *stored_options);

#endif
