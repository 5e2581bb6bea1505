/* Samples that are taken side by side, so that the machine's drift cancels in their ratio. */
#ifndef PERMGAME_BENCH_COMPARE_PAIRED_H
#define PERMGAME_BENCH_COMPARE_PAIRED_H

#include "compare/comparison.h"
#include "game/random.h"

#define BLOCK_TURNS 4
#define SIDE_TURNS 2 /* of those, for each side */

/* The samples of one row. Starts as {0}. */
typedef struct paired {
    moments old_logs;
    moments log_ratios;
    moments memory_logs[SIDES];
    size_t discarded; /* samples for which the machine was too busy */
    bool confirming;  /* these are the second run of a row that regressed in the first */
} paired;

/* Whose turn it is in a block that `first` opens: ABBA, so that a steady drift hits both alike. */
static inline int block_side(int first, int turn)
{
    return turn == 0 || turn == BLOCK_TURNS - 1 ? first : NEW - first;
}

static inline int random_side(pg_random *random)
{
    return (int)pg_random_below(random, SIDES);
}

/* Each adds a sample, and brings the row up to date. Zero bytes are no sample. */
void paired_add(paired *samples, double old_seconds, double log_ratio, row *one);
void paired_add_memory(paired *samples, int side, uint64_t bytes, row *one);

typedef struct sampler {
    pg_status (*run)(void *user, pg_error *error); /* samples every row that is ROW_MEASURED */
    void *user;
    paired *samples; /* one for each row */
    bool extends;    /* noisy rows get a second run, on top of the samples that they have */
    bool confirms;   /* a regression counts only if it shows again in fresh samples */
} sampler;

/* Samples the rows and judges them. */
pg_status paired_measure(const sampler *source, comparison *result, pg_error *error);

#endif
