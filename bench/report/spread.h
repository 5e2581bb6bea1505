/* A benchmark's time, and how far its repetitions lie apart. */
#ifndef PERMGAME_BENCH_REPORT_SPREAD_H
#define PERMGAME_BENCH_REPORT_SPREAD_H

#include <math.h>

#include "results/results.h"

/* In seconds. */
typedef struct spread {
    double mean; /* geometric */
    double fastest;
    double slowest;
} spread;

static inline bool spread_is_drawable(const spread *time)
{
    return time->fastest > 1e-18 && time->fastest <= time->mean && time->mean <= time->slowest &&
           time->slowest < 1e18;
}

/* False if there is no benchmark, or it has no time that could be drawn. */
static inline bool spread_of(const series *one, spread *found)
{
    if (!one)
        return false;
    const double mean = series_seconds(one, one->clock);
    *found = (spread){mean, mean, mean};
    for (size_t i = 0; i < one->count; i++) {
        found->fastest = fmin(found->fastest, one->samples[i].seconds[one->clock]);
        found->slowest = fmax(found->slowest, one->samples[i].seconds[one->clock]);
    }
    return spread_is_drawable(found);
}

#endif
