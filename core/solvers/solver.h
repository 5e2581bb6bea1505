/*
 * What a solver is. To add one, write a file here that defines a pg_kernel, and give it a row in
 * registry.c. Solvers share no game logic, or their agreement would prove nothing; the row of one
 * that is built on others names them.
 */
#ifndef PERMGAME_SOLVERS_SOLVER_H
#define PERMGAME_SOLVERS_SOLVER_H

#include "pool/pool.h"
#include "system/capacity.h"
#include "system/cpu.h"
#include "system/error.h"

/* The most cases that a solver with lanes is given at once. */
#define PG_LANES_BATCH PG_CAPACITY(16384, 1024)

/* Valid cases of one size, and what a kernel may use to answer them. */
typedef struct pg_batch {
    unsigned n;
    const pg_perm *cases;
    size_t count;
    pg_winner *winners;

    void *scratch; /* holds anything; aligned for any vector */
    void *state;   /* zeros at first and after a reset; otherwise as the last batch left it */
    pg_pool *pool; /* NULL unless the solver's row says that it splits a case */
    const pg_options *options;
    struct pg_siblings *siblings;
    pg_context *context;
} pg_batch;

/*
 * Scratch memory, for a kernel that learns only as it goes how much it needs. It replaces any that
 * the batch had before. PG_NO_MEMORY, naming the amount, if the process may not have so much.
 */
pg_status pg_batch_reserve(const pg_batch *batch, uint64_t size, void **scratch, pg_error *error);

typedef struct pg_kernel {
    pg_status (*solve)(const pg_batch *batch, pg_error *error);
    uint64_t (*scratch_size)(unsigned n); /* NULL for none, or for pg_batch_reserve() */
    size_t state_size;
    bool (*prefers_narrower)(unsigned n, size_t count); /* the next width down is faster; or NULL */
} pg_kernel;

/* A case of size n takes about fixed + scale * growth^n nanoseconds. */
typedef struct pg_cost {
    double fixed;
    double scale;
    double growth;
} pg_cost;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the order of the columns */
struct pg_solver {
    const char *name;
    const char *method;
    unsigned max_n;
    pg_cost cost;
    const pg_kernel *kernels[PG_WIDTH_COUNT]; /* by width, or only the first */
    unsigned lanes;          /* if not 0, fewer cases of a size cost as much as this many */
    bool splits_case;        /* it can put several threads to work on one case */
    bool warms_up;           /* its cost leaves out building tables, so it runs only by name */
    const char *built_on[2]; /* the solvers whose game logic it shares, by name */

    /* A solver with lanes may also take cases one by one: when they are few, or too large. */
    unsigned lanes_max_n; /* 0 unless it does */
    pg_cost single_cost;
};

/* Its lanes at that size, or 0. */
static inline unsigned pg_solver_lanes(const pg_solver *solver, unsigned n)
{
    return solver->lanes_max_n && n > solver->lanes_max_n ? 0 : solver->lanes;
}

/*
 * Whether the two share no game logic, so that one can confirm the other. NULL is the automatic
 * choice, which shares with every solver that it uses from n = 8 up.
 */
bool pg_solvers_independent(const pg_solver *a, const pg_solver *b);

/* The kernel for that width. */
static inline const pg_kernel *pg_solver_kernel(const pg_solver *solver, pg_width width)
{
    return solver->kernels[width] ? solver->kernels[width] : solver->kernels[0];
}

/* The kernel that a batch runs on: of that width, unless a narrower one is faster. */
static inline const pg_kernel *pg_solver_kernel_for(const pg_solver *solver, pg_width width,
                                                    unsigned n, size_t count)
{
    const pg_kernel *kernel = pg_solver_kernel(solver, width);
    const bool narrower = kernel->prefers_narrower && kernel->prefers_narrower(n, count);
    return narrower ? pg_solver_kernel(solver, width - 1) : kernel;
}

/* The scratch memory that a case of size n needs. */
static inline uint64_t pg_kernel_memory(const pg_kernel *kernel, unsigned n)
{
    return kernel->scratch_size ? kernel->scratch_size(n) : 0;
}

/* The cheapest for `count` cases of size n <= PG_MAX_N. */
const pg_solver *pg_solver_fastest(unsigned n, uint64_t count);

/* pg_solve_batch() for cases that the reader or a generator made, which need no second look. */
pg_status pg_solve_valid(pg_context *context, const pg_perm *cases, size_t count,
                         pg_winner *winners, pg_error *error);

/* PG_INTERRUPTED if the caller asks to stop. Kernels poll it a few times a second. */
static inline pg_status pg_poll(const pg_options *options, pg_error *error)
{
    if (options->should_stop && options->should_stop(options->user))
        return PG_FAIL(error, PG_INTERRUPTED, "interrupted");
    return PG_OK;
}

#endif
