/* Turns a caller's batch, of any sizes, into batches of one size for kernels, on all threads. */
#include <stdatomic.h>
#include <stdlib.h>

#include "solvers/context.h"
#include "system/memory.h"

/* Nanoseconds of work that make it worth waking threads. */
#define SHARED_BATCH_COST PG_CAPACITY(3e5, 1e4)

/* Threads share each case of a solver that always needs more, rather than need it once each. */
#define SHARED_CASE_MEMORY PG_CAPACITY(2 * PG_MIB, PG_MIB / 64)

#define PIECES_PER_THREAD 4
#define LONGEST_PIECE PG_CAPACITY(4e6, 1e4) /* nanoseconds */
#define PIECE_GRAIN PG_CAPACITY(512, 16)    /* whole vectors of cases */

#define INTAKE_PIECE PG_CAPACITY(4096, 16) /* cases */
#define FEWEST_SHARED_PIECES 4

typedef struct pg_sorter {
    pg_perm cases[PG_LANES_BATCH];
    pg_winner winners[PG_LANES_BATCH];
    uint16_t place[PG_LANES_BATCH]; /* of each of the caller's cases */
} pg_sorter;

static pg_batch part_of(const pg_batch *whole, size_t first, size_t most)
{
    const size_t left = whole->count - first;
    return (pg_batch){.cases = whole->cases + first,
                      .winners = whole->winners + first,
                      .count = left < most ? left : most,
                      .pool = whole->pool};
}

static size_t leading_run(const pg_perm *cases, size_t count)
{
    size_t length = 1;
    while (length < count && cases[length].n == cases[0].n)
        length++;
    return length;
}

static const pg_solver *choose(const pg_context *context, unsigned n, size_t count)
{
    if (context->options.solver)
        return context->options.solver;
    const pg_solver *solver = pg_solver_fastest(n, count);
    const bool fits = pg_context_fits(context, solver, n, count, NULL) == PG_OK;
    return fits ? solver : pg_solver_fastest(n, 1);
}

static pg_status solve_one_size(pg_context *context, const pg_batch *alike, pg_error *error)
{
    pg_batch run = *alike;
    run.n = run.cases[0].n;
    return pg_context_run(context, choose(context, run.n, run.count), &run, error);
}

static pg_status solve_in_order(pg_context *context, const pg_batch *mixed, pg_error *error)
{
    for (size_t done = 0; done < mixed->count;) {
        const pg_batch run =
            part_of(mixed, done, leading_run(mixed->cases + done, mixed->count - done));
        PG_TRY(solve_one_size(context, &run, error));
        done += run.count;
    }
    return PG_OK;
}

/* A counting sort brings equal sizes together, so that they fill the lanes of a vector. */
static pg_status solve_sorted(pg_context *context, const pg_batch *mixed, pg_error *error)
{
    if (!context->sorter)
        context->sorter = malloc(sizeof *context->sorter);
    pg_sorter *sorter = context->sorter;
    if (!sorter)
        return PG_FAIL_MEMORY(error);

    uint16_t next[PG_MAX_N + 2] = {0};
    for (size_t i = 0; i < mixed->count; i++)
        next[mixed->cases[i].n + 1]++;
    for (unsigned n = 1; n <= PG_MAX_N; n++)
        next[n] += next[n - 1];
    for (size_t i = 0; i < mixed->count; i++) {
        sorter->place[i] = next[mixed->cases[i].n]++;
        sorter->cases[sorter->place[i]] = mixed->cases[i];
    }

    pg_batch sorted = *mixed;
    sorted.cases = sorter->cases;
    sorted.winners = sorter->winners;
    PG_TRY(solve_in_order(context, &sorted, error));
    for (size_t i = 0; i < mixed->count; i++)
        mixed->winners[i] = sorter->winners[sorter->place[i]];
    return PG_OK;
}

static pg_status solve_alone(pg_context *context, const pg_batch *mixed, pg_error *error)
{
    const pg_solver *solver = context->options.solver;
    if (solver && !solver->lanes)
        return solve_in_order(context, mixed, error);
    for (size_t done = 0; done < mixed->count; done += PG_LANES_BATCH) {
        const pg_batch window = part_of(mixed, done, PG_LANES_BATCH);
        const bool one_size = leading_run(window.cases, window.count) == window.count;
        PG_TRY((one_size ? solve_one_size : solve_sorted)(context, &window, error));
    }
    return PG_OK;
}

typedef struct division {
    pg_context *const *helpers;
    const pg_batch *whole;
    size_t piece_size;
} division;

static pg_status solve_piece(void *user, uint64_t index, unsigned worker, pg_error *error)
{
    const division *work = user;
    const pg_batch piece = part_of(work->whole, (size_t)index * work->piece_size, work->piece_size);
    return solve_alone(work->helpers[worker], &piece, error);
}

