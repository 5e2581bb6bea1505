#include "verify/finding/inquiry.h"

#include <stdlib.h>
#include <string.h>

#include "support/messages.h"
#include "verify/finding/story.h"
#include "verify/finding/trial.h"
#include "verify/run/facts.h"

/* Seconds of shrinking. One run that reaches the time limit would use up most of that. */
#define SOLVER_BUDGET 3
#define PROGRAM_BUDGET 15
#define TIME_LIMITS_IN_BUDGET 4

/* Above this size a second solver takes long, and is asked only about a disputed answer. */
#define QUICKLY_CONFIRMED_N 20

typedef struct inquiry {
    const request *asked;
    const plan *plan;
    const suspicion *suspicion;
    finding *finding;
    referee judges;
    trials trials;

    chunk chunk;
    pg_perm cases[MAX_CHUNK]; /* of the chunk; later, what is being shrunk */
    uint64_t turns[MAX_CHUNK];
} inquiry;

static pg_status confirm_case(referee *judges, finding *f, size_t index, ruling *decided,
                              pg_error *error)
{
    observation *seen = &f->seen;
    PG_TRY(referee_rule(judges, &seen->cases[index], decided, error));
    if (f->suspect.program &&
        (!referee_is_sure(judges, decided) || decided->winner != seen->expected[index]))
        return PG_FAIL(error, PG_SYSTEM, "permgame's own solvers disagree; run 'permgame verify'");
    seen->expected[index] = decided->winner;
    return PG_OK;
}

pg_status confirm_answers(referee *judges, finding *f, pg_error *error)
{
    const observation *seen = &f->seen;
    ruling decided;
    f->backer_count = 0;
    if (seen->fact)
        return PG_OK;
    const size_t culprit = observation_culprit(seen);
    for (size_t i = 0; i < seen->count; i++)
        if (i != culprit && seen->cases[i].n <= QUICKLY_CONFIRMED_N)
            PG_TRY(confirm_case(judges, f, i, &decided, error));
    if (seen->verdict != VERDICT_WRONG_ANSWER && seen->cases[culprit].n > QUICKLY_CONFIRMED_N)
        return PG_OK;
    PG_TRY(confirm_case(judges, f, culprit, &decided, error));
    for (size_t i = 0; i < judges->count; i++) {
        const subject *who = &judges->panel[i].subject;
        const bool itself =
            who->solver == f->suspect.solver && subject_level(who) == subject_level(&f->suspect);
        if ((decided.backers >> i & 1) && !itself)
            f->backers[f->backer_count++] = *who;
    }
    return PG_OK;
}

/* The suspect's share of the chunk, with the answers that are known of it. */
static pg_status accuse(inquiry *q, size_t who, pg_winner answer, pg_error *error)
{
    finding *f = q->finding;
    observation *seen = &f->seen;
    f->suspect = q->plan->subjects[who];
    size_t culprit = 0;
    for (size_t i = 0; i < q->chunk.count; i++) {
        const share *shared = &q->plan->shares[q->chunk.segment->kind][q->cases[i].n];
        if (i == q->suspicion->position)
            culprit = seen->count;
        if (stride_takes(shared->strides[who], q->turns[i]))
            seen->cases[seen->count++] = q->cases[i];
    }
    PG_TRY(pg_solve_batch(q->judges.eldest, seen->cases, seen->count, seen->expected, error));
    memcpy(seen->actual, seen->expected, seen->count * sizeof(pg_winner));
    if (seen->verdict == VERDICT_WRONG_ANSWER) {
        seen->actual[culprit] = answer;
        seen->expected[culprit] = opposite(answer);
    }
    return PG_OK;
}

static void accuse_of_one(inquiry *q, const pg_perm *position, pg_winner answer)
{
    observation *seen = &q->finding->seen;
    seen->count = 1;
    seen->cases[0] = *position;
    seen->actual[0] = answer;
    seen->expected[0] = opposite(answer);
}

/* The answer to the case itself may be right, and the wrong one be to a related position. */
static pg_status blame_by_facts(inquiry *q, const pg_perm *position, pg_error *error)
{
    const pg_winner claimed = q->suspicion->first_answer;
    q->finding->suspect = q->plan->subjects[q->suspicion->second];
    session s = {q->finding->suspect, q->judges.eldest};
    violation broken = {0};
    pg_status status = session_reset(&s, error);
    if (status == PG_OK)
        status = facts_check(s.context, s.subject.solver, position, claimed, &broken, error);
    session_close(&s);
    PG_TRY(status);

    for (size_t i = 0; broken.fact && i < broken.count; i++) {
        ruling decided;
        PG_TRY(referee_rule(&q->judges, &broken.related[i], &decided, error));
        if (decided.winner != broken.answers[i]) {
            accuse_of_one(q, &broken.related[i], broken.answers[i]);
            return PG_OK;
        }
    }
    accuse_of_one(q, position, claimed);
    q->finding->seen.fact = broken.fact ? broken.fact : "its mirror image got the other answer";
    return PG_OK;
}

static pg_status blame(inquiry *q, pg_error *error)
{
    const suspicion *s = q->suspicion;
    const pg_perm *position = &q->cases[s->position];
    if (s->verdict != VERDICT_WRONG_ANSWER)
        return accuse(q, s->second, PG_BOB, error);
    ruling decided;
    PG_TRY(referee_rule(&q->judges, position, &decided, error));
    if (decided.winner != s->first_answer)
        return accuse(q, s->first, s->first_answer, error);
    if (s->by_facts)
        return blame_by_facts(q, position, error);
    return accuse(q, s->second, opposite(s->first_answer), error);
}

