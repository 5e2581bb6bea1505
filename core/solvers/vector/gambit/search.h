/* A search of the game tree, for positions whose entries mostly come in runs. */
#ifndef PERMGAME_SOLVERS_VECTOR_GAMBIT_SEARCH_H
#define PERMGAME_SOLVERS_VECTOR_GAMBIT_SEARCH_H

#include "solvers/solver.h"
#include "solvers/vector/gambit/rule.h"
#include "solvers/vector/vector.h"

#define pg_gambit_search KERNEL(pg_gambit_search)

/* Sets *solved, and if that is true *winner. It gives up rather than take long. */
pg_status pg_gambit_search(const pg_batch *batch, const pg_perm *position, bool *solved,
                           player *winner, pg_error *error);

#endif
