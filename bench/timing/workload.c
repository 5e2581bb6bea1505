#include "timing/workload.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "judge/judge.h"
#include "support/cases.h"
#include "support/interrupt.h"

#define CROSS_CHECK_SECONDS 0.1
#define SLOWEST_CHECK_SECONDS 10 /* for a single case */
#define SETTLED_SECONDS 0.4

/* ---- Steps -------------------------------------------------------------------------------- */

static pg_draw draw_at(const workload *work, size_t index)
{
    return (pg_draw){work->kind.family, work->kind.n, work->shape.seed, index};
}

static pg_status solve(workload *work, size_t first, pg_winner *winners, pg_error *error)
{
    const pg_perm *cases = work->cases + first;
    const size_t batch = work->shape.batch;
    /* Each pass starts afresh, or a memo table would know every case by the second. */
    PG_TRY((first == 0 ? session_run : session_continue)(work->session, cases, batch, winners,
                                                         &work->last, error));
    work->wrong = work->last.verdict != VERDICT_PASS;
    if (!work->wrong)
        return PG_OK;
    return PG_FAIL(error, PG_SYSTEM, "%s: %s", verdict_name(work->last.verdict),
                   text_string(&work->last.detail));
}

static pg_status solve_again(workload *work, size_t first, pg_error *error)
{
    PG_TRY(solve(work, first, work->winners, error));
    work->wrong =
        memcmp(work->winners, work->expected + first, work->shape.batch * sizeof(pg_winner)) != 0;
    if (!work->wrong)
        return PG_OK;
    return PG_FAIL(error, PG_SYSTEM,
                   "%s: a later pass gave other answers to the same cases than the first",
                   verdict_name(VERDICT_FLAKY));
}

static pg_status generate(workload *work, size_t first, pg_error *error)
{
    pg_draw draw = draw_at(work, first);
    for (size_t i = 0; i < work->shape.batch; i++, draw.index++)
        PG_TRY(pg_generate(work->generator, &draw, &work->produced[i], error));
    return PG_OK;
}

static pg_status parse(const text *file, pg_perm *cases, size_t count, pg_error *error)
{
    CLEANUP(pg_reader_destroy_pointer) pg_reader *reader = NULL;
    PG_TRY(pg_reader_create(&(pg_reader_options){.bytes = file->bytes, .size = file->size}, &reader,
                            error));
    for (size_t done = 0, got = 1; got > 0 && done < count; done += got)
        PG_TRY(pg_reader_read(reader, cases + done, count - done, &got, error));
    return PG_OK;
}

static pg_status run_step(workload *work, pg_error *error)
{
    const size_t batch = work->shape.batch;
    const size_t first = work->step * batch;
    if (work->session)
        return solve_again(work, first, error);
    if (work->kind.task == TASK_PARSE)
        PG_TRY(parse(&work->files[work->step], work->produced, batch, error));
    else
        PG_TRY(generate(work, first, error));
    for (size_t i = 0; i < batch; i++) {
        if (!pg_perm_equal(&work->produced[i], &work->cases[first + i])) {
            work->wrong = true;
            return PG_FAIL(error, PG_SYSTEM, "case %zu is not the one drawn", first + i + 1);
        }
    }
    return PG_OK;
}

pg_status workload_reset(workload *work, pg_error *error)
{
    if (!work->session)
        return PG_OK;
    return session_run(work->session, work->cases, 0, work->winners, &work->last, error);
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

static void write_files(workload *work)
{
    const size_t batch = work->shape.batch;
    work->files = allocate(work->shape.steps, sizeof *work->files);
    for (size_t step = 0; step < work->shape.steps; step++)
        text_add_cases(&work->files[step], work->cases + step * batch, batch);
}

static pg_status first_pass(workload *work, session_activity *activity, pg_error *error)
{
    if (work->kind.task == TASK_PARSE)
        write_files(work);
    if (!work->kind.solver) {
        const pg_options options = {.should_stop = interrupt_should_stop};
        PG_TRY(pg_context_create(&options, &work->generator, error));
        return workload_run(work, work->shape.steps, error);
    }
    work->session = session_open(
        work->kind.solver,
        &(session_options){.validates = true, .threads = work->kind.threads, .activity = activity});
    for (size_t first = 0; first < work->count; first += work->shape.batch)
        PG_TRY(solve(work, first, work->expected + first, error));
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
                        session_activity *activity, pg_error *error)
{
    *work = (workload){*kind, *shape, .count = shape->batch * shape->steps};
    work->cases = allocate(work->count, sizeof *work->cases);
    work->expected = allocate(work->count, sizeof *work->expected);
    work->winners = allocate(shape->batch, sizeof *work->winners);
    work->produced = allocate(shape->batch, sizeof *work->produced);
    PG_TRY(draw_cases(draw_at(work, 0), work->cases, work->count, error));
    PG_TRY(first_pass(work, activity, error));
    hash_cases(work);
    return PG_OK;
}

pg_status workload_warm_up(workload *work, pg_error *error)
{
    if (!work->kind.solver || !subject_about(work->kind.solver)->builds_table)
        return PG_OK;
    for (clock_t grew_at = clock();
         (double)(clock() - grew_at) < SETTLED_SECONDS * CLOCKS_PER_SEC;) {
        const uint64_t memory = workload_memory(work);
        PG_TRY(workload_run(work, work->shape.steps, error));
        if (workload_memory(work) > memory)
            grew_at = clock();
    }
    return PG_OK;
}

pg_status workload_cross_check(workload *work, bool *checked, pg_error *error)
{
    *checked = true;
    if (!work->kind.solver)
        return PG_OK;
    CLEANUP(judge_close_pointer) judge *j = judge_open(work->kind.solver, NULL);
    size_t count = work->count;
    while (count > 1 && judge_cost(j, work->kind.n, count) > CROSS_CHECK_SECONDS)
        count /= 2;
    *checked = judge_cost(j, work->kind.n, count) <= SLOWEST_CHECK_SECONDS;
    if (!*checked)
        return PG_OK;

    CLEANUP(attempt_free) attempt first = {0};
    attempt_set_cases(&first, work->cases, count);
    memcpy(first.actual, work->expected, count * sizeof(pg_winner));
    PG_TRY(judge_answers(j, &first, error));
    if (first.run.verdict == VERDICT_PASS)
        return PG_OK;
    work->wrong = judge_explain(j, &first, subject_about(work->kind.solver)->name, error) == PG_OK;
    return PG_SYSTEM;
}

uint64_t workload_memory(const workload *work)
{
    if (work->session)
        return session_memory(work->session);
    return work->generator ? pg_context_memory(work->generator) : 0;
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
    pg_context_destroy(work->generator);
    run_result_free(&work->last);
    session_close(work->session);
    *work = (workload){0};
}
