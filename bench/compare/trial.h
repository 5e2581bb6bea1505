/* One benchmark in two builds: the driver's end of protocol.h. */
#ifndef PERMGAME_BENCH_COMPARE_TRIAL_H
#define PERMGAME_BENCH_COMPARE_TRIAL_H

#include "compare/paired.h"
#include "suite/workload.h"

typedef struct trial {
    const char *programs[SIDES];
    workload_shape shape;
    row *row; /* names the benchmark, and takes the results */
    paired samples;
} trial;

/* Stores the worker's context. PG_BAD_INPUT if `program` is no worker that we can talk to. */
pg_status worker_greet(const char *program, json_t **context, pg_error *error);

/*
 * The first takes one sample, from a fresh pair of workers; the second counts instructions. What
 * goes wrong in a worker becomes the row's status, and is no failure here.
 */
pg_status trial_sample(trial *bench, pg_random *random, pg_error *error);
pg_status trial_count(trial *bench, pg_error *error);

#endif
