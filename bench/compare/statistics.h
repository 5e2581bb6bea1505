/* Student's t on logarithms of time, where a difference is a ratio. */
#ifndef PERMGAME_BENCH_COMPARE_STATISTICS_H
#define PERMGAME_BENCH_COMPARE_STATISTICS_H

#include <stddef.h>

/* A running mean and variance. Starts as {0}. */
typedef struct moments {
    size_t count;
    double mean;
    double squares; /* of the distances from the mean */
} moments;

typedef struct estimate {
    double value;
    double standard_error; /* NaN without enough samples */
    double freedom;        /* degrees of it */
} estimate;

void moments_add(moments *sums, double value);

/* The mean of paired differences. */
estimate estimate_mean(const moments *differences);

/* Welch's estimate of after - before, from samples that are not paired. */
estimate estimate_difference(const moments *before, const moments *after);

/* The t that is exceeded with probability `tail`, for 0 < tail < 0.5 and freedom >= 1. */
double t_quantile(double tail, double freedom);

/* Sorts the values, of which there is at least one. */
double median(double *values, size_t count);

#endif
