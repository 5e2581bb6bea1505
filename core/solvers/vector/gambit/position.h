/* One position: its patterns, which entries each player wants gone, and ways to make it smaller. */
#ifndef PERMGAME_SOLVERS_VECTOR_GAMBIT_POSITION_H
#define PERMGAME_SOLVERS_VECTOR_GAMBIT_POSITION_H

#include "solvers/vector/gambit/rule.h"
#include "solvers/vector/vector.h"

#define pg_survey_take KERNEL(pg_survey_take)
#define pg_survey_rank KERNEL(pg_survey_rank)
#define pg_survey_decides KERNEL(pg_survey_decides)
#define pg_survey_has_few_chains KERNEL(pg_survey_has_few_chains)
#define pg_position_delete KERNEL(pg_position_delete)
#define pg_position_drop_idle KERNEL(pg_position_drop_idle)

#define SURVEY_ROOM 64 /* PG_MAX_N, in whole vectors */

typedef struct survey {
    unsigned n;
    int16_t urgency[2][SURVEY_ROOM]; /* by player and index: the more, the sooner to delete it */
    bool has_inversion;
    bool has_triple;
    bool has_quad;
} survey;

void pg_survey_take(const pg_perm *position, survey *found);

/* Lists the indices from the entry that `who` least wants to delete to the most wanted. */
void pg_survey_rank(const survey *found, player who, uint8_t order[PG_MAX_N]);

/* Whether the patterns alone tell the winner, and if so who it is. */
bool pg_survey_decides(const survey *found, player *winner);

/* Whether its decreasing subsequences are short enough to give Odd a chance. */
bool pg_survey_has_few_chains(const survey *found);

void pg_position_delete(pg_perm *position, unsigned index);

/* Deletes the entries that invert with nothing, but for one if their number is odd. */
void pg_position_drop_idle(pg_perm *position);

static inline unsigned most_urgent(const survey *found, player who)
{
    unsigned best = 0;
    for (unsigned i = 1; i < found->n; i++)
        if (found->urgency[who][i] > found->urgency[who][best])
            best = i;
    return best;
}

#endif
