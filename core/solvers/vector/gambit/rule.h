/* The two players, and the arithmetic of the rule that gambit.c proves. */
#ifndef PERMGAME_SOLVERS_VECTOR_GAMBIT_RULE_H
#define PERMGAME_SOLVERS_VECTOR_GAMBIT_RULE_H

#include <permgame/permgame.h>

/* Named for the sizes at which they move. Unlike Alice and Bob, they keep their names in play. */
typedef enum player {
    EVEN,
    ODD,
} player;

/* A test of the rule: `who` spends the first `deleted` turns on entries chosen beforehand. */
typedef struct gambit {
    player who;
    unsigned deleted;
} gambit;

static inline player mover_at(unsigned n)
{
    return n % 2 ? ODD : EVEN;
}

static inline player opponent_of(player who)
{
    return who == ODD ? EVEN : ODD;
}

static inline pg_winner as_winner(player who, unsigned n)
{
    return who == mover_at(n) ? PG_ALICE : PG_BOB;
}

/* The entries that are left at the player's next turn after the gambit: s in the rule. */
static inline unsigned size_after(gambit test, unsigned n)
{
    return n - 2 * test.deleted - (test.who != mover_at(n));
}

/* The most entries worth deleting. Beyond it, tests of uniform input hardly ever succeed. */
static inline unsigned most_deleted(player who, unsigned n)
{
    return n < 6 ? 0 : who == ODD ? (n - 1) * 3 / 10 + (n > 32) : (n - 3) * 2 / 5;
}

/* The winner of a position that lacks triples, quads or both. */
static inline player winner_by_patterns(unsigned n, bool has_inversion, bool has_triple,
                                        bool has_quad)
{
    if (has_triple || has_quad)
        return has_quad ? ODD : EVEN;
    return has_inversion ? mover_at(n) : opponent_of(mover_at(n));
}

#endif
