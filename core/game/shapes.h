/* The ways to make a permutation of a certain look. families.c gives them their names. */
#ifndef PERMGAME_GAME_SHAPES_H
#define PERMGAME_GAME_SHAPES_H

#include <permgame/permgame.h>

#include "game/random.h"

/* Rearranges `perm`, which starts increasing and has n >= 2, and may end increasing too. */
typedef void pg_shape(pg_perm *perm, pg_random *random);

pg_shape pg_shape_uniform;
pg_shape pg_shape_nearly_sorted;
pg_shape pg_shape_nearly_reversed;
pg_shape pg_shape_long_runs;
pg_shape pg_shape_layered;
pg_shape pg_shape_two_increasing;
pg_shape pg_shape_two_decreasing;
pg_shape pg_shape_separable;
pg_shape pg_shape_padded;

/* The corner cases of the families, such as a single inversion. None is increasing for n >= 2. */
#define PG_EXTREME_COUNT 14
pg_perm pg_extreme(unsigned n, unsigned which);

#endif
