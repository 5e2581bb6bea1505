/* What a benchmark's name stands for, and how many cases it takes. */
#ifndef PERMGAME_BENCH_TIMING_SHAPE_H
#define PERMGAME_BENCH_TIMING_SHAPE_H

#include "results/name.h"
#include "subject/subject.h"

#define WORKLOAD_SEED 1
#define WORKLOAD_MAX_CASES (UINT64_C(1) << 20)

typedef struct workload_kind {
    task task;
    const subject *solver; /* NULL for the tasks that have none */
    const pg_family *family;
    unsigned n;
    unsigned threads;
} workload_kind;

typedef struct workload_shape {
    uint64_t seed;
    size_t batch; /* cases in a step */
    size_t steps; /* in a pass */
} workload_shape;

/*
 * Opens the solver that the name has, if any, for the caller to close. PG_BAD_INPUT if this build
 * has no such benchmark; *solver is NULL then.
 */
pg_status workload_find(const char *name, subject **solver, workload_kind *kind, pg_error *error);

/* Roughly the nanoseconds that a case takes in a large batch. */
double workload_case_cost(const workload_kind *kind);

/* Steps of about half a millisecond where that is possible, and passes of about `seconds`. */
workload_shape workload_shape_for(const workload_kind *kind, double seconds);

/*
 * The shape for `bench`: all the cases of a pass in one batch, as in `permgame solve`. A vector
 * solver leaves some lanes empty in each batch, so small batches would make it look slower.
 */
workload_shape workload_whole_pass(const workload_kind *kind);

#endif
