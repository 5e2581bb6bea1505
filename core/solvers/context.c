#include "solvers/context.h"

#include <stdlib.h>
#include <string.h>

#include "game/perm.h"
#include "system/memory.h"

/* Asking the system takes longer than solving a case that needs this little. */
#define ALWAYS_AVAILABLE PG_CAPACITY(2 * PG_MIB, PG_MIB / 16)

/* More than this is freed after each batch, for the siblings to use. */
#define MOST_KEPT PG_CAPACITY(16 * PG_MIB, PG_MIB / 8)

pg_status pg_context_create(const pg_options *options, pg_context **context, pg_error *error)
{
    const pg_options chosen = options ? *options : (pg_options){0};
    *context = NULL;
    if (!pg_isa_available(chosen.isa))
        return PG_FAIL(error, PG_BAD_INPUT, "the instruction set %s is not available here",
                       pg_isa_name(chosen.isa) ? pg_isa_name(chosen.isa) : "asked for");
    if (chosen.threads > PG_MAX_THREADS)
        return PG_FAIL(error, PG_TOO_LARGE, "found %u threads, expected at most %d", chosen.threads,
                       PG_MAX_THREADS);

    pg_context *fresh = calloc(1, sizeof *fresh);
    if (fresh)
        fresh->siblings = pg_siblings_join(chosen.sibling ? chosen.sibling->siblings : NULL);
    if (!fresh || !fresh->siblings) {
        free(fresh);
        return PG_FAIL_MEMORY(error);
    }
    fresh->options = chosen;
    fresh->width = pg_isa_width(chosen.isa);
    *context = fresh;
    return PG_OK;
}

static void stop_threads(pg_context *context)
{
    pg_pool_destroy(context->pool);
    for (unsigned i = 1; context->helpers && i < context->options.threads; i++)
        pg_context_destroy(context->helpers[i]);
    free(context->helpers);
    context->pool = NULL;
    context->helpers = NULL;
}

pg_status pg_context_start_threads(pg_context *context, pg_error *error)
{
    if (context->pool)
        return PG_OK;
    const unsigned threads = context->options.threads;
    context->helpers = calloc(threads, sizeof(pg_context *));
    if (!context->helpers)
        return PG_FAIL_MEMORY(error);
    context->helpers[0] = context;

    pg_options options = context->options;
    options.threads = 1;
    options.sibling = context;
    pg_status status = PG_OK;
    for (unsigned i = 1; status == PG_OK && i < threads; i++)
        status = pg_context_create(&options, &context->helpers[i], error);
    if (status == PG_OK)
        status = pg_pool_create(threads, &context->pool, error);
    if (status != PG_OK)
        stop_threads(context);
    return status;
}

void pg_context_destroy(pg_context *context)
{
    if (!context)
        return;
    stop_threads(context);
    for (pg_state *state = context->states, *next; state; state = next) {
        next = state->next;
        free(state->memory);
        free(state);
    }
    free(context->scratch);
    free(context->sorter);
    pg_siblings_leave(context->siblings);
    free(context);
}

/* The scratch memory too, so that even a kernel that reads it by mistake fails repeatably. */
void pg_context_reset(pg_context *context)
{
    for (pg_state *state = context->states; state; state = state->next) {
        if (state->used)
            memset(state->memory, 0, state->kernel->state_size);
        state->used = false;
    }
    if (context->scratch)
        memset(context->scratch, 0, (size_t)context->scratch_used);
    context->scratch_used = 0;
    for (unsigned i = 1; i < pg_pool_size(context->pool); i++)
        pg_context_reset(context->helpers[i]);
}

static uint64_t own_memory(const pg_context *context)
{
    uint64_t bytes = context->scratch_last;
    for (const pg_state *state = context->states; state; state = state->next)
        bytes += state->kernel->state_size;
    return bytes;
}

uint64_t pg_context_memory(const pg_context *context)
{
    pg_shared_tables *tables = &context->siblings->tables;
    pthread_mutex_lock(&tables->lock);
    uint64_t bytes = tables->bytes + own_memory(context);
    pthread_mutex_unlock(&tables->lock);
    for (unsigned i = 1; i < pg_pool_size(context->pool); i++)
        bytes += own_memory(context->helpers[i]);
    return bytes;
}

static pg_status name_the_case(pg_status status, const pg_solver *solver, unsigned n,
                               pg_error *error)
{
    if (status == PG_NO_MEMORY)
        pg_error_prefix(error, "solving n = %u with %s ", n, solver->name);
    return status;
}

