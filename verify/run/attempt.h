/* One run of a subject, with its input, and the right answers once they are known. */
#ifndef PERMGAME_VERIFY_ATTEMPT_H
#define PERMGAME_VERIFY_ATTEMPT_H

#include "verify/plan/plan.h"

/* Large: keep it on the heap. Starts as zeros. */
typedef struct attempt {
    run_result run;   /* its verdict becomes VERDICT_WRONG_ANSWER once the answers are compared */
    const char *fact; /* what an answer broke, if no other solver could tell */
    bool has_expected;
    size_t count;
    pg_perm cases[MAX_CHUNK];
    pg_winner expected[MAX_CHUNK];
    pg_winner actual[MAX_CHUNK]; /* only with VERDICT_PASS and VERDICT_WRONG_ANSWER */
} attempt;

static inline pg_winner opposite(pg_winner winner)
{
    return winner == PG_ALICE ? PG_BOB : PG_ALICE;
}

/* The first case that is answered wrongly; if there are no answers, the last case. */
static inline size_t attempt_failing_case(const attempt *a)
{
    size_t i = a->run.verdict == VERDICT_WRONG_ANSWER ? 0 : a->count - 1;
    while (i + 1 < a->count && a->actual[i] == a->expected[i])
        i++;
    return i;
}

#endif
