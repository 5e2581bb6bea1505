#include "timing/timer.h"

#include <math.h>
#include <stdlib.h>

#include "judge/judge.h"
#include "support/cases.h"

#define MAX_COUNT 100000
#define AMPLE_SECONDS 0.03 /* of work, once it also exceeds the start-up */
#define SLOW_SECONDS 0.3   /* of work: ten times the cases would take too long */

timed_run startup_run(const subject *who)
{
    const unsigned n = subject_about(who)->max_n < PG_JUDGE_MIN_N ? 1 : PG_JUDGE_MIN_N;
    return (timed_run){who, {.n = n}, 1};
}

pg_status timer_run(run_timer *timer, const timed_run *run, double *seconds, pg_error *error)
{
    timer->wrong = false;
    *seconds = 0;
    CLEANUP(free_pointer) pg_perm *cases = allocate(run->count, sizeof *cases);
    CLEANUP(judge_close_pointer) judge *j = judge_open(run->who, NULL);
    PG_TRY(draw_cases(run->first, cases, run->count, error));
    PG_TRY(judge_batch(j, cases, run->count, &timer->last, error));
    *seconds = timer->last.run.process.cpu_seconds;
    if (timer->last.run.verdict == VERDICT_PASS)
        return PG_OK;
    PG_TRY(judge_explain(j, &timer->last, subject_about(run->who)->name, error));
    timer->wrong = true;
    return PG_SYSTEM;
}

pg_status timer_run_cases(run_timer *timer, const timed_run *run, double *seconds, pg_error *error)
{
    const timed_run smallest = startup_run(run->who);
    double startup;
    PG_TRY(timer_run(timer, &smallest, &startup, error));
    PG_TRY(timer_run(timer, run, seconds, error));
    *seconds -= startup;
    return PG_OK;
}

/*
 * After a failure on more cases than the judge ever sends. That is no finding if the program
 * answers the same case rightly in a file of the judge's size.
 */
static pg_status retry_within_limit(run_timer *timer, timed_run failed, text *remark,
                                    pg_error *error)
{
    const pg_error failure = *error;
    timed_run legal = {failed.who, failed.first, PG_JUDGE_MAX_CASES};
    legal.first.index +=
        attempt_passed_cases(&timer->last) / PG_JUDGE_MAX_CASES * PG_JUDGE_MAX_CASES;
    double seconds;
    PG_TRY(timer_run(timer, &legal, &seconds, error));
    text_format(remark, "is timed on fewer than %zu cases a run, as it fails on so many: %s",
                failed.count, failure.message);
    return PG_OK;
}

pg_status timer_choose_count(run_timer *timer, timed_run *run, double *case_seconds, text *remark,
                             pg_error *error)
{
    const size_t max_batch = subject_about(run->who)->max_batch;
    run->count = 0;
    for (timed_run tried = {run->who, run->first, 1}; tried.count <= MAX_COUNT; tried.count *= 10) {
        double work;
        const pg_status status = timer_run_cases(timer, &tried, &work, error);
        if (status != PG_OK && timer->wrong && max_batch > 0 && tried.count > max_batch)
            return retry_within_limit(timer, tried, remark, error);
        PG_TRY(status);
        const double startup = timer->last.run.process.cpu_seconds - work;
        run->count = work > startup / 2 ? tried.count : 0;
        *case_seconds = fmax(work, 0) / (double)tried.count;
        const bool ample = tried.count >= PG_JUDGE_MAX_CASES && work > fmax(AMPLE_SECONDS, startup);
        if (run->count > 0 && (ample || work > SLOW_SECONDS))
            break;
    }
    return PG_OK;
}
