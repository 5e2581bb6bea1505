#include "verify/finding/trial.h"

#include <string.h>

#include "support/clock.h"
#include "support/progress.h"
#include "verify/run/facts.h"

#define RUN_OVERHEAD 1e-3 /* seconds, to start a solver and its second opinion afresh */
#define SWEEP_PART 0.3    /* of the budget, for one size in full */

static bool same_cases(const pg_perm *a, const pg_perm *b, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!pg_perm_equal(&a[i], &b[i]))
            return false;
    return true;
}

/* The finding's own cases, or its failing case alone, need no second opinion again. */
static bool recall_expected(const attempt *shown, attempt *a)
{
    const size_t first = a->count == 1 ? attempt_failing_case(shown) : 0;
    a->has_expected = shown->has_expected && (a->count == 1 || a->count == shown->count) &&
                      same_cases(a->cases, shown->cases + first, a->count);
    if (a->has_expected)
        memcpy(a->expected, shown->expected + first, a->count * sizeof(pg_winner));
    return a->has_expected;
}

/* Where no other solver reaches the size, an answer is wrong if it breaks a fact. */
static pg_status expect_by_facts(trials *t, attempt *a, pg_error *error)
{
    run_result run = {0};
    violation broken = {&run};
    pg_status status = PG_OK;
    for (size_t i = 0; status == PG_OK && i < a->count; i++) {
        status = facts_check(t->suspect, &a->cases[i], a->actual[i], &broken, error);
        a->expected[i] = broken.fact ? opposite(a->actual[i]) : a->actual[i];
        a->fact = a->fact ? a->fact : broken.fact;
        t->spent += 3 * (RUN_OVERHEAD + 1e-9 * subject_cost(t->finding->suspect, a->cases[i].n, 1));
    }
    run_result_free(&run);
    a->has_expected = true;
    return status;
}

static pg_status judge_answers(trials *t, attempt *a, pg_error *error)
{
    const attempt *shown = &t->finding->shown;
    if (shown->fact)
        PG_TRY(expect_by_facts(t, a, error));
    else if (!recall_expected(shown, a))
        PG_TRY(panel_answer(t->voters, t->finding, a, &t->spent, error));
    if (a->has_expected && memcmp(a->expected, a->actual, a->count * sizeof(pg_winner)) != 0)
        a->run.verdict = VERDICT_WRONG_ANSWER;
    return PG_OK;
}

static void spend(trials *t, const attempt *a, double seconds)
{
    const subject *who = t->finding->suspect;
    if (subject_about(who)->reference && a->run.verdict != VERDICT_TIME_LIMIT) {
        t->spent += RUN_OVERHEAD + 1e-9 * subject_cost(who, a->cases[0].n, a->count);
        if (subject_about(who)->builds_table) /* anew for each run, at under 1 ns a permutation */
            t->spent += 1e-10 * (double)pg_factorial(a->cases[0].n < 12 ? a->cases[0].n : 12);
        return;
    }
    /* A probe that the limit stopped took that long, however busy the machine was. */
    const process_result *ended = &a->run.process;
    t->spent += t->probing && ended->end == PROCESS_CPU_LIMIT ? ended->cpu_seconds : seconds;
    if (t->quickest_run == 0 || seconds < t->quickest_run)
        t->quickest_run = seconds;
}

static pg_status run_latest(trials *t, pg_error *error)
{
    attempt *a = &t->latest;
    a->fact = NULL;
    a->has_expected = false;
    const double started_at = clock_now();
    PG_TRY(session_run(t->suspect, a->cases, a->count, a->actual, &a->run, error));
    spend(t, a, clock_now() - started_at);
    return a->run.verdict == VERDICT_PASS ? judge_answers(t, a, error) : PG_OK;
}

static void show_latest(trials *t)
{
    attempt *a = &t->latest;
    attempt *shown = &t->finding->shown;
    if (!a->has_expected)
        recall_expected(shown, a);
    shown->count = a->count;
    shown->fact = a->fact;
    shown->has_expected = a->has_expected;
    memcpy(shown->cases, a->cases, a->count * sizeof(pg_perm));
    memcpy(shown->expected, a->expected, a->count * sizeof(pg_winner));
    memcpy(shown->actual, a->actual, a->count * sizeof(pg_winner));
    const run_result older = shown->run;
    shown->run = a->run;
    a->run = older;
    if (older.verdict == VERDICT_TIME_LIMIT) { /* the first detail names the real limit */
        a->run.detail = shown->run.detail;
        shown->run.detail = older.detail;
    }
}

trial_outcome trial_run_anyway(trials *t, const pg_perm *cases, size_t count)
{
    attempt *a = &t->latest;
    const attempt *shown = &t->finding->shown;
    if (t->copies > 0 && count != 1)
        return TRIAL_UNCLEAR;
    memmove(a->cases, cases, count * sizeof *cases);
    for (a->count = count; a->count < t->copies; a->count++)
        a->cases[a->count] = a->cases[0];
    progress_phase("shrinking: %zu case%s, n = %u", shown->count, plural(shown->count),
                   shown->cases[attempt_failing_case(shown)].n);
    if (t->trouble.status != PG_OK || run_latest(t, &t->trouble) != PG_OK)
        return TRIAL_REFUSED;
    if (a->run.verdict != shown->run.verdict)
        return a->run.verdict == VERDICT_PASS && a->has_expected ? TRIAL_PASSES : TRIAL_UNCLEAR;
    if (!t->probing && a->count <= shown->count)
        show_latest(t);
    return TRIAL_FAILS;
}

trial_outcome trial_run(trials *t, const pg_perm *cases, size_t count)
{
    return t->spent >= t->budget ? TRIAL_REFUSED : trial_run_anyway(t, cases, count);
}

static trial_outcome run(void *user, const pg_perm *cases, size_t count)
{
    return trial_run(user, cases, count);
}

static bool affords(void *user, unsigned n, uint64_t cases, uint64_t runs)
{
    const trials *t = user;
    const subject *who = t->finding->suspect;
    const double solving = 2e-9 * subject_cost(who, n, cases / runs + 1);
    const double starting = t->quickest_run > 0 ? t->quickest_run : RUN_OVERHEAD;
    const double needed = (double)runs * (starting + solving);
    return t->copies == 0 && needed < SWEEP_PART * t->budget && t->spent + needed < t->budget;
}

shrink_rules trial_rules(trials *t)
{
    return (shrink_rules){run, affords, t,
                          .large_batches = subject_about(t->finding->suspect)->max_batch == 0};
}
