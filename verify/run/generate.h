/* Making a chunk's cases. That takes a solver for the family "balanced", and it may be faulty. */
#ifndef PERMGAME_VERIFY_GENERATE_H
#define PERMGAME_VERIFY_GENERATE_H

#include "verify/plan/plan.h"

/* As plan_cases() gives them. */
typedef struct chunk_cases {
    pg_perm cases[MAX_CHUNK];
    uint64_t turns[MAX_CHUNK];
} chunk_cases;

/* In a child process; if the usual solver crashes or hangs there, again with the baseline. */
pg_status generate_isolated(const plan *p, const chunk *c, chunk_cases *made, pg_error *error);

#endif
