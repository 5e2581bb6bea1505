/* gambit for one case at a time, on the kernel of simd. */
#ifndef PERMGAME_SOLVERS_VECTOR_GAMBIT_SINGLE_H
#define PERMGAME_SOLVERS_VECTOR_GAMBIT_SINGLE_H

#include "solvers/solver.h"
#include "solvers/vector/vector.h"

#define pg_gambit_single KERNEL(pg_gambit_single)
#define pg_gambit_whole KERNEL(pg_gambit_whole)

pg_status pg_gambit_single(const pg_batch *batch, const pg_perm *perm, pg_winner *winner,
                           pg_error *error);

/* The fall-back alone: solves the whole game, but for pairs of idle entries. */
pg_status pg_gambit_whole(const pg_batch *batch, const pg_perm *perm, pg_winner *winner,
                          pg_error *error);

#endif
