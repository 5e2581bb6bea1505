/* From a request to a plan. Nothing here looks at a clock or at the number of threads. */
#ifndef PERMGAME_VERIFY_PLANNER_H
#define PERMGAME_VERIFY_PLANNER_H

#include "verify/plan/plan.h"

/* Fills in a plan that starts as {0}. The caller frees it, after a failure too. */
pg_status plan_for_solvers(const request *asked, plan *p, pg_error *error);
/* The same, but with no subjects: see plan_give_all_cases_to(). */
pg_status plan_for_solution(const request *asked, plan *p, pg_error *error);

/* The settings that every solver of the request has. */
subject_settings solver_settings(const request *asked, const plan *p);

/* For those two: the families asked for, and the sizes asked for at which any of them exists. */
pg_status random_segment(const request *asked, size_range usual, segment *random, pg_error *error);

/* For those two: every permutation of size n that the plan allows. */
segment ranks_segment(const plan *p, unsigned n);

#endif
