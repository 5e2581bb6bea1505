#include "verify/finding/blame.h"

#include <stdlib.h>
#include <string.h>

#include "judge/panel.h"
#include "verify/finding/investigate.h"
#include "verify/run/cross_check.h"
#include "verify/run/facts.h"

typedef struct failed_chunk {
    const plan *plan;
    const failure *failure;
    panel voters; /* its suspect is the one that is blamed */
    chunk chunk;
    chunk_cases made;
    fact_batch facts;
    pg_winner answers[MAX_CHUNK]; /* to those */
} failed_chunk;

/* Makes the subject's share of the chunk the finding's input. Returns the failing case's place. */
static size_t take_share(failed_chunk *c, size_t who, finding *f)
{
    CLEANUP(free_pointer) pg_perm *cases = allocate(c->chunk.count, sizeof *cases);
    size_t count = 0;
    size_t failing = 0;
    c->voters.suspect = c->plan->subjects.items[who];
    for (size_t i = 0; i < c->chunk.count; i++) {
        const share *shared = &c->chunk.segment->shares[c->made.cases[i].n];
        if (i == c->failure->position)
            failing = count;
        if (stride_takes(shared->strides[who], c->made.turns[i]))
            cases[count++] = c->made.cases[i];
    }
    /* If none of the chunk's cases was for it, it failed while the facts were being checked. */
    attempt_set_cases(&f->shown, count > 0 ? cases : c->made.cases, count > 0 ? count : 1);
    return failing;
}

void blame_for_one(finding *f, const pg_perm *position, pg_winner answer)
{
    attempt *shown = &f->shown;
    attempt_set_cases(shown, position, 1);
    shown->run.verdict = VERDICT_WRONG_ANSWER;
    shown->actual[0] = answer;
    shown->expected[0] = opposite(answer);
    shown->has_expected = true;
}

/* For one of the finding's cases. Its other answers were not kept, and are taken to be right. */
static pg_status blame_among(failed_chunk *c, size_t failing, pg_winner answer, finding *f,
                             pg_error *error)
{
    attempt *shown = &f->shown;
    const pg_perm position = shown->cases[failing];
    if (shown->count > 1)
        PG_TRY(panel_answer(&c->voters, shown, error));
    if (!shown->has_expected) {
        blame_for_one(f, &position, answer);
        return PG_OK;
    }
    memcpy(shown->actual, shown->expected, shown->count * sizeof(pg_winner));
    shown->actual[failing] = answer;
    shown->expected[failing] = opposite(answer);
    return PG_OK;
}

static pg_status blame_for_share(failed_chunk *c, size_t who, pg_winner answer, finding *f,
                                 pg_error *error)
{
    return blame_among(c, take_share(c, who, f), answer, f, error);
}

/* The first of the cases from `first` to `end` whose answer the vote is against; or `end`. */
static size_t first_outvoted(failed_chunk *c, const pg_perm *cases, const pg_winner *answers,
                             size_t first, size_t end)
{
    for (; first < end; first++) {
        const vote v = panel_vote(&c->voters, &cases[first]);
        if (v.lead > 0 && v.winner != answers[first])
            break;
    }
    return first;
}

/*
 * An answer may be wrong only when it is asked in the same batch. Sets *blamed if it is wrong
 * again.
 */
static pg_status blame_for_fact_batch(failed_chunk *c, session *solver, finding *f, bool *blamed,
                                      pg_error *error)
{
    fact_batch *batch = &c->facts;
    const size_t position = c->failure->position;
    while (batch->next <= position &&
           fact_batch_next(c->plan, &c->chunk, &c->made, c->failure->second, batch))
        continue;
    size_t k = 0;
    while (k < batch->sampled && batch->positions[k] != position)
        k++;
    if (k == batch->sampled)
        return PG_OK;

    const size_t count = batch->starts[batch->sampled];
    CLEANUP(run_result_free) run_result run = {0};
    PG_TRY(session_run(solver, batch->related, count, c->answers, &run, error));
    if (run.verdict != VERDICT_PASS)
        return PG_OK;
    const size_t wrong =
        first_outvoted(c, batch->related, c->answers, batch->starts[k], batch->starts[k + 1]);
    *blamed = wrong < batch->starts[k + 1];
    if (!*blamed)
        return PG_OK;
    attempt_set_cases(&f->shown, batch->related, count);
    return blame_among(c, wrong, c->answers[wrong], f, error);
}

