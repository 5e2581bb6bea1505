#include "suite/workload.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "solvers/solver.h"
#include "support/interrupt.h"

#define MEMORY_LIMIT (128 * PG_MIB)
#define STEP_NS 5e5
#define CROSS_CHECK_NS 1e8
#define SETTLED_SECONDS 0.4
#define MIN_CASES 4
#define FAIR_CASES 16 /* for solvers whose time varies from case to case, if it is affordable */
#define FAIR_CASES_NS 3e8
#define MAX_BATCH 4096
#define MAX_CASES 32768

/* ---- Planning ----------------------------------------------------------------------------- */

pg_status workload_find(const char *name, workload_kind *kind, pg_error *error)
{
    name_parts parts;
    if (!name_parse(name, &parts))
        return PG_FAIL(error, PG_BAD_INPUT,
                       "found '%.128s', expected solve/SOLVER/FAMILY/N, parse/FAMILY/N or "
                       "generate/FAMILY/N",
                       name);
    *kind = (workload_kind){parts.task, pg_solver_find(parts.solver), pg_family_find(parts.family),
                            parts.n, parts.threads};
    if (!kind->solver && parts.solver[0] && strcmp(parts.solver, FASTEST_SOLVER) != 0)
        return PG_FAIL(error, PG_BAD_INPUT, "%s: there is no solver '%s'", name, parts.solver);
    if (!kind->family)
        return PG_FAIL(error, PG_BAD_INPUT, "%s: there is no family '%s'", name, parts.family);
    if (kind->n < pg_family_min_n(kind->family) ||
        (kind->solver && kind->n > pg_solver_max_n(kind->solver)))
        return PG_FAIL(error, PG_BAD_INPUT, "%s: there is no such benchmark at n=%u", name,
                       kind->n);
    return PG_OK;
}

static bool solves(const workload_kind *kind)
{
    return kind->task == TASK_SOLVE || kind->task == TASK_POOL;
}

double workload_case_cost(const workload_kind *kind)
{
    if (!solves(kind))
        return (kind->task == TASK_PARSE ? 10.0 : 100.0) * kind->n;
    return pg_solver_cost(kind->solver, kind->n, MAX_BATCH) / MAX_BATCH;
}

/* As with a solver that works on hundreds of cases at once. */
static bool more_cases_are_free(const workload_kind *kind, size_t batch)
{
    return solves(kind) && pg_solver_cost(kind->solver, kind->n, 2 * batch) <
                               1.01 * pg_solver_cost(kind->solver, kind->n, batch);
}

/* Powers of two, so that a small change to a solver's stated cost seldom changes its input. */
workload_shape workload_shape_for(const workload_kind *kind, double seconds)
{
    const double cost = workload_case_cost(kind);
    workload_shape shape = {WORKLOAD_SEED, 1, 1};
    if (kind->task == TASK_POOL) { /* one batch for the threads to share */
        while (shape.batch < WORKLOAD_MAX_CASES && 2 * (double)shape.batch * cost <= seconds * 1e9)
            shape.batch *= 2;
        return shape;
    }
    while (shape.batch < MAX_BATCH &&
           (2 * (double)shape.batch * cost <= STEP_NS || more_cases_are_free(kind, shape.batch)))
        shape.batch *= 2;
    const size_t least = FAIR_CASES * cost <= FAIR_CASES_NS ? FAIR_CASES : MIN_CASES;
    for (size_t count = shape.batch; count < MAX_CASES; count *= 2, shape.steps *= 2)
        if (count >= least && 2 * (double)count * cost > seconds * 1e9)
            break;
    return shape;
}

/* ---- Cases and answers -------------------------------------------------------------------- */

static pg_status generate(pg_context *context, pg_draw draw, pg_perm *cases, size_t count,
                          pg_error *error)
{
    for (size_t i = 0; i < count; i++, draw.index++)
        PG_TRY(pg_generate(context, &draw, &cases[i], error));
    return PG_OK;
}

pg_status draw_cases(pg_draw first, pg_perm *cases, size_t count, pg_error *error)
{
    pg_context *context;
    PG_TRY(pg_context_create(&(pg_options){.should_stop = interrupt_should_stop}, &context, error));
    const pg_status status = generate(context, first, cases, count, error);
    pg_context_destroy(context);
    return status;
}

