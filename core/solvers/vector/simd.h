/* The kernel of simd.c, for a solver that is built on it. */
#ifndef PERMGAME_SOLVERS_VECTOR_SIMD_H
#define PERMGAME_SOLVERS_VECTOR_SIMD_H

#include "solvers/solver.h"
#include "solvers/vector/vector.h"

#define pg_simd_wins_all KERNEL(pg_simd_wins_all)

/* The entries of a block. Smaller games cost little less, as the set-up weighs more. */
#define SIMD_BLOCK_N (VECTOR_LOG2 + 7)

/* The state that a batch needs to be passed to pg_simd_wins_all(). */
#define SIMD_STATE_SIZE (144 * sizeof(vec) + 2400)

/* All that the game sees of a position. The entries may come in any order. */
typedef struct inversions {
    unsigned n;
    uint64_t earlier[PG_MAX_N]; /* for each entry, those before it here that it inverts with */
} inversions;

typedef struct simd_outcome {
    uint64_t lost;    /* a subset that the mover loses, as a mask; 0 if there is none */
    uint64_t subsets; /* roughly how many were solved on the way */
} simd_outcome;

/*
 * Whether the mover wins every subset of `size` >= 1 entries. It stops at the first loss, and tries
 * the subsets with few of the last entries first. It reserves its own scratch memory.
 */
pg_status pg_simd_wins_all(const pg_batch *batch, const inversions *graph, unsigned size,
                           simd_outcome *outcome, pg_error *error);

#endif
