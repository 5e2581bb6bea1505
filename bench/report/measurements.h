/* The times in stored results, and which differences between them are beyond the noise. */
#ifndef PERMGAME_BENCH_REPORT_MEASUREMENTS_H
#define PERMGAME_BENCH_REPORT_MEASUREMENTS_H

#include "results/name.h"
#include "results/results.h"

#define OVERVIEW_MAX_NAMES 32

typedef struct name_set {
    char names[OVERVIEW_MAX_NAMES][NAME_PART_SIZE];
    size_t count;
} name_set;

/* What the benchmarks named solve/... cover. */
typedef struct overview {
    const results *all;
    name_set solvers; /* the user's solutions among them */
    name_set families;
    uint64_t sizes[OVERVIEW_MAX_NAMES]; /* of each family, a bit for each n */
    size_t main_family;                 /* the first that has the most sizes */
    json_t *solutions;                  /* as the results list them, timed or not */
} overview;

void overview_read(const results *all, overview *out);
void overview_free(overview *timed);

/* The largest size with the most families. For a user's solution, only its own times count. */
unsigned overview_common_size(const overview *timed, const char *solver);

/* What the results have on one solver, family and size. */
typedef struct measurement {
    const char *label;    /* for the caller to set: what a ranking calls it */
    double mean_seconds;  /* however noisy; NaN if it was not timed */
    double seconds;       /* mean_seconds if that stands out from the start-up's noise; else NaN */
    bool has_short_files; /* it was too slow for the judge's number of cases */
    const series *repetitions; /* or NULL */
    const json_t *rounds;      /* an array of seconds, or NULL */
} measurement;

/* Of the benchmark whose name is `prefix` and then `rest`. */
measurement measurement_named(const results *all, const char *prefix, const char *rest);
measurement measurement_of(const results *all, const char *solver, const char *family, unsigned n);

/* Whether it was timed, even if to no more than an upper bound. */
bool measurement_exists(const measurement *one);

/* The time, or "< TIME" if only an upper bound is known, or else "-". */
pg_label measurement_format(const measurement *one);

/* How far the faster of two measurements is ahead. What is not known is NaN. */
typedef struct time_ratio {
    bool is_clear; /* it is beyond the noise */
    double ratio;
    double low, high; /* its 99% interval */
    bool timed_once;  /* too few timings to know the noise */
} time_ratio;

time_ratio time_ratio_of(const measurement *fast, const measurement *slow);

/* As "1.12", "2.4" or "2,700". */
pg_label format_time_ratio(double ratio);

/* The two first of several measurements. Starts as {0}. */
typedef struct ranking {
    const measurement *first;
    const measurement *second; /* the next that is tied with it, if there is one */
    time_ratio between;
    text tied; /* a list: the labels of the first and of all that it is not clearly apart from */
    bool timed_once; /* so was one of them, and the order means nothing */
} ranking;

static inline void ranking_free(ranking *ranked)
{
    text_free(&ranked->tied);
}

/* The fastest is first, or else the slowest. There are at least two measurements; it sorts them. */
void measurements_rank(measurement *measurements, size_t count, bool slowest_first, ranking *out);

#endif
