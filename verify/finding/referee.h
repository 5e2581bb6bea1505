/* Settling the right answer without trusting any one solver. */
#ifndef PERMGAME_VERIFY_REFEREE_H
#define PERMGAME_VERIFY_REFEREE_H

#include "verify/plan/subject.h"

/* Every built-in solver that needs no tables, at its best; then the vector kernels' other levels.
 */
typedef struct referee {
    session panel[MAX_SUBJECTS];
    size_t solver_count;
    size_t count;
    pg_context *eldest;
} referee;

typedef struct ruling {
    pg_winner winner;
    uint32_t backers; /* bit i for panel[i], if it gave that answer */
} ruling;

/* Close it after a failure too. */
pg_status referee_open(referee *r, pg_error *error);
void referee_close(referee *r);

/*
 * Asks one solver after another, cheapest first, until an answer leads by two. Where too few
 * reach the size, other levels of the same kernel are asked too; a tie goes to the last asked.
 */
pg_status referee_rule(referee *r, const pg_perm *position, ruling *decided, pg_error *error);

/* Whether the backers include two different solvers. */
bool referee_is_sure(const referee *r, const ruling *decided);

/*
 * The one to ask when a single quick opinion will do: the cheapest other solver than the suspect,
 * or another level of it if that saves much. NULL if there is neither.
 */
session *referee_witness(referee *r, const subject *suspect, unsigned n, uint64_t count);

#endif
