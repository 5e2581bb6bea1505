/* A right plug-in, unless AFTER_EACH_CASE makes it otherwise. */
#include <stdlib.h>

#include <permgame/permgame.h>

#ifndef AFTER_EACH_CASE
#define AFTER_EACH_CASE
#endif

#define MAX_N 16

static pg_winner winner_of(const pg_perm *position, bool *mover_wins)
{
    const unsigned all = (1U << position->n) - 1;
    for (unsigned left = 1; left <= all; left++) {
        bool increasing = true, wins = false;
        for (unsigned rest = left, last = 0; rest && (increasing || !wins); rest &= rest - 1) {
            const unsigned entry = position->entries[__builtin_ctz(rest)];
            increasing &= entry > last;
            last = entry;
            wins |= !mover_wins[left ^ (rest & -rest)];
        }
        mover_wins[left] = wins && !increasing;
    }
    return mover_wins[all] ? PG_ALICE : PG_BOB;
}

static void solve(void *state, const pg_perm *cases, size_t count, pg_winner *winners)
{
    for (size_t i = 0; i < count; i++) {
        winners[i] = winner_of(&cases[i], state);
        AFTER_EACH_CASE;
    }
}

const pg_plugin permgame_plugin = {PG_PLUGIN_VERSION, "sample", MAX_N, 1 << MAX_N, solve};
