#include "verify/cause/variant.h"

#include <string.h>

enum {
    UNKNOWN,
    WON,
    LOST
};

/* A position is the set of the places of `start` that are left. */
typedef struct game {
    const variant *rules;
    const pg_perm *start;
    uint8_t memo[1U << VARIANT_MAX_N];
} game;

bool increases(const row_left *row, unsigned first, unsigned end)
{
    for (unsigned i = first; i + 1 < end; i++)
        if (row->at[i] > row->at[i + 1])
            return false;
    return true;
}

static row_left row_of(const game *g, unsigned left, unsigned places[VARIANT_MAX_N])
{
    row_left row = {g->start};
    for (unsigned place = 0; place < g->start->n; place++) {
        if (left >> place & 1) {
            places[row.n] = 1U << place;
            row.at[row.n++] = g->start->entries[place];
        }
    }
    return row;
}

static bool can_win_at_once(const game *g, unsigned left)
{
    unsigned places[VARIANT_MAX_N] = {0};
    for (unsigned rest = left; rest != 0; rest &= rest - 1) {
        const row_left after = row_of(g, left ^ (rest & -rest), places);
        if (increases(&after, 0, after.n))
            return true;
    }
    return false;
}

static bool mover_wins(game *g, unsigned left);

static bool has_winning_move(game *g, unsigned left, const row_left *row, const unsigned *places)
{
    const variant *rules = g->rules;
    const bool helps = rules->helps[(g->start->n - row->n) % 2];
    for (unsigned k = 0; k < row->n; k++) {
        const unsigned i = rules->choice == LAST_OF_KIND ? row->n - 1 - k : k;
        if (rules->choice != ANY_ENTRY && rules->kind(row, i) == (rules->choice == NONE_OF_KIND))
            continue;
        const bool wins = !mover_wins(g, left ^ places[i]);
        if (wins != helps || rules->choice == FIRST_OF_KIND || rules->choice == LAST_OF_KIND)
            return wins;
    }
    return helps;
}

static bool decide(game *g, unsigned left)
{
    const variant *rules = g->rules;
    unsigned places[VARIANT_MAX_N] = {0};
    const row_left row = row_of(g, left, places);
    const unsigned moves = g->start->n - row.n;
    if ((moves > 0 || !rules->start_never_ends) &&
        (rules->ends && row.n > 0 ? rules->ends(&row) : increases(&row, 0, row.n)))
        return rules->ender_loses;
    if (rules->wins_at_once && can_win_at_once(g, left))
        return true;
    if (rules->parity)
        return rules->parity(&row) % 2 != rules->parity_is_even;
    if (rules->horizon > 0 && moves == rules->horizon)
        return false;
    return has_winning_move(g, left, &row, places);
}

static bool mover_wins(game *g, unsigned left)
{
    if (g->memo[left] == UNKNOWN)
        g->memo[left] = decide(g, left) ? WON : LOST;
    return g->memo[left] == WON;
}

pg_winner variant_winner(const variant *rules, const pg_perm *position)
{
    game g;
    g.rules = rules;
    g.start = position;
    const unsigned positions = 1U << position->n;
    memset(g.memo, UNKNOWN, positions);
    return mover_wins(&g, positions - 1) != rules->exchanged ? PG_ALICE : PG_BOB;
}