/* The answer to the case itself may be right, and the wrong one be to a related position. */
static pg_status blame_by_facts(failed_chunk *c, finding *f, pg_error *error)
{
    const pg_perm *position = &c->made.cases[c->failure->position];
    const pg_winner claimed = c->failure->first_answer;
    c->voters.suspect = c->plan->subjects.items[c->failure->second];
    CLEANUP(session_close_pointer)
    session *solver = session_open(c->voters.suspect, &(session_options){.isolated = true});
    CLEANUP(run_result_free) run_result run = {0};
    violation broken = {&run};
    bool blamed = false;
    PG_TRY(facts_check(solver, position, claimed, &broken, error));
    if (!broken.fact)
        PG_TRY(blame_for_fact_batch(c, solver, f, &blamed, error));
    if (blamed)
        return PG_OK;

    const size_t asked = broken.fact ? broken.count : 0;
    const size_t wrong = first_outvoted(c, broken.related, broken.answers, 0, asked);
    if (wrong < asked) {
        attempt_set_cases(&f->shown, broken.related, asked);
        return blame_among(c, wrong, broken.answers[wrong], f, error);
    }
    blame_for_one(f, position, claimed);
    f->shown.fact = broken.fact;
    if (!broken.fact) { /* it did not happen again, so which answer was wrong is not known */
        f->shown.fact = "its answers for related positions said otherwise";
        f->shown.has_expected = false;
        f->flaky = true;
    }
    return PG_OK;
}

static pg_status blame_by_vote(failed_chunk *c, finding *f, pg_error *error)
{
    const failure *what = c->failure;
    const vote v = panel_vote(&c->voters, &c->made.cases[what->position]);
    if (v.lead > 0 && v.winner != what->first_answer)
        return blame_for_share(c, what->first, what->first_answer, f, error);
    if (what->by_facts)
        return blame_by_facts(c, f, error);
    if (v.lead > 0)
        return blame_for_share(c, what->second, opposite(what->first_answer), f, error);
    c->voters.suspect = c->plan->subjects.items[what->second]; /* which will not be confirmed */
    blame_for_one(f, &c->made.cases[what->position], opposite(what->first_answer));
    return PG_OK;
}

static pg_status blame_without_run(const plan *p, const chunk_result *failed,
                                   const subject **suspect, finding *f, pg_error *error)
{
    CLEANUP(free_pointer) failed_chunk *c = allocate(1, sizeof *c);
    c->plan = p;
    c->failure = &failed->failure;
    panel_open(&c->voters, NULL, true);
    c->chunk = plan_chunk(p, failed->number);
    f->shown.run.verdict = failed->failure.verdict;
    pg_status status = generate_isolated(p, &c->chunk, &c->made, error);
    if (status == PG_OK && failed->failure.verdict == VERDICT_WRONG_ANSWER) {
        status = blame_by_vote(c, f, error);
    } else if (status == PG_OK) {
        take_share(c, failed->failure.second, f);
        text_add(&f->shown.run.detail, failed->failure.detail[0]
                                           ? failed->failure.detail
                                           : "gave no answers while other solvers ran beside it");
        f->flaky = true;
    }
    *suspect = c->voters.suspect;
    panel_close(&c->voters);
    return status;
}

/* A run that gave no answers was in another process, so it is repeated here to be seen. */
static pg_status repeat_chunk(const plan *p, chunk_result *failed, pg_error *error)
{
    chunk_result again;
    cross_check_isolated(p, failed->number, &again);
    if (again.error.status == PG_OK && again.attempt) {
        failed->failure = again.failure;
        failed->attempt = again.attempt;
    } else {
        chunk_result_release(&again);
    }
    return pg_error_copy(error, &again.error);
}

pg_status assign_blame(const plan *p, chunk_result *failed, const subject **suspect, finding *f,
                       pg_error *error)
{
    if (!failed->attempt && failed->failure.verdict != VERDICT_WRONG_ANSWER &&
        !failed->failure.detail[0])
        PG_TRY(repeat_chunk(p, failed, error));
    finding_locate(f, p, failed);
    if (!failed->attempt)
        return blame_without_run(p, failed, suspect, f, error);
    *suspect = p->subjects.items[failed->failure.second];
    attempt_swap(&f->shown, failed->attempt);
    return PG_OK;
}
