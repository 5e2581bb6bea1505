/* Samples that were taken side by side, so that the machine's drift cancels in their ratio. */
#ifndef PERMGAME_BENCH_COMPARE_PAIRED_H
#define PERMGAME_BENCH_COMPARE_PAIRED_H

#include <math.h>

#include "compare/comparison.h"
#include "game/random.h"

#define BLOCK_TURNS 4

/* Starts as {0}. */
typedef struct paired {
    moments old_logs;
    moments log_ratios;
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

/* Adds a sample, and brings the row up to date. */
static inline void paired_add(paired *samples, double old_seconds, double log_ratio, row *one)
{
    moments_add(&samples->old_logs, log(old_seconds));
    moments_add(&samples->log_ratios, log_ratio);
    one->samples = samples->log_ratios.count;
    one->log_ratio = estimate_mean(&samples->log_ratios);
    one->values[OLD] = exp(samples->old_logs.mean);
    one->values[NEW] = exp(samples->old_logs.mean + samples->log_ratios.mean);
}

#endif
