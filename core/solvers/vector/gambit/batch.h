/* gambit for many cases at once, on the kernel of sliced. */
#ifndef PERMGAME_SOLVERS_VECTOR_GAMBIT_BATCH_H
#define PERMGAME_SOLVERS_VECTOR_GAMBIT_BATCH_H

#include "solvers/solver.h"
#include "solvers/vector/columns.h"

#define pg_gambit_batch KERNEL(pg_gambit_batch)

/* For n up to COLUMNS_MAX_N, and up to PG_LANES_BATCH cases. */
pg_status pg_gambit_batch(const pg_batch *batch, pg_error *error);

#endif
