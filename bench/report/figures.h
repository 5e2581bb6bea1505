/* The times in stored results, and which differences between them are beyond the noise. */
#ifndef PERMGAME_BENCH_REPORT_FIGURES_H
#define PERMGAME_BENCH_REPORT_FIGURES_H

#include "results/name.h"
#include "results/results.h"

#define OUTLINE_MAX_NAMES 32

typedef struct name_set {
    char names[OUTLINE_MAX_NAMES][NAME_PART_SIZE];
    size_t count;
} name_set;

/* What the benchmarks named solve/... cover. */
typedef struct outline {
    const results *all;
    name_set solvers; /* the user's solutions among them */
    name_set families;
    uint64_t sizes[OUTLINE_MAX_NAMES]; /* of each family, a bit for each n */
    size_t main_family;                /* the first that has the most sizes */
    json_t *solutions;                 /* as the results list them, timed or not */
} outline;

void outline_read(const results *all, outline *out);
void outline_free(outline *timed);

/* The largest size with the most families. For a user's solution, only its own times count. */
unsigned outline_common_size(const outline *timed, const char *solver);

/* What the results have on one solver, family and size. */
typedef struct figure {
    const char *label;    /* for the caller to set: what a ranking calls it */
    double seconds;       /* NaN if it was not timed, or is lost in the noise of the start-up */
    double rough_seconds; /* the same, but the mean of its rounds in the second case */
    bool has_short_files; /* it was too slow for the judge's number of cases */
    const series *repetitions; /* or NULL */
    const json_t *rounds;      /* an array of seconds, or NULL */
} figure;

/* Of the benchmark whose name is `prefix` and then `rest`. */
figure figure_named(const results *all, const char *prefix, const char *rest);
figure figure_of(const results *all, const char *solver, const char *family, unsigned n);

/* Whether it was timed, even if to no more than an upper bound. */
bool figure_exists(const figure *one);

/* The time, or "< TIME" if only an upper bound is known, or else "-". */
pg_label figure_format(const figure *one);

/* How far the faster of two figures is ahead. What is not known is NaN. */
typedef struct lead {
    bool is_clear; /* it is beyond the noise */
    double ratio;
    double low, high; /* its 99% interval */
} lead;

lead lead_of(const figure *fast, const figure *slow);

/* As "1.12", "2.4" or "2,700". */
pg_label lead_format_ratio(double ratio);

/* The two first of several figures. Starts as {0}, and the caller frees `tied`. */
typedef struct ranking {
    const figure *first;
    const figure *second; /* the next that is tied with it, if there is one */
    lead between;
    text tied; /* a list: the labels of the first and of all that it is not clearly apart from */
} ranking;

/* The fastest is first, or else the slowest. There are at least two figures; it sorts them. */
void figures_rank(figure *figures, size_t count, bool slowest_first, ranking *out);

#endif