size_t first_difference(const pg_winner *a, const pg_winner *b, size_t count)
{
    if (memcmp(a, b, count * sizeof *a) == 0)
        return count;
    size_t index = 0;
    while (a[index] == b[index])
        index++;
    return index;
}

pg_status fail_as_disagreement(const char *a, pg_winner says, const pg_perm *position,
                               const char *b, pg_error *error)
{
    text entries = {0};
    text_add_perm(&entries, position);
    pg_error_set(error, PG_SYSTEM, 0, "%s says %s for %s, %s says %s", a, pg_winner_name(says),
                 text_string(&entries), b, pg_winner_name(says == PG_BOB ? PG_ALICE : PG_BOB));
    text_free(&entries);
    return PG_SYSTEM;
}

/* ---- Steps -------------------------------------------------------------------------------- */

static pg_draw draw_at(const workload *work, size_t index)
{
    return (pg_draw){work->kind.family, work->kind.n, work->shape.seed, index};
}

static pg_status check_winners(workload *work, size_t first, size_t count, const char *source,
                               pg_error *error)
{
    const size_t at = first_difference(work->winners, work->expected + first, count);
    if (at == count)
        return PG_OK;
    work->wrong = true;
    return fail_as_disagreement("the solver", work->expected[first + at], &work->cases[first + at],
                                source, error);
}

static pg_status parse(const text *file, pg_perm *cases, size_t count, pg_error *error)
{
    pg_reader *reader;
    PG_TRY(pg_reader_create(&(pg_reader_options){.bytes = file->bytes, .size = file->size}, &reader,
                            error));
    pg_status status = PG_OK;
    for (size_t done = 0, got = 1; status == PG_OK && got > 0 && done < count; done += got)
        status = pg_reader_read(reader, cases + done, count - done, &got, error);
    pg_reader_destroy(reader);
    return status;
}

static pg_status run_step(workload *work, pg_error *error)
{
    const size_t batch = work->shape.batch;
    const size_t first = work->step * batch;
    if (solves(&work->kind)) {
        if (work->step == 0) /* or a memo table would know every case by the second pass */
            pg_context_reset(work->context);
        PG_TRY(pg_solve_batch(work->context, work->cases + first, batch, work->winners, error));
        return check_winners(work, first, batch, "its later pass", error);
    }
    if (work->kind.task == TASK_PARSE)
        PG_TRY(parse(&work->files[work->step], work->produced, batch, error));
    else
        PG_TRY(generate(work->context, draw_at(work, first), work->produced, batch, error));
    for (size_t i = 0; i < batch; i++) {
        if (!pg_perm_equal(&work->produced[i], &work->cases[first + i])) {
            work->wrong = true;
            return PG_FAIL(error, PG_SYSTEM, "case %zu is not the one drawn", first + i + 1);
        }
    }
    return PG_OK;
}

pg_status workload_run(workload *work, uint64_t steps, pg_error *error)
{
    for (uint64_t i = 0; i < steps; i++) {
        PG_TRY(interrupt_check(error));
        PG_TRY(run_step(work, error));
        work->step = (work->step + 1) % work->shape.steps;
    }
    return PG_OK;
}

/* ---- Opening and closing ------------------------------------------------------------------ */

/* The limit is there for solvers that grow tables, so it is lifted for a case that needs more. */
static pg_status create_context(const workload_kind *kind, pg_context **context, pg_error *error)
{
    pg_options options = {.solver = kind->solver,
                          .threads = kind->threads,
                          .memory_limit = MEMORY_LIMIT,
                          .should_stop = interrupt_should_stop};
    PG_TRY(pg_context_create(&options, context, error));
    if (pg_context_admit(*context, kind->n, NULL) == PG_OK)
        return PG_OK;
    pg_context_destroy(*context);
    options.memory_limit = 0;
    return pg_context_create(&options, context, error);
}

