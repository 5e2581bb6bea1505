/* Google Benchmark's results, ours or anyone's, as samples by benchmark. */
#ifndef PERMGAME_BENCH_RESULTS_RESULTS_H
#define PERMGAME_BENCH_RESULTS_RESULTS_H

#include "document/charts.h"
#include "text/json.h"

/* Our results carry this in their context. */
#define RESULTS_FORMAT_KEY "permgame_format"
#define RESULTS_FORMAT "1"

/* And under this key, what the report must know of the user's solutions and plug-ins. */
#define RESULTS_SOLUTIONS "solutions"

/* By benchmark, the "cases" in a solution's files, and the "seconds" of a case in each round. */
#define RESULTS_ROUNDS "rounds"

/* Our label is "in:HASH out:HASH", of the cases and of their answers. */
#define LABEL_INPUT "in:"
#define LABEL_ANSWERS " out:"

typedef enum metric {
    METRIC_AUTO, /* a throughput if there is one, or the clock that the benchmark asked for */
    METRIC_CPU,
    METRIC_REAL,
    METRIC_ITEMS,
    METRIC_BYTES,
    METRIC_COUNT,
} metric;

/* Seconds an iteration, an item or a byte, so that more is always slower. NaN where missing. */
typedef struct sample {
    double seconds[METRIC_COUNT];
    double iterations;
} sample;

/* The repetitions of one benchmark. */
typedef struct series {
    const char *name;       /* a second benchmark of the same name is "NAME #2" */
    const char *later_name; /* the same, unless results_match_names() has found another */
    const char *label;
    const char *error;   /* NULL unless a repetition failed */
    const char *skipped; /* NULL unless one was skipped */
    bool threaded;
    metric clock;      /* METRIC_CPU or METRIC_REAL */
    metric rate_clock; /* the one that Google Benchmark divided by, to get a rate */
    metric preferred;  /* what METRIC_AUTO stands for */
    double memory;     /* bytes, or NaN */
    sample *samples;   /* the rows of type "iteration" */
    size_t count;
    sample aggregate; /* the mean or the median, for a file that has no samples */
} series;

typedef struct results {
    json_t *document;
    const json_t *context;
    series *series; /* in the order of the file */
    size_t count;
    json_t *places;  /* owns the names, and maps each to its index in `series` */
    json_t *renamed; /* maps the name of a solution to the one that later results give it */
    json_t *strings; /* owns the labels and messages of the series */
} results;

/* Each leaves *out to be freed, even after a failure. The first two touch no file. */
pg_status results_read(json_t *stored, results *out, pg_error *error);
pg_status results_load(const char *path, results *out, pg_error *error);

void results_free(results *all);

/* NULL if there is none. */
const series *results_find(const results *all, const char *name);

/*
 * Whether one is from before release 0.3.0 and the other is not. Until then `bench` gave a solver
 * small batches, and timed the clearing of its memory.
 */
bool results_were_timed_differently(const results *a, const results *b);

/* Whether `seconds` could be a measurement: finite and above zero. */
bool is_time(double seconds);

/* The geometric mean, or the aggregate. NaN if a repetition failed or has no time. */
double series_seconds(const series *one, metric wanted);

/* That time, on a bar from the fastest repetition to the slowest. */
chart_point series_point(const series *one);

#endif
