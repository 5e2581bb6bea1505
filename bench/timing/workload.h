/*
 * A benchmark that runs in the process that times it: a seeded input, gone through in steps. Google
 * Benchmark times whole passes over it, and the regression gate single steps.
 */
#ifndef PERMGAME_BENCH_TIMING_WORKLOAD_H
#define PERMGAME_BENCH_TIMING_WORKLOAD_H

#include "timing/shape.h"

/* Starts as {0}. */
typedef struct workload {
    workload_kind kind;
    workload_shape shape;
    size_t count; /* cases in a pass */
    size_t step;  /* the next one */
    pg_perm *cases;
    uint64_t input_hash;
    uint64_t answer_hash;
    bool wrong; /* the last failure was the fault of what is timed */

    session *session; /* for solving */
    run_result last;
    pg_winner *expected; /* the answers of the first pass */
    pg_winner *winners;  /* of the last step */

    pg_context *generator;
    text *files;       /* the parser's input, one a step */
    pg_perm *produced; /* by the last step of the parser or the generator */
} workload;

/* Draws the input and goes through it once. `activity` may be NULL. Close it in any case. */
pg_status workload_open(workload *work, const workload_kind *kind, const workload_shape *shape,
                        session_activity *activity, pg_error *error);

/* Keeps a solver that builds tables on demand at work until they have stopped growing. */
pg_status workload_warm_up(workload *work, pg_error *error);

/* Checks the first pass against another solver, if one can afford any of its cases. */
pg_status workload_cross_check(workload *work, bool *checked, pg_error *error);

/* Clears the solver's memory now, which the first step of a pass would otherwise have to do. */
pg_status workload_reset(workload *work, pg_error *error);

/* Runs that many steps, and fails if one gives other answers than in the first pass. */
pg_status workload_run(workload *work, uint64_t steps, pg_error *error);

/* The bytes of the solver's working memory and tables. */
uint64_t workload_memory(const workload *work);

void workload_close(workload *work);

#endif
