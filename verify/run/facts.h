/* What must hold of any solver's answers, with no other solver to compare them with. */
#ifndef PERMGAME_VERIFY_FACTS_H
#define PERMGAME_VERIFY_FACTS_H

#include "subject/subject.h"

#define FACTS_MOST_RELATED (PG_MAX_N + 3)

/* Starts with only `result` set. */
typedef struct violation {
    run_result *result; /* of the solver's last run; if that is no pass, no fact is decided */
    const char *fact;   /* in words; NULL if every fact held */
    size_t count;       /* of the related positions that the solver was asked about */
    pg_perm related[FACTS_MOST_RELATED];
    pg_winner answers[FACTS_MOST_RELATED];
} violation;

/*
 * Tests the claim that `claimed` wins `position` against the facts, asking the solver about related
 * positions. That costs about n / 2 + 8 cases of size n. Where one case takes over 10 ms,
 * the costly facts are left out if a mirror image can stand in.
 */
pg_status facts_check(session *solver, const pg_perm *position, pg_winner claimed, violation *found,
                      pg_error *error);

/* facts_check() in two halves, so that one run can serve many positions. Returns their number. */
size_t facts_relate(const subject *who, const pg_perm *position,
                    pg_perm related[FACTS_MOST_RELATED]);

/* Given that subject's answers for those, a fact that does not hold, in words; or NULL. */
const char *facts_broken(const subject *who, const pg_perm *position, pg_winner claimed,
                         const pg_winner *answers);

/* Another position with the same winner. False if it is its own mirror image both ways. */
bool facts_mirror(const pg_perm *position, pg_perm *image);

#endif