static void take_original_run(finding *f, chunk_result *suspicious)
{
    observation *seen = &f->seen;
    if (!f->suspect.program)
        return;
    seen->run = *suspicious->run;
    *suspicious->run = (solution_result){0};
    if (seen->verdict == VERDICT_WRONG_ANSWER)
        solution_parse_output(seen->run.run.output.bytes, seen->run.run.output.size, seen->actual,
                              seen->count, &seen->run.detail);
}

static void announce(inquiry *q)
{
    finding *f = q->finding;
    pg_error error;
    text line = {0};
    story_headline(f, &line);
    say("%s: %s", verdict_name(f->seen.verdict), text_string(&line));
    text_free(&line);
    if (finding_save(f, q->asked, &f->original_path, &error) == PG_OK)
        say("saved %s; shrinking", f->original_path.bytes);
}

static unsigned cleared_size(const inquiry *q, const tally *covered, bool legal_only)
{
    /* A solver's finding must not depend on what this shard happened to run. */
    if (!q->finding->suspect.program || legal_only != q->plan->legal_only)
        return 0;
    unsigned n = legal_only;
    while (n < PG_MAX_RANK_N && covered->sizes[n + 1].ranked == population(n + 1, legal_only))
        n++;
    return n;
}

static double budget_for(const inquiry *q)
{
    if (!q->finding->suspect.program)
        return SOLVER_BUDGET;
    if (q->asked->shrink_seconds > 0)
        return q->asked->shrink_seconds;
    const bool slow = q->finding->seen.verdict == VERDICT_TIME_LIMIT;
    return PROGRAM_BUDGET +
           (slow ? TIME_LIMITS_IN_BUDGET * q->asked->program.limits.cpu_seconds : 0);
}

static bool same_cases(const observation *seen, const pg_perm *cases, size_t count)
{
    bool same = seen->count == count;
    for (size_t i = 0; same && i < count; i++)
        same = pg_perm_equal(&seen->cases[i], &cases[i]);
    return same;
}

/* Every run that fails as the first did becomes f->seen, so stopping at any point loses nothing. */
static void reduce(inquiry *q, const tally *covered)
{
    finding *f = q->finding;
    observation *seen = &f->seen;
    trials *t = &q->trials;
    shrink_rules rules = trial_rules(t);
    rules.legal_only = q->plan->legal_only;
    for (size_t i = 0; i < seen->count; i++)
        rules.legal_only &= !pg_perm_is_increasing(&seen->cases[i]);
    rules.cleared_upto = cleared_size(q, covered, rules.legal_only);

    t->budget = budget_for(q);
    const trial_outcome again = rules.run(t, seen->cases, seen->count);
    f->flaky = again == TRIAL_PASSES || again == TRIAL_UNCLEAR;
    if (again != TRIAL_FAILS)
        return;
    t->spent = 0;
    trial_demand_margin(t);

    const pg_perm culprit = seen->cases[observation_culprit(seen)];
    if (seen->count > 1 && seen->verdict == VERDICT_WRONG_ANSWER)
        rules.run(t, &culprit, 1);
    size_t count = seen->count;
    memcpy(q->cases, seen->cases, count * sizeof(pg_perm));
    f->minimal = shrink(&rules, q->cases, &count);

    /* Once more, lest the shrinking was luck; but a time limit takes too long to repeat idly. */
    t->spent = 0;
    if (seen->verdict != VERDICT_TIME_LIMIT || !same_cases(seen, q->cases, count)) {
        const trial_outcome last = rules.run(t, q->cases, count);
        f->flaky = last == TRIAL_PASSES && seen->verdict != VERDICT_MEMORY_LIMIT;
        f->minimal &= last == TRIAL_FAILS;
    }
    const bool adds_up =
        seen->verdict == VERDICT_TIME_LIMIT || seen->verdict == VERDICT_OUTPUT_LIMIT;
    if (seen->count > 1 && !adds_up && observation_culprit(seen) == seen->count - 1)
        f->passes_alone = rules.run(t, &seen->cases[seen->count - 1], 1) == TRIAL_PASSES;
}

static pg_status conduct(inquiry *q, chunk_result *suspicious, const tally *covered,
                         pg_error *error)
{
    finding *f = q->finding;
    q->chunk = plan_chunk(q->plan, suspicious->number);
    f->index = q->chunk.index + q->suspicion->position;
    f->seen.verdict = q->suspicion->verdict;
    PG_TRY(referee_open(&q->judges, error));
    PG_TRY(plan_cases(q->plan, &q->chunk, q->judges.eldest, q->cases, q->turns, error));
    PG_TRY(blame(q, error));
    take_original_run(f, suspicious);
    if (f->suspect.program)
        PG_TRY(confirm_answers(&q->judges, f, error));
    announce(q);

    q->trials.suspect = (session){f->suspect, q->judges.eldest};
    q->trials.judges = &q->judges;
    q->trials.by_facts = f->seen.fact != NULL;
    q->trials.kept = &f->seen;
    reduce(q, covered);
    if (q->trials.failure.status != PG_OK)
        say("shrinking stopped: %s", q->trials.failure.message);
    return confirm_answers(&q->judges, f, error);
}

pg_status inquire(const request *asked, const plan *p, chunk_result *suspicious,
                  const tally *covered, finding **found, pg_error *error)
{
    inquiry *q = calloc(1, sizeof *q);
    *found = calloc(1, sizeof **found);
    if (!q || !*found) {
        free(q);
        return PG_FAIL_MEMORY(error);
    }
    q->asked = asked;
    q->plan = p;
    q->suspicion = &suspicious->suspicion;
    q->finding = *found;
    const pg_status status = conduct(q, suspicious, covered, error);
    session_close(&q->trials.suspect);
    referee_close(&q->judges);
    free(q);
    return status;
}
