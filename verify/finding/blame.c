#include "verify/finding/blame.h"

#include <stdlib.h>
#include <string.h>

#include "verify/run/facts.h"
#include "verify/run/generate.h"

typedef struct failed_chunk {
    const plan *plan;
    const failure *failure;
    panel *voters;
    chunk chunk;
    chunk_cases made;
} failed_chunk;

static pg_status add_expected(panel *voters, finding *f, pg_error *error)
{
    double seconds = 0;
    return panel_answer(voters, f, &f->shown, &seconds, error);
}

/* Makes the subject's share of the chunk the finding's input. Returns the failing case's place. */
static size_t take_share(const failed_chunk *c, size_t who, finding *f)
{
    attempt *shown = &f->shown;
    size_t failing = 0;
    f->suspect = c->plan->subjects.items[who];
    for (size_t i = 0; i < c->chunk.count; i++) {
        const share *shared = &c->plan->shares[c->chunk.segment->kind][c->made.cases[i].n];
        if (i == c->failure->position)
            failing = shown->count;
        if (stride_takes(shared->strides[who], c->made.turns[i]))
            shown->cases[shown->count++] = c->made.cases[i];
    }
    return failing;
}

static void blame_for_one(finding *f, const pg_perm *position, pg_winner answer)
{
    attempt *shown = &f->shown;
    shown->count = 1;
    shown->cases[0] = *position;
    shown->actual[0] = answer;
    shown->expected[0] = opposite(answer);
    shown->has_expected = true;
}

/* Its other answers were not kept, and are taken to be right. */
static pg_status blame_for_share(const failed_chunk *c, size_t who, pg_winner answer, finding *f,
                                 pg_error *error)
{
    attempt *shown = &f->shown;
    const size_t failing = take_share(c, who, f);
    if (shown->count > 1)
        PG_TRY(add_expected(c->voters, f, error));
    if (!shown->has_expected) {
        blame_for_one(f, &c->made.cases[c->failure->position], answer);
        return PG_OK;
    }
    memcpy(shown->actual, shown->expected, shown->count * sizeof(pg_winner));
    shown->actual[failing] = answer;
    shown->expected[failing] = opposite(answer);
    return PG_OK;
}

/* The answer to the case itself may be right, and the wrong one be to a related position. */
static pg_status blame_by_facts(const failed_chunk *c, finding *f, pg_error *error)
{
    const pg_perm *position = &c->made.cases[c->failure->position];
    const pg_winner claimed = c->failure->first_answer;
    f->suspect = c->plan->subjects.items[c->failure->second];
    session *solver;
    run_result run = {0};
    violation broken = {&run};
    solver = session_open(f->suspect, &(session_options){.isolated = true});
    const pg_status status = facts_check(solver, position, claimed, &broken, error);
    session_close(solver);
    run_result_free(&run);
    PG_TRY(status);

    for (size_t i = 0; broken.fact && i < broken.count; i++) {
        const vote v = panel_vote(c->voters, &broken.related[i]);
        if (v.lead > 0 && v.winner != broken.answers[i]) {
            blame_for_one(f, &broken.related[i], broken.answers[i]);
            return PG_OK;
        }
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

static pg_status blame_by_vote(const failed_chunk *c, finding *f, pg_error *error)
{
    const failure *what = c->failure;
    const vote v = panel_vote(c->voters, &c->made.cases[what->position]);
    if (v.lead > 0 && v.winner != what->first_answer)
        return blame_for_share(c, what->first, what->first_answer, f, error);
    if (what->by_facts)
        return blame_by_facts(c, f, error);
    if (v.lead > 0)
        return blame_for_share(c, what->second, opposite(what->first_answer), f, error);
    f->suspect = c->plan->subjects.items[what->second]; /* which will not be confirmed */
    blame_for_one(f, &c->made.cases[what->position], opposite(what->first_answer));
    return PG_OK;
}

static pg_status blame_without_run(const plan *p, const chunk_result *failed, panel *voters,
                                   finding *f, pg_error *error)
{
    failed_chunk *c = allocate(1, sizeof *c);
    c->plan = p;
    c->failure = &failed->failure;
    c->voters = voters;
    c->chunk = plan_chunk(p, failed->number);
    f->shown.run.verdict = failed->failure.verdict;
    pg_status status = generate_isolated(p, &c->chunk, &c->made, error);
    if (status == PG_OK && failed->failure.verdict == VERDICT_WRONG_ANSWER) {
        status = blame_by_vote(c, f, error);
    } else if (status == PG_OK) {
        take_share(c, failed->failure.second, f);
        text_add(&f->shown.run.detail, "gave no answers while other solvers ran beside it");
        f->flaky = true;
    }
    free(c);
    return status;
}

/* A run that gave no answers was in another process, so it is repeated here to be seen. */
static pg_status repeat_chunk(const plan *p, chunk_result *failed, pg_error *error)
{
    chunk_result again;
    worker_run_isolated(p, failed->number, &again);
    if (again.error.status == PG_OK && again.attempt) {
        failed->failure = again.failure;
        failed->attempt = again.attempt;
    } else {
        chunk_result_release(&again);
    }
    return pg_error_copy(error, &again.error);
}

static void locate(const plan *p, const chunk_result *failed, finding *f)
{
    const chunk c = plan_chunk(p, failed->number);
    f->index = c.index + failed->failure.position;
    f->source_file = plan_path(p, c.segment);
    if (failed->failure.verdict == VERDICT_WRONG_ANSWER || c.count == 1)
        f->source_case = c.offset + failed->failure.position + 1;
}

pg_status assign_blame(const plan *p, chunk_result *failed, panel *voters, finding *f,
                       pg_error *error)
{
    if (!failed->attempt && failed->failure.verdict != VERDICT_WRONG_ANSWER)
        PG_TRY(repeat_chunk(p, failed, error));
    locate(p, failed, f);
    if (!failed->attempt)
        return blame_without_run(p, failed, voters, f, error);

    f->suspect = p->subjects.items[failed->failure.second];
    f->shown = *failed->attempt;
    f->shown.run.verdict = failed->failure.verdict;
    failed->attempt->run = (run_result){0};
    f->of_solution = plan_checks_solution(p, failed->failure.second);
    if (!f->of_solution) /* the suspect may be the solver that is quickest to ask */
        return PG_OK;
    PG_TRY(add_expected(voters, f, error));
    const size_t size = f->shown.count * sizeof(pg_winner);
    if (f->shown.run.verdict == VERDICT_WRONG_ANSWER &&
        memcmp(f->shown.expected, f->shown.actual, size) == 0)
        return PG_FAIL(error, PG_SYSTEM, "permgame's own solvers disagree; run 'permgame verify'");
    return PG_OK;
}
