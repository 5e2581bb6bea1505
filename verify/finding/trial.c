#include "verify/finding/trial.h"

#include <string.h>

#include "support/clock.h"
#include "verify/run/facts.h"

#define TIME_MARGIN 1.25
#define RUN_OVERHEAD 2e4 /* nanoseconds, to start two solvers afresh */
#define SWEEP_PART 0.3   /* of the budget, for one size in full */

static pg_status judge_by_facts(trials *t, observation *seen, pg_error *error)
{
    const subject *who = &t->suspect.subject;
    for (size_t i = 0; i < seen->count; i++) {
        violation broken;
        PG_TRY(facts_check(t->suspect.context, who->solver, &seen->cases[i], seen->actual[i],
                           &broken, error));
        const bool alice = (seen->actual[i] == PG_ALICE) != (broken.fact != NULL);
        seen->expected[i] = alice ? PG_ALICE : PG_BOB;
        seen->fact = seen->fact ? seen->fact : broken.fact;
        t->spent += 3e-9 * subject_cost(who, seen->cases[i].n, 1);
    }
    return PG_OK;
}

static pg_status judge_by_witness(trials *t, observation *seen, pg_error *error)
{
    for (size_t first = 0, end; first < seen->count; first = end) {
        const unsigned n = seen->cases[first].n;
        for (end = first; end < seen->count && seen->cases[end].n == n;)
            end++;
        session *witness = referee_witness(t->judges, &t->suspect.subject, n, end - first);
        if (!witness) { /* nobody can contradict it here */
            memcpy(seen->expected + first, seen->actual + first, (end - first) * sizeof(pg_winner));
            continue;
        }
        if (!witness->context) /* only the suspect has to start afresh each time */
            PG_TRY(session_reset(witness, error));
        PG_TRY(pg_solve_batch(witness->context, seen->cases + first, end - first,
                              seen->expected + first, error));
        t->spent += 1e-9 * (subject_cost(&witness->subject, n, end - first) +
                            subject_cost(&t->suspect.subject, n, end - first));
    }
    return PG_OK;
}

static pg_status trial_run(trials *t, const pg_perm *cases, size_t count, pg_error *error)
{
    observation *seen = &t->latest;
    const double started_at = clock_now();
    memmove(seen->cases, cases, count * sizeof *cases);
    seen->count = count;
    seen->fact = NULL;
    PG_TRY(session_run(&t->suspect, seen->cases, count, seen->actual, &seen->verdict, error));
    if (t->suspect.subject.program) {
        const double seconds = clock_now() - started_at;
        t->spent += seconds;
        t->quickest = t->quickest > 0 && t->quickest < seconds ? t->quickest : seconds;
    }
    t->spent += 1e-9 * RUN_OVERHEAD;

    PG_TRY((t->by_facts ? judge_by_facts : judge_by_witness)(t, seen, error));
    if (seen->verdict == VERDICT_PASS &&
        memcmp(seen->expected, seen->actual, count * sizeof(pg_winner)) != 0)
        seen->verdict = VERDICT_WRONG_ANSWER;
    return PG_OK;
}

void trial_demand_margin(trials *t)
{
    if (t->kept->verdict != VERDICT_TIME_LIMIT)
        return;
    t->unstretched = t->suspect.subject.program;
    t->stretched = *t->unstretched;
    t->stretched.limits.cpu_seconds *= TIME_MARGIN;
    t->suspect.subject.program = &t->stretched;
}

static void keep_latest(trials *t)
{
    const observation *seen = &t->latest;
    observation *kept = t->kept;
    kept->count = seen->count;
    kept->fact = seen->fact;
    memcpy(kept->cases, seen->cases, seen->count * sizeof(pg_perm));
    memcpy(kept->expected, seen->expected, seen->count * sizeof(pg_winner));
    memcpy(kept->actual, seen->actual, seen->count * sizeof(pg_winner));
    const solution_result older = kept->run;
    kept->run = t->suspect.run;
    t->suspect.run = older;
    if (t->unstretched) {
        text_clear(&kept->run.detail);
        process_describe(&kept->run.run, &t->unstretched->limits, &kept->run.detail);
    }
}

static trial_outcome run(void *user, const pg_perm *cases, size_t count)
{
    trials *t = user;
    if (t->spent > t->budget || t->failure.status != PG_OK ||
        trial_run(t, cases, count, &t->failure) != PG_OK)
        return TRIAL_REFUSED;
    const bool marginal =
        t->unstretched && t->suspect.run.run.cpu_seconds > t->unstretched->limits.cpu_seconds;
    if (t->latest.verdict != t->kept->verdict)
        return t->latest.verdict == VERDICT_PASS && !marginal ? TRIAL_PASSES : TRIAL_UNCLEAR;
    if (count <= t->kept->count)
        keep_latest(t);
    return TRIAL_FAILS;
}

static bool affords(void *user, unsigned n, uint64_t cases, uint64_t runs)
{
    const trials *t = user;
    const double solving = 2 * subject_cost(&t->suspect.subject, n, cases / runs + 1);
    const double needed = (double)runs * (t->quickest + 1e-9 * (RUN_OVERHEAD + solving));
    return needed < SWEEP_PART * t->budget && t->spent + needed < t->budget;
}

shrink_rules trial_rules(trials *t)
{
    return (shrink_rules){run, affords, t};
}