static pg_status write_files(workload *work, pg_error *error)
{
    const size_t batch = work->shape.batch;
    work->files = calloc(work->shape.steps, sizeof *work->files);
    if (!work->files)
        return PG_FAIL_MEMORY(error);
    for (size_t step = 0; step < work->shape.steps; step++) {
        text_add_cases(&work->files[step], work->cases + step * batch, batch);
        PG_TRY(text_status(&work->files[step], error));
    }
    return PG_OK;
}

static pg_status first_pass(workload *work, pg_error *error)
{
    if (work->kind.task == TASK_PARSE)
        PG_TRY(write_files(work, error));
    if (!solves(&work->kind))
        return workload_run(work, work->shape.steps, error);
    for (size_t first = 0; first < work->count; first += work->shape.batch)
        PG_TRY(pg_solve_batch(work->context, work->cases + first, work->shape.batch,
                              work->expected + first, error));
    return PG_OK;
}

/* Part of the stored results and of the workers' protocol, so it must never change. */
static void hash_cases(workload *work)
{
    const uint64_t prime = UINT64_C(0x100000001b3); /* FNV-1a */
    work->input_hash = work->answer_hash = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < work->count; i++) {
        for (unsigned k = 0; k < work->cases[i].n; k++)
            work->input_hash = (work->input_hash ^ work->cases[i].entries[k]) * prime;
        work->answer_hash = (work->answer_hash ^ (uint64_t)work->expected[i]) * prime;
    }
}

pg_status workload_open(workload *work, const workload_kind *kind, const workload_shape *shape,
                        pg_error *error)
{
    *work = (workload){*kind, *shape, .count = shape->batch * shape->steps};
    work->cases = calloc(work->count, sizeof *work->cases);
    work->expected = calloc(work->count, sizeof *work->expected);
    work->winners = calloc(work->count, sizeof *work->winners);
    work->produced = calloc(shape->batch, sizeof *work->produced);
    if (!work->cases || !work->expected || !work->winners || !work->produced)
        return PG_FAIL_MEMORY(error);
    PG_TRY(draw_cases(draw_at(work, 0), work->cases, work->count, error));
    PG_TRY(create_context(kind, &work->context, error));
    PG_TRY(first_pass(work, error));
    hash_cases(work);
    return PG_OK;
}

pg_status workload_warm_up(workload *work, pg_error *error)
{
    if (!work->kind.solver || !work->kind.solver->warms_up)
        return PG_OK;
    for (clock_t grew_at = clock();
         (double)(clock() - grew_at) < SETTLED_SECONDS * CLOCKS_PER_SEC;) {
        const uint64_t memory = pg_context_memory(work->context);
        PG_TRY(workload_run(work, work->shape.steps, error));
        if (pg_context_memory(work->context) > memory)
            grew_at = clock();
    }
    return PG_OK;
}

static const pg_solver *cheapest_other(const workload *work)
{
    const unsigned n = work->kind.n;
    const pg_solver *best = NULL;
    for (size_t i = 0; i < pg_solver_count(); i++) {
        const pg_solver *other = pg_solver_at(i);
        if (other != work->kind.solver && !other->warms_up && n <= pg_solver_max_n(other) &&
            (!best || pg_solver_cost(other, n, work->count) < pg_solver_cost(best, n, work->count)))
            best = other;
    }
    return best;
}

pg_status workload_cross_check(workload *work, pg_error *error)
{
    const pg_solver *other = solves(&work->kind) ? cheapest_other(work) : NULL;
    if (!other)
        return PG_OK;
    size_t count = work->count;
    while (count > 1 && pg_solver_cost(other, work->kind.n, count) > CROSS_CHECK_NS)
        count /= 2;
    pg_context *context;
    PG_TRY(create_context(&(workload_kind){.solver = other, .n = work->kind.n}, &context, error));
    const pg_status status = pg_solve_batch(context, work->cases, count, work->winners, error);
    pg_context_destroy(context);
    PG_TRY(status);
    return check_winners(work, 0, count, pg_solver_name(other), error);
}

void workload_close(workload *work)
{
    for (size_t step = 0; work->files && step < work->shape.steps; step++)
        text_free(&work->files[step]);
    free(work->files);
    free(work->produced);
    free(work->winners);
    free(work->expected);
    free(work->cases);
    pg_context_destroy(work->context);
    *work = (workload){0};
}
