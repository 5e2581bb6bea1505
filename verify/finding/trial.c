#include "verify/finding/trial.h"

#include <stdlib.h>
#include <string.h>

#include "support/clock.h"
#include "support/progress.h"
#include "verify/run/facts.h"

#define RUN_OVERHEAD 1e-3 /* seconds, to start a solver and its second opinion afresh */
#define SWEEP_PART 0.3    /* of the budget, for one size in full */

/* The finding's own cases, or its failing case alone, need no second opinion again. */
static void recall_expected(const attempt *shown, attempt *a)
{
    const size_t first = a->count == 1 ? attempt_failing_case(shown) : 0;
    bool known = shown->has_expected && (a->count == 1 || a->count == shown->count);
    for (size_t i = 0; known && i < a->count; i++)
        known = pg_perm_equal(&a->cases[i], &shown->cases[first + i]);
    if (known)
        memcpy(a->expected, shown->expected + first, a->count * sizeof(pg_winner));
    a->has_expected |= known;
}

/* Where no other solver reaches the size, an answer is wrong if it breaks a fact. */
static pg_status expect_by_facts(trials *t, attempt *a, pg_error *error)
{
    CLEANUP(run_result_free) run_result run = {0};
    violation broken = {&run};
    pg_status status = PG_OK;
    for (size_t i = 0; status == PG_OK && i < a->count; i++) {
        status = facts_check(judge_session(t->judge), &a->cases[i], a->actual[i], &broken, error);
        a->expected[i] = broken.fact ? opposite(a->actual[i]) : a->actual[i];
        a->fact = a->fact ? a->fact : broken.fact;
        t->spent += 3 * (RUN_OVERHEAD + 1e-9 * subject_cost(t->suspect, a->cases[i].n, 1));
    }
    a->has_expected = true;
    return status;
}

/* Tables are built anew for each run, at under 1 ns a permutation. That of n = 13 needs a GiB. */
static double table_cost(const subject *who, unsigned n)
{
    const subject_traits *about = subject_about(who);
    const unsigned largest = about->settings.table_memory >= PG_GIB ? 13 : 12;
    return about->builds_table ? 0.1 * (double)pg_factorial(n < largest ? n : largest) : 0;
}

static void spend(trials *t, const attempt *a, double seconds)
{
    const subject *who = t->suspect;
    if (subject_about(who)->reference && a->run.verdict != VERDICT_TIME_LIMIT) {
        uint64_t counts[PG_MAX_N + 1] = {0};
        for (size_t i = 0; i < a->count; i++)
            counts[a->cases[i].n]++;
        t->spent += RUN_OVERHEAD;
        for (unsigned n = 1; n <= PG_MAX_N; n++)
            if (counts[n] > 0)
                t->spent += 1e-9 * (subject_cost(who, n, counts[n]) + table_cost(who, n));
        return;
    }
    /* A probe that the limit stopped took that long, however busy the machine was. */
    const process_result *ended = &a->run.process;
    t->spent += t->probing && ended->end == PROCESS_CPU_LIMIT ? ended->cpu_seconds : seconds;
    if (t->quickest_run == 0 || seconds < t->quickest_run)
        t->quickest_run = seconds;
}

static pg_status run_latest(trials *t, const pg_perm *cases, size_t count, pg_error *error)
{
    const attempt *shown = &t->finding->shown;
    attempt *a = &t->latest;
    const double started_at = clock_now();
    PG_TRY(judge_run(t->judge, cases, count, a, error));
    spend(t, a, clock_now() - started_at);
    if (shown->fact && a->run.verdict == VERDICT_PASS)
        PG_TRY(expect_by_facts(t, a, error));
    else
        recall_expected(shown, a);
    PG_TRY(judge_answers(t->judge, a, error));
    t->spent += a->expected_cost;
    return PG_OK;
}

static void show_latest(trials *t)
{
    attempt *older = &t->latest;
    attempt *shown = &t->finding->shown;
    attempt_swap(shown, older);
    if (older->run.verdict == VERDICT_TIME_LIMIT) { /* the first detail names the real limit */
        text_clear(&shown->run.detail);
        text_add(&shown->run.detail, text_string(&older->run.detail));
    }
}

static pg_status run_copies(trials *t, const pg_perm *position, pg_error *error)
{
    CLEANUP(free_pointer) pg_perm *copies = allocate(t->copies, sizeof *copies);
    for (size_t i = 0; i < t->copies; i++)
        copies[i] = *position;
    return run_latest(t, copies, t->copies, error);
}

trial_outcome trial_run_anyway(trials *t, const pg_perm *cases, size_t count)
{
    const attempt *a = &t->latest;
    const attempt *shown = &t->finding->shown;
    if (t->copies > 0 && count != 1)
        return TRIAL_UNCLEAR;
    progress_phase("shrinking: %zu case%s, n = %u", shown->count, plural(shown->count),
                   shown->cases[attempt_failing_case(shown)].n);
    if (t->trouble.status == PG_OK)
        t->trouble.status = t->copies > 0 ? run_copies(t, cases, &t->trouble)
                                          : run_latest(t, cases, count, &t->trouble);
    if (t->trouble.status != PG_OK)
        return TRIAL_REFUSED;
    if (a->run.verdict != shown->run.verdict)
        return a->run.verdict == VERDICT_PASS ? TRIAL_PASSES : TRIAL_UNCLEAR;
    if (!t->probing && a->count <= shown->count)
        show_latest(t);
    return TRIAL_FAILS;
}

trial_outcome trial_run(trials *t, const pg_perm *cases, size_t count)
{
    return t->spent >= t->budget ? TRIAL_REFUSED : trial_run_anyway(t, cases, count);
}

bool trial_probe(trials *t, const pg_perm *cases, size_t count, double seconds)
{
    session_set_time_limit(judge_session(t->judge), seconds);
    if (t->trouble.status == PG_OK)
        t->trouble.status = judge_run(t->judge, cases, count, &t->latest, &t->trouble);
    session_set_time_limit(judge_session(t->judge), 0);
    return t->trouble.status == PG_OK && t->latest.run.verdict == VERDICT_PASS;
}

static trial_outcome run(void *user, const pg_perm *cases, size_t count)
{
    return trial_run(user, cases, count);
}

static bool affords(void *user, unsigned n, uint64_t cases, uint64_t runs)
{
    const trials *t = user;
    const subject *who = t->suspect;
    const double solving = 2e-9 * subject_cost(who, n, cases / runs + 1);
    const double starting = t->quickest_run > 0 ? t->quickest_run : RUN_OVERHEAD;
    const double needed = (double)runs * (starting + solving);
    return t->copies == 0 && needed < SWEEP_PART * t->budget && t->spent + needed < t->budget;
}

shrink_rules trial_rules(trials *t)
{
    return (shrink_rules){run, affords, t,
                          .large_batches = subject_about(t->suspect)->max_batch == 0};
}
