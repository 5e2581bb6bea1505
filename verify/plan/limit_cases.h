/* The segments that take the solvers to their stated limits, which docs/limits.md lists. */
#ifndef PERMGAME_VERIFY_LIMIT_CASES_H
#define PERMGAME_VERIFY_LIMIT_CASES_H

#include "verify/plan/plan.h"

/* For the default plan: batches that mix every size, for `runs` to check. */
pg_status plan_add_every_size(plan *p, pg_error *error);

/* What the thorough plan adds to that. It goes first, because its first chunk is the longest. */
pg_status plan_add_thorough_cases(plan *p, pg_error *error);

/*
 * Fails if the thorough plan lacks the memory for the table of n = 13. Any other solver asks for
 * its own memory, but `table` would make do with a smaller table.
 */
pg_status plan_require_memory(const plan *p, uint64_t available, pg_error *error);

#endif