/* The limits that do not depend on the moment. */
static pg_status check_limits(const pg_context *context, const pg_solver *solver, unsigned n,
                              size_t count, uint64_t *needed, pg_error *error)
{
    if (n > solver->max_n)
        return PG_FAIL(error, PG_TOO_LARGE, "found n = %u, expected at most %u for the solver %s",
                       n, solver->max_n, solver->name);
    *needed = pg_kernel_memory(pg_solver_kernel_for(solver, context->width, n, count), n);
    const uint64_t limit = context->options.memory_limit;
    return limit ? name_the_case(pg_memory_require(*needed, limit, error), solver, n, error)
                 : PG_OK;
}

pg_status pg_context_fits(const pg_context *context, const pg_solver *solver, unsigned n,
                          size_t count, pg_error *error)
{
    uint64_t needed;
    PG_TRY(check_limits(context, solver, n, count, &needed, error));
    if (needed <= ALWAYS_AVAILABLE || needed <= context->scratch_size)
        return PG_OK;
    const uint64_t available = pg_memory_available() + context->scratch_size;
    return name_the_case(pg_memory_require(needed, available, error), solver, n, error);
}

pg_status pg_context_admit(const pg_context *context, unsigned n, pg_error *error)
{
    PG_TRY(pg_size_validate(n, error));
    const pg_solver *named = context->options.solver;
    return pg_context_fits(context, named ? named : pg_solver_fastest(n, 1), n, 1, error);
}

static pg_status find_state(pg_context *context, const pg_kernel *kernel, void **memory,
                            pg_error *error)
{
    pg_state *state = context->states;
    while (state && state->kernel != kernel)
        state = state->next;
    if (!state) {
        PG_TRY(pg_memory_allocate(kernel->state_size, memory, error));
        state = malloc(sizeof *state);
        if (!state) {
            free(*memory);
            return pg_memory_require(sizeof *state, 0, error);
        }
        *state = (pg_state){context->states, kernel, memset(*memory, 0, kernel->state_size)};
        context->states = state;
    }
    state->used = true;
    *memory = state->memory;
    return PG_OK;
}

static void drop_scratch(pg_context *context)
{
    free(context->scratch);
    context->scratch = NULL;
    context->scratch_size = context->scratch_used = 0;
}

static void release_claim(pg_context *context)
{
    if (context->claimed > 0)
        pg_siblings_release(context->siblings, context->claimed);
    context->claimed = 0;
}

/* The old claim goes first: two contexts that kept theirs could wait for each other for ever. */
static pg_status grow_scratch(pg_context *context, uint64_t size, pg_error *error)
{
    if (context->options.memory_limit)
        PG_TRY(pg_memory_require(size, context->options.memory_limit, error));
    drop_scratch(context);
    release_claim(context);
    if (size > ALWAYS_AVAILABLE) {
        PG_TRY(pg_siblings_claim(context->siblings, size, error));
        context->claimed = size;
    }
    PG_TRY(pg_memory_allocate(size, &context->scratch, error));
    context->scratch_size = context->scratch_last = size;
    return PG_OK;
}

pg_status pg_batch_reserve(const pg_batch *batch, uint64_t size, void **scratch, pg_error *error)
{
    pg_context *context = batch->context;
    if (size > context->scratch_size)
        PG_TRY(grow_scratch(context, size, error));
    if (size > context->scratch_used)
        context->scratch_used = size;
    *scratch = context->scratch;
    return PG_OK;
}

pg_status pg_context_run(pg_context *context, const pg_solver *solver, pg_batch *batch,
                         pg_error *error)
{
    const pg_kernel *kernel = pg_solver_kernel_for(solver, context->width, batch->n, batch->count);
    uint64_t needed;
    PG_TRY(pg_poll(&context->options, error));
    PG_TRY(check_limits(context, solver, batch->n, batch->count, &needed, error));
    batch->options = &context->options;
    batch->siblings = context->siblings;
    batch->context = context;

    pg_status status = pg_batch_reserve(batch, needed, &batch->scratch, error);
    if (status == PG_OK && kernel->state_size > 0)
        status = find_state(context, kernel, &batch->state, error);
    if (status == PG_OK)
        status = kernel->solve(batch, error);
    if (context->scratch_size > MOST_KEPT)
        drop_scratch(context);
    release_claim(context);
    return name_the_case(status, solver, batch->n, error);
}
