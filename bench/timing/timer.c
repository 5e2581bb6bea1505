#include "timing/timer.h"

#include <math.h>
#include <stdlib.h>

#include "judge/judge.h"
#include "support/cases.h"

#define LONG_FILE_SECONDS 2 /* or the judge's limit for the language, if that is more */

timed_files startup_files(const subject *who)
{
    const unsigned n = subject_about(who)->max_n < PG_JUDGE_MIN_N ? 1 : PG_JUDGE_MIN_N;
    return (timed_files){who, {.n = n}, 1, .with_startup = true};
}

static pg_status time_file(run_timer *timer, const timed_files *files, bool calls_alone,
                           double *seconds, pg_error *error)
{
    timer->wrong = false;
    CLEANUP(free_pointer) pg_perm *cases = allocate(files->count, sizeof *cases);
    CLEANUP(judge_close_pointer) judge *j = judge_open(files->who, NULL);
    pg_draw draw = files->first;
    draw.index += files->rounds.count * PG_JUDGE_MAX_CASES;
    PG_TRY(draw_cases(draw, cases, files->count, error));
    PG_TRY(judge_batch(j, cases, files->count, &timer->last, error));
    const run_result *run = &timer->last.run;
    *seconds = calls_alone ? run->solving.cpu_seconds : run->process.cpu_seconds;
    if (timer->last.run.verdict == VERDICT_PASS)
        return PG_OK;
    PG_TRY(judge_explain(j, &timer->last, subject_about(files->who)->name, error));
    timer->wrong = true;
    return PG_SYSTEM;
}

/* The second of two runs finds more in the caches, so the two take turns to be the first. */
pg_status timer_add_round(run_timer *timer, timed_files *files, pg_error *error)
{
    const timed_files startup = startup_files(files->who);
    const bool startup_first = files->rounds.count % 2 == 0;
    const bool calls_alone = subject_about(files->who)->driven_plugin && !files->with_startup;
    cost_pair seconds = {0};
    if (!files->with_startup && startup_first)
        PG_TRY(time_file(timer, &startup, calls_alone, &seconds.before, error));
    PG_TRY(time_file(timer, files, calls_alone, &seconds.after, error));
    if (timer->last.run.process.peak_memory > files->memory)
        files->memory = timer->last.run.process.peak_memory;
    if (!files->with_startup && !startup_first)
        PG_TRY(time_file(timer, &startup, calls_alone, &seconds.before, error));
    pair_list_add(&files->rounds, seconds);
    return PG_OK;
}

pg_status timer_choose_count(run_timer *timer, timed_files *files, double *case_seconds,
                             pg_error *error)
{
    const subject_traits *about = subject_about(files->who);
    const double affordable =
        fmin(fmax(about->judge_seconds, LONG_FILE_SECONDS), about->settings.limits.cpu_seconds / 2);
    for (files->count = 1;; files->count *= 10) {
        files->rounds.count = 0;
        PG_TRY(timer_add_round(timer, files, error));
        const double solving = fmax(files->rounds.items->after - files->rounds.items->before, 0);
        *case_seconds = solving / (double)files->count;
        if (files->count == PG_JUDGE_MAX_CASES || 10 * solving > affordable)
            return PG_OK;
    }
}
