/* One benchmark in two builds: the driver's end of protocol.h. */
#ifndef PERMGAME_BENCH_COMPARE_WORKER_PAIR_H
#define PERMGAME_BENCH_COMPARE_WORKER_PAIR_H

#include "compare/paired.h"
#include "timing/shape.h"

typedef struct worker_pair {
    const char *programs[SIDES];
    workload_shape shape;
    unsigned threads; /* if not 0, it is timed by the wall clock */
    unsigned cpus;    /* that those threads may use */
    row *row;         /* names the benchmark, and takes the results */
    paired *samples;
} worker_pair;

/* Stores the worker's context. PG_BAD_INPUT if `program` is no worker that we can talk to. */
pg_status worker_greet(const char *program, json_t **context, pg_error *error);

/*
 * The first takes one sample, from a fresh pair of workers; the second counts instructions. What
 * goes wrong in a worker becomes the row's status, and is no failure here.
 */
pg_status worker_pair_sample(worker_pair *bench, pg_random *random, pg_error *error);
pg_status worker_pair_count(worker_pair *bench, pg_error *error);

/* Adds to `results` as profile/profile.h describes. */
void worker_pair_profile(worker_pair bench, json_t *results);

#endif
