/*
 * Comparing stored plans. The same command gives different plans in releases whose tables of
 * solvers, costs or families differ, so what the user asked for is compared apart from the rest.
 */
#ifndef PERMGAME_VERIFY_PLAN_MATCH_H
#define PERMGAME_VERIFY_PLAN_MATCH_H

#include "text/json.h"
#include "verify/plan/request.h"

/* What two plans differ in, such as "seed"; NULL if they are the same. */
const char *plan_difference(const json_t *a, const json_t *b);

/* The same, but only in what the request decides. `fresh` is the plan that it gives today. */
const char *plan_mismatch(const request *asked, const json_t *fresh, const json_t *stored);

#endif
