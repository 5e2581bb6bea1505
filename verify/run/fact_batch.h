/*
 * The plan puts one case in so many to the facts. Their related positions are asked in batches, so
 * that they fill a solver's vectors. A batch depends only on the chunk, and so can be made again.
 */
#ifndef PERMGAME_VERIFY_FACT_BATCH_H
#define PERMGAME_VERIFY_FACT_BATCH_H

#include "verify/run/generate.h"

/* The first of a chunk starts with `next` at 0. */
typedef struct fact_batch {
    size_t next;                          /* the position in the chunk from which to go on */
    size_t sampled;                       /* the cases that it serves */
    uint32_t positions[USUAL_CHUNK / 2];  /* of each of them, in the chunk */
    uint16_t starts[USUAL_CHUNK / 2 + 1]; /* of the positions related to each; then their number */
    pg_perm related[USUAL_CHUNK];
} fact_batch;

/* Makes the next batch for the plan's subject `who`. False if there is none. */
bool fact_batch_next(const plan *p, const chunk *c, const chunk_cases *made, size_t who,
                     fact_batch *batch);

#endif
