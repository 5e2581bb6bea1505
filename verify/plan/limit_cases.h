/* The segments that take the solvers to their stated limits, which docs/limits.md lists. */
#ifndef PERMGAME_VERIFY_LIMIT_CASES_H
#define PERMGAME_VERIFY_LIMIT_CASES_H

#include "verify/plan/plan.h"

/* For the default plan: batches that mix every size, for `runs` to check. */
pg_status plan_add_every_size(plan *p, pg_error *error);

/* What the thorough plan adds to that. It goes first, because its first chunk is the longest. */
pg_status plan_add_thorough_cases(plan *p, pg_error *error);

/*
 * Where memory is short, the default plan loses its largest whole games, and the list `warnings`
 * says so. The plan's JSON stays as it was, so that shards of other machines still merge with it.
 * The thorough plan fails instead.
 */
pg_status plan_fit_memory(plan *p, uint64_t available, text *warnings, pg_error *error);

#endif
