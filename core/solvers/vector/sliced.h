/* The kernel of sliced.c, for a solver that is built on it. */
#ifndef PERMGAME_SOLVERS_VECTOR_SLICED_H
#define PERMGAME_SOLVERS_VECTOR_SLICED_H

#include "solvers/vector/columns.h"

#define pg_sliced_scratch_size KERNEL(pg_sliced_scratch_size)
#define pg_sliced_wins_all KERNEL(pg_sliced_wins_all)

uint64_t pg_sliced_scratch_size(unsigned n);

/* Sets wins[c] to whether the mover wins every subset of `size` entries of case c. */
void pg_sliced_wins_all(const columns *cases, unsigned size, void *scratch, bool wins[VECTOR_BITS]);

#endif
