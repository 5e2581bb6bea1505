/* Ratios of times, and Student's t on their logarithms. */
#ifndef PERMGAME_BENCH_RESULTS_STATISTICS_H
#define PERMGAME_BENCH_RESULTS_STATISTICS_H

#include <stdbool.h>
#include <stddef.h>

#include <permgame/permgame.h>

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

/* The costs of two runs on the same cases. */
typedef struct cost_pair {
    double before;
    double after;
} cost_pair;

/* Starts as {0}. The caller frees `items`. */
typedef struct pair_list {
    cost_pair *items;
    size_t count;
} pair_list;

void pair_list_add(pair_list *list, cost_pair one);
cost_pair pair_list_means(const pair_list *list);

typedef struct ratio_request {
    const pair_list *costs;
    const pair_list *overhead; /* samples of a part of each cost that is to be left out; or NULL */
    bool shared_overhead;      /* the smaller of the two overheads is taken from both sides */
    double least_share; /* both sides keep just so much overhead that each has this share left */
} ratio_request;

typedef struct mean_ratio {
    cost_pair means; /* without the overhead */
    estimate log_ratio;
    bool keeps_overhead; /* some of it, for a side had less than its least share */
} mean_ratio;

/*
 * The ratio of the means, in which a few very slow runs count in full. Where a few samples make
 * most of the variance, that is known less well, and the estimate gets fewer degrees of freedom.
 */
mean_ratio estimate_ratio(const ratio_request *asked);

/* The t that is exceeded with probability `tail`, for 0 < tail < 0.5 and freedom >= 1. */
double t_quantile(double tail, double freedom);

/* Half the width of the estimate's 99% interval. NaN without enough samples. */
double estimate_margin(estimate known);

/* Sorts the values, of which there is at least one. */
double median(double *values, size_t count);

typedef enum ranked_kind {
    RANK_SOLUTIONS, /* in one family, at the largest size that two of them reach */
    RANK_FAMILIES,  /* of one solution, at the largest size that most of them reach */
} ranked_kind;

/* The size at which we rank, given how many were timed at each. It is 0 if none was. */
unsigned size_to_rank(const unsigned timed[PG_MAX_N + 1], ranked_kind kind);

#endif
