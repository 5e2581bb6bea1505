/* The inside of a context, shared by context.c (its memory) and dispatch.c (its batches). */
#ifndef PERMGAME_SOLVERS_CONTEXT_H
#define PERMGAME_SOLVERS_CONTEXT_H

#include "solvers/siblings.h"
#include "solvers/solver.h"

/* What one kernel remembers. */
typedef struct pg_state {
    struct pg_state *next;
    const pg_kernel *kernel;
    void *memory;
    bool used;
} pg_state;

struct pg_context {
    pg_options options;
    pg_width width;
    pg_siblings *siblings;
    pg_state *states;

    void *scratch;
    uint64_t scratch_size;
    uint64_t scratch_used; /* since the last reset */
    uint64_t scratch_last; /* its size, even after it has been freed */
    uint64_t claimed;      /* from the siblings, for the batch that is running */

    struct pg_sorter *sorter; /* for batches of mixed sizes; one allocation */

    /* With more than one thread, and made only when a batch is worth them. */
    pg_pool *pool;
    pg_context **helpers; /* by worker; worker 0 is this context itself */
};

/* Starts the pool and the helpers, unless they are running. */
pg_status pg_context_start_threads(pg_context *context, pg_error *error);

/* pg_context_admit() for a given solver, and so many cases at once. */
pg_status pg_context_fits(const pg_context *context, const pg_solver *solver, unsigned n,
                          size_t count, pg_error *error);

/* Gives a batch, of which the cases and the pool are filled in, its memory, and solves it. */
pg_status pg_context_run(pg_context *context, const pg_solver *solver, pg_batch *batch,
                         pg_error *error);

#endif
