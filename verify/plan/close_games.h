/*
 * Positions that are only just won.
 *
 * In a uniform position the winner has many good moves, so a solution can misjudge hundreds of the
 * positions below it and still name the right winner. These leave it no such room.
 */
#ifndef PERMGAME_VERIFY_CLOSE_GAMES_H
#define PERMGAME_VERIFY_CLOSE_GAMES_H

#include <permgame/permgame.h>

#include "game/random.h"

/* After a failure the functions here still give legal positions, so `status` is checked once. */
typedef struct case_source {
    pg_context *context;
    pg_random random;
    pg_status status;
    pg_error *error;
} case_source;

/* From 0 to bound - 1. */
unsigned source_below(case_source *source, unsigned bound);

/* A member of the family, or of any family for NULL. */
pg_perm source_draw(case_source *source, const char *family, unsigned n);

pg_winner source_winner(case_source *source, const pg_perm *position);

/* Adds or takes away one inversion. The result may be increasing. Needs n >= 2. */
pg_perm change_one_inversion(case_source *source, pg_perm position);

/*
 * Two positions near `start` that differ in one inversion and have different winners; pair[w] is
 * the one that w wins. Where a short search finds none, both are `start`.
 */
void close_pair(case_source *source, pg_perm start, pg_perm pair[2]);

/* A position that its winner can win in only one way, or nearly, for several moves on end. */
pg_perm narrow_win(case_source *source, unsigned n);

#endif