static pg_status validate(const pg_batch *whole, size_t first, size_t count, pg_error *error)
{
    for (size_t i = first; i < first + count; i++) {
        const pg_status status = pg_perm_validate(&whole->cases[i], error);
        if (status != PG_OK) {
            if (whole->count > 1)
                pg_error_prefix(error, "case %zu: ", i + 1);
            return status;
        }
    }
    return PG_OK;
}

/* A first pass over the cases. Left to one thread, it would take a tenth of the time at n = 15. */
typedef struct intake {
    const pg_batch *whole;
    bool validates;
    atomic_size_t counts[PG_MAX_N + 1]; /* by size */
} intake;

static pg_status take_in(void *user, uint64_t index, unsigned worker, pg_error *error)
{
    (void)worker;
    intake *in = user;
    const size_t first = (size_t)index * INTAKE_PIECE;
    const pg_batch piece = part_of(in->whole, first, INTAKE_PIECE);
    if (in->validates)
        PG_TRY(validate(in->whole, first, piece.count, error));
    size_t counts[PG_MAX_N + 1] = {0};
    for (size_t done = 0, run; done < piece.count; done += run) {
        run = leading_run(piece.cases + done, piece.count - done);
        counts[piece.cases[done].n] += run;
    }
    for (unsigned n = 1; n <= PG_MAX_N; n++)
        if (counts[n] > 0)
            in->counts[n] += counts[n];
    return PG_OK;
}

/* What a batch asks of its solvers. */
typedef struct demand {
    double cost;
    bool fills_lanes;
    bool splits_cases;
    bool one_case_at_a_time;
} demand;

static demand demand_of(const pg_context *context, const atomic_size_t counts[PG_MAX_N + 1])
{
    demand all = {0};
    for (unsigned n = 1; n <= PG_MAX_N; n++) {
        if (counts[n] == 0)
            continue;
        const pg_solver *solver = choose(context, n, counts[n]);
        const uint64_t memory = pg_kernel_memory(pg_solver_kernel(solver, context->width), n);
        all.cost += pg_solver_cost(solver, n, counts[n]);
        all.fills_lanes |= pg_solver_lanes(solver, n) > 0 && counts[n] >= 2 * PIECE_GRAIN;
        all.splits_cases |= solver->splits_case;
        all.one_case_at_a_time |= solver->splits_case && memory > SHARED_CASE_MEMORY;
    }
    return all;
}

static size_t piece_size(const demand *all, size_t count, unsigned threads)
{
    const size_t size = (count - 1) / (PIECES_PER_THREAD * threads) + 1;
    const size_t in_vectors = (size + PIECE_GRAIN - 1) / PIECE_GRAIN * PIECE_GRAIN;
    if (all->fills_lanes)
        return in_vectors < PG_LANES_BATCH ? in_vectors : PG_LANES_BATCH;
    const double most = LONGEST_PIECE / all->cost * (double)count + 1;
    return (double)size < most ? size : (size_t)most;
}

/* Threads take a piece each. Once none is left, they help with the cases that are still running. */
static pg_status solve_together(pg_context *context, pg_batch *mixed, bool validates,
                                pg_error *error)
{
    intake in = {mixed, validates};
    const size_t pieces = (mixed->count + INTAKE_PIECE - 1) / INTAKE_PIECE;
    const bool shared = pieces >= FEWEST_SHARED_PIECES;
    if (shared)
        PG_TRY(pg_context_start_threads(context, error));
    PG_TRY(pg_pool_run(shared ? context->pool : NULL, pieces, take_in, &in, error));
    const demand all = demand_of(context, in.counts);
    if (all.cost < SHARED_BATCH_COST)
        return solve_alone(context, mixed, error);

    PG_TRY(pg_context_start_threads(context, error));
    mixed->pool = all.splits_cases ? context->pool : NULL;
    if (all.one_case_at_a_time)
        return solve_alone(context, mixed, error);
    const size_t size = piece_size(&all, mixed->count, pg_pool_size(context->pool));
    division work = {context->helpers, mixed, size};
    return pg_pool_run(context->pool, (mixed->count + size - 1) / size, solve_piece, &work, error);
}

static pg_status solve_batch(pg_context *context, pg_batch mixed, bool validates, pg_error *error)
{
    if (context->options.threads > 1)
        return solve_together(context, &mixed, validates, error);
    if (validates)
        PG_TRY(validate(&mixed, 0, mixed.count, error));
    return solve_alone(context, &mixed, error);
}

pg_status pg_solve_valid(pg_context *context, const pg_perm *cases, size_t count,
                         pg_winner *winners, pg_error *error)
{
    return solve_batch(context, (pg_batch){.cases = cases, .count = count, .winners = winners},
                       false, error);
}

pg_status pg_solve_batch(pg_context *context, const pg_perm *cases, size_t count,
                         pg_winner *winners, pg_error *error)
{
    return solve_batch(context, (pg_batch){.cases = cases, .count = count, .winners = winners},
                       true, error);
}

pg_status pg_solve(pg_context *context, const pg_perm *position, pg_winner *winner, pg_error *error)
{
    return pg_solve_batch(context, position, 1, winner, error);
}
