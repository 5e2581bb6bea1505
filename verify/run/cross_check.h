/* One thread's part in `verify`: make a chunk's cases, run each solver on its share, and compare.
 */
#ifndef PERMGAME_VERIFY_CROSS_CHECK_H
#define PERMGAME_VERIFY_CROSS_CHECK_H

#include "verify/plan/plan.h"
#include "verify/run/scheduler.h"

typedef struct cross_check cross_check;

/* Those of one process should have the same sibling in their options. Close it after a failure too.
 */
pg_status cross_check_open(const plan *p, const session_options *options, cross_check **opened,
                           pg_error *error);

void cross_check_close(cross_check *x);
DEFINE_CLEANUP(cross_check_close, cross_check)

/* A chunk_work, for a cross_check. */
void cross_check_chunk(void *user, chunk_result *result);

/* Runs one chunk with each run in a process of its own, where a crash or a hang is a failure. */
void cross_check_isolated(const plan *p, uint64_t number, chunk_result *result);

/* ---- For making a chunk's runs again --------------------------------------------------------- */

/* As plan_cases() gives them. */
typedef struct chunk_cases {
    pg_perm cases[MAX_CHUNK];
    uint64_t turns[MAX_CHUNK];
} chunk_cases;

/* Makes a chunk's cases in a child process, because the family "balanced" needs a solver; if the
 * usual solver crashes or hangs there, again with the baseline. */
pg_status generate_isolated(const plan *p, const chunk *c, chunk_cases *made, pg_error *error);

/*
 * The plan puts one case in so many to the facts. Their related positions are asked in batches, so
 * that they fill a solver's vectors. A batch depends only on the chunk, and so can be made again.
 */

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
