/* A search of the game tree, for positions whose entries mostly come in runs. */
#ifndef PERMGAME_SOLVERS_VECTOR_GAMBIT_SEARCH_H
#define PERMGAME_SOLVERS_VECTOR_GAMBIT_SEARCH_H

#include "solvers/solver.h"
#include "solvers/vector/gambit/rule.h"
#include "solvers/vector/vector.h"

#define pg_gambit_runs KERNEL(pg_gambit_runs)
#define pg_gambit_search KERNEL(pg_gambit_search)

/* The number of its runs, which is that of its different moves. */
unsigned pg_gambit_runs(const pg_perm *position);

/* Returns whether it found *winner. It gives up rather than take long, or if memory is short. */
bool pg_gambit_search(const pg_batch *batch, const pg_perm *position, player *winner);

#endif
