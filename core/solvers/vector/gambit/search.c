/*
 * A run is a stretch of consecutive values, rising or falling. Whichever of its entries is deleted,
 * the same position is left, so a position of few runs has few moves. Such positions are also those
 * that the rule serves worst: their inversions hang on a few entries, and an opponent who deletes
 * those leaves an increasing subset. But play in them soon ends in a position that its patterns
 * decide, so a depth-first search with a memo needs few steps.
 */
#include "solvers/vector/gambit/search.h"

#include <stdlib.h>

#include "game/random.h"
#include "solvers/vector/gambit/position.h"

/* A step takes as long as some 2^14 subsets do, so this allows an eighth of the whole game. */
#define SUBSETS_PER_STEP_LOG2 PG_CAPACITY(17, 12)
#define WITHOUT_RUNS 8 /* so many times fewer: such a search ends very soon or not at all */
#define FEWEST_STEPS 16
#define MOST_SLOTS PG_CAPACITY(16384, 8)

typedef struct memo_entry {
    pg_perm position; /* of size 0 while the entry is free */
    uint8_t winner;
} memo_entry;

typedef struct pattern_search {
    memo_entry *memo;
    uint32_t slots; /* a power of two */
    uint32_t steps_left;
} pattern_search;

static bool continues_run(const pg_perm *position, unsigned i)
{
    return i > 0 && abs(position->entries[i] - position->entries[i - 1]) == 1;
}

unsigned pg_gambit_runs(const pg_perm *position)
{
    unsigned runs = 0;
    for (unsigned i = 0; i < position->n; i++)
        runs += !continues_run(position, i);
    return runs;
}

static memo_entry *slot_of(const pattern_search *s, const pg_perm *position)
{
    uint64_t hash = 0;
    for (unsigned i = 0; i < position->n; i++)
        hash = hash * 37 + position->entries[i];
    return &s->memo[pg_hash(hash, position->n) & (s->slots - 1)];
}

/* Once the steps have run out, the result means nothing. */
static player winner_of(pattern_search *s, pg_perm position)
{
    pg_position_drop_idle(&position);
    memo_entry *slot = slot_of(s, &position);
    if (memcmp(&slot->position, &position, 1U + position.n) == 0)
        return (player)slot->winner;

    survey found;
    player winner;
    pg_survey_take(&position, &found);
    s->steps_left--;
    if (!pg_survey_decides(&found, &winner)) {
        const player mover = mover_at(position.n);
        uint8_t order[PG_MAX_N];
        pg_survey_rank(&found, mover, order);
        winner = opponent_of(mover);
        for (unsigned i = position.n; i-- > 0 && winner != mover && s->steps_left > 0;) {
            if (continues_run(&position, order[i]))
                continue;
            pg_perm child = position;
            pg_position_delete(&child, order[i]);
            winner = winner_of(s, child);
        }
    }
    *slot = (memo_entry){position, (uint8_t)winner};
    return winner;
}

bool pg_gambit_search(const pg_batch *batch, const pg_perm *position, player *winner)
{
    const uint32_t share = (uint32_t)(UINT64_C(1) << position->n >> SUBSETS_PER_STEP_LOG2) /
                           (3 * pg_gambit_runs(position) > 2U * position->n ? WITHOUT_RUNS : 1);
    const uint32_t steps = share > FEWEST_STEPS ? share : FEWEST_STEPS;
    pattern_search s = {.slots = steps < MOST_SLOTS ? steps : MOST_SLOTS, .steps_left = steps};
    void *memo;
    if (pg_batch_reserve(batch, s.slots * sizeof(memo_entry), &memo, NULL) != PG_OK)
        return false;
    s.memo = memset(memo, 0, s.slots * sizeof(memo_entry));
    *winner = winner_of(&s, *position);
    return s.steps_left > 0;
}
