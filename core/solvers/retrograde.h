/*
 * Retrograde analysis: the winner of every permutation of a size, from those of the size below.
 * The solver `table` looks its cases up in the result, and `permgame census` counts it.
 *
 * A table has one bit for each rank, set where the player to move loses. The 120 ranks that share
 * all but their last five entries are a block, padded to 16 bytes.
 */
#ifndef PERMGAME_SOLVERS_RETROGRADE_H
#define PERMGAME_SOLVERS_RETROGRADE_H

#include "pool/pool.h"

#define PG_BLOCK_RANKS 120

/* A tail is the ranks that share all but their last six entries: six blocks. */
#define PG_TAIL_N 6

/* A slice, the unit of work, is the ranks that share all but their last nine entries. */
#define PG_SLICE_N 9
#define PG_SLICE_BLOCKS (9 * 8 * 7 * 6)

typedef uint64_t pg_block __attribute__((vector_size(16)));

/* How the last five entries of a block spread a child's bits; see retrograde.c. */
typedef struct pg_spreads {
    pg_block by_byte[5][3][256];
} pg_spreads;

/* The step from one size to the next. */
typedef struct pg_retrograde {
    const pg_spreads *spreads;
    unsigned n;
    const pg_block *below; /* the whole table of size n - 1; unused for n = 1 */
} pg_retrograde;

void pg_spreads_prepare(pg_spreads *spreads);

uint64_t pg_table_bytes(unsigned n);
uint64_t pg_slice_count(unsigned n);

/* Writes slice `index` of the table: PG_SLICE_BLOCKS blocks, or all of a smaller table. */
void pg_slice_solve(const pg_retrograde *step, uint64_t index, pg_block *slice);

/*
 * Writes tail `index` of the table of size n >= step->n > PG_TAIL_N, from the table below `step`,
 * without the tables between. Each size between multiplies the cost by about n.
 */
void pg_tail_solve(const pg_retrograde *step, unsigned n, uint64_t index, pg_block *tail);

/* For a table, a slice or a tail. */
static inline bool pg_table_loses(const pg_block *blocks, uint64_t rank)
{
    const unsigned bit = (unsigned)(rank % PG_BLOCK_RANKS);
    return blocks[rank / PG_BLOCK_RANKS][bit / 64] >> bit % 64 & 1;
}

#endif
