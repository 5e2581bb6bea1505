/*
 * Google Benchmark from C, for versions 1.7 to 1.9. Knows nothing of the rest of this project.
 *
 * The first failure ends the run. Google Benchmark's own way to report one, SkipWithError(),
 * leaves the exit status 0 and can crash a run with repetitions.
 */
#ifndef PERMGAME_BENCH_SHIM_H
#define PERMGAME_BENCH_SHIM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum shim_clock {
    SHIM_CPU_TIME,    /* of the calling thread */
    SHIM_REAL_TIME,   /* adds /real_time to the name */
    SHIM_MANUAL_TIME, /* what prepare() reports; adds /manual_time to the name */
} shim_clock;

/* What a benchmark's two functions tell the shim. */
typedef struct shim_state {
    uint64_t items;    /* in one call of run(). Each is an iteration, so times are per item. */
    uint64_t calls;    /* of run(), that are timed together */
    const char *label; /* or NULL */
    uint64_t memory;   /* bytes, reported as the counter "memory" */
    double seconds;    /* of all the items, under SHIM_MANUAL_TIME */
} shim_state;

/* Returns false on failure. The compiler cannot see through it, so no work is optimised away. */
typedef bool shim_function(void *user, shim_state *state);

typedef struct shim_benchmark {
    const char *name;
    shim_clock clock;
    shim_function *prepare; /* not timed; called before every call of run() */
    shim_function *run;     /* NULL under SHIM_MANUAL_TIME */
    void *user;
} shim_benchmark;

typedef struct shim_fact {
    const char *key;
    const char *value;
} shim_fact;

typedef struct shim_plan {
    const char *const *flags; /* --benchmark_..., NULL-terminated; the last of a name counts */
    const shim_benchmark *benchmarks;
    size_t benchmark_count;
    const shim_fact *context;
    size_t context_count;
    void (*print)(const char *line); /* takes what Google Benchmark would print on stdout */
    bool quiet;                      /* it is to print no results there */
} shim_plan;

typedef enum shim_outcome {
    SHIM_DONE,
    SHIM_BAD_FLAG, /* Google Benchmark has said which, on stderr */
    SHIM_NO_MATCH, /* the filter left nothing to run */
    SHIM_FAILED,   /* a benchmark returned false */
    SHIM_NO_MEMORY,
} shim_outcome;

/* Once in a process, for Google Benchmark's state is global. */
shim_outcome shim_run(const shim_plan *plan);

#ifdef __cplusplus
}
#endif

#endif
