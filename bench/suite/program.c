#include "suite/program.h"

#include <math.h>
#include <stdlib.h>

#include "suite/workload.h"
#include "support/interrupt.h"
#include "support/messages.h"

#define MAX_COUNT 100000
#define AMPLE_SECONDS 0.03 /* of work, once it also exceeds the start-up */
#define SLOW_SECONDS 0.3   /* of work: ten times the cases would take too long */
#define STDERR_EXCERPT 160

void describe_failure(const solution_result *result, text *out)
{
    const text *tail = &result->run.stderr_tail;
    const size_t size = tail->size < STDERR_EXCERPT ? tail->size : STDERR_EXCERPT;
    text_add(out, text_string(&result->detail));
    if (size == 0)
        return;
    text_add(out, "; its stderr ends: ");
    text_add_printable(out, tail->bytes + tail->size - size, size);
}

static pg_status solve(const pg_perm *cases, size_t count, pg_winner *winners, pg_error *error)
{
    pg_context *context;
    PG_TRY(pg_context_create(&(pg_options){.should_stop = interrupt_should_stop}, &context, error));
    const pg_status status = pg_solve_batch(context, cases, count, winners, error);
    pg_context_destroy(context);
    return status;
}

/* `winners` has room for twice `count`: the program's, then ours. */
static pg_status run_and_check(program_timer *timer, const pg_perm *cases, size_t count,
                               pg_winner *winners, pg_error *error)
{
    PG_TRY(solve(cases, count, winners + count, error));
    PG_TRY(solution_run(&timer->program, cases, count, winners, &timer->last, error));
    timer->wrong = true;
    timer->wrong_case = 0;
    if (timer->last.outcome != SOLUTION_ANSWERED) {
        text why = {0};
        describe_failure(&timer->last, &why);
        pg_error_set(error, PG_SYSTEM, 0, "%s: %s", solution_outcome_name(timer->last.outcome),
                     text_string(&why));
        text_free(&why);
        return PG_SYSTEM;
    }
    const size_t at = first_difference(winners, winners + count, count);
    timer->wrong_case = at;
    if (at < count)
        return fail_as_disagreement("the program", winners[at], &cases[at], "permgame", error);
    timer->wrong = false;
    return PG_OK;
}

pg_status program_run(program_timer *timer, pg_draw first, size_t count, pg_error *error)
{
    timer->wrong = false;
    pg_perm *cases = calloc(count, sizeof *cases);
    pg_winner *winners = calloc(2 * count, sizeof *winners);
    pg_status status;
    if (cases && winners)
        status = draw_cases(first, cases, count, error);
    else
        status = PG_FAIL_MEMORY(error);
    if (status == PG_OK)
        status = run_and_check(timer, cases, count, winners, error);
    free(winners);
    free(cases);
    return status;
}

pg_status program_time_startup(program_timer *timer, double *seconds, pg_error *error)
{
    PG_TRY(program_run(timer, (pg_draw){.n = PG_JUDGE_MIN_N}, 1, error));
    *seconds = timer->last.run.cpu_seconds;
    return PG_OK;
}

pg_status program_time_cases(program_timer *timer, pg_draw first, size_t count, double *seconds,
                             pg_error *error)
{
    double startup;
    PG_TRY(program_time_startup(timer, &startup, error));
    PG_TRY(program_run(timer, first, count, error));
    *seconds = timer->last.run.cpu_seconds - startup;
    return PG_OK;
}

/*
 * After a failure on more cases than the judge ever sends. That is forgiven only if the program
 * answers the same case rightly in a file of the judge's size.
 */
static pg_status retry_within_limit(program_timer *timer, pg_draw first, size_t failed_count,
                                    pg_error *error)
{
    const pg_error failure = *error;
    first.index += timer->wrong_case - timer->wrong_case % PG_JUDGE_MAX_CASES;
    PG_TRY(program_run(timer, first, PG_JUDGE_MAX_CASES, error));
    say("at n = %u the program is timed on fewer than %zu cases a run, as it fails on so many: %s",
        first.n, failed_count, failure.message);
    return PG_OK;
}

pg_status program_choose_count(program_timer *timer, pg_draw first, size_t *count, pg_error *error)
{
    *count = 0;
    for (size_t tried = 1; tried <= MAX_COUNT; tried *= 10) {
        double work;
        const pg_status status = program_time_cases(timer, first, tried, &work, error);
        if (status != PG_OK && timer->wrong && tried > PG_JUDGE_MAX_CASES)
            return retry_within_limit(timer, first, tried, error);
        PG_TRY(status);
        const double startup = timer->last.run.cpu_seconds - work;
        *count = work > startup / 2 ? tried : 0;
        const bool ample = tried >= PG_JUDGE_MAX_CASES && work > fmax(AMPLE_SECONDS, startup);
        if (*count > 0 && (ample || work > SLOW_SECONDS))
            break;
    }
    return PG_OK;
}
