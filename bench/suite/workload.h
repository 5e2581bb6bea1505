/*
 * The work behind a benchmark's name: a seeded input, gone through in steps. Google Benchmark
 * times whole passes over it, and the regression gate single steps.
 */
#ifndef PERMGAME_BENCH_SUITE_WORKLOAD_H
#define PERMGAME_BENCH_SUITE_WORKLOAD_H

#include "results/name.h"
#include "text/text.h"

#define WORKLOAD_SEED 1
#define WORKLOAD_MAX_CASES (UINT64_C(1) << 20)

typedef struct workload_shape {
    uint64_t seed;
    size_t batch; /* cases in a step */
    size_t steps; /* in a pass */
} workload_shape;

/* What a name stands for in this build. */
typedef struct workload_kind {
    task task;
    const pg_solver *solver; /* NULL: the fastest */
    const pg_family *family;
    unsigned n;
    unsigned threads;
} workload_kind;

/* Starts as {0}. */
typedef struct workload {
    workload_kind kind;
    workload_shape shape;
    size_t count; /* cases in a pass */
    size_t step;  /* the next one */
    pg_context *context;
    pg_perm *cases;
    pg_winner *expected; /* the answers of the first pass */
    pg_winner *winners;  /* of the last step */
    pg_perm *produced;   /* by the last step of the parser or the generator */
    text *files;         /* the parser's input, one a step */
    uint64_t input_hash;
    uint64_t answer_hash;
    bool wrong; /* the last failure was a wrong answer */
} workload;

/* PG_BAD_INPUT if this build has no such benchmark. */
pg_status workload_find(const char *name, workload_kind *kind, pg_error *error);

/* Roughly the nanoseconds that a case takes, the same on every machine. */
double workload_case_cost(const workload_kind *kind);

/* Steps of about half a millisecond where that is possible, and passes of about `seconds`. */
workload_shape workload_shape_for(const workload_kind *kind, double seconds);

/* Draws the input and goes through it once. Close it even after a failure. */
pg_status workload_open(workload *work, const workload_kind *kind, const workload_shape *shape,
                        pg_error *error);

/* Keeps a solver that builds tables on demand at work until they have stopped growing. */
pg_status workload_warm_up(workload *work, pg_error *error);

/* Checks the first pass against another solver, as far as is affordable. */
pg_status workload_cross_check(workload *work, pg_error *error);

/* Runs that many steps, and fails if one gives other answers than in the first pass. */
pg_status workload_run(workload *work, uint64_t steps, pg_error *error);

void workload_close(workload *work);

/* Fills `cases` with draws from `first` on. */
pg_status draw_cases(pg_draw first, pg_perm *cases, size_t count, pg_error *error);

/* The index of the first answer that differs, or `count`. */
size_t first_difference(const pg_winner *a, const pg_winner *b, size_t count);

/* Fails with "A says Alice for 2 1 3, B says Bob". */
pg_status fail_as_disagreement(const char *a, pg_winner says, const pg_perm *position,
                               const char *b, pg_error *error);

#endif
