#include "verify/run/cross_check.h"

#include <stdlib.h>
#include <string.h>

#include "process/process.h"
#include "verify/run/facts.h"

/* What is known of one case of the chunk. */
typedef struct case_state {
    uint8_t first; /* the subject that answered first, or NO_SUBJECT */
    uint8_t answer;
    bool cross_checked;
    bool facts_checked;
} case_state;

struct cross_check {
    const plan *plan;
    session_options options;
    pg_context *generator;
    session *sessions[MAX_SUBJECTS];
    uint32_t independent[MAX_SUBJECTS]; /* bit j of element i, if subjects i and j are */
    run_result run;

    chunk chunk;
    const share *shares; /* by size */
    chunk_result *result;
    uint32_t answered; /* bit i, if subject i has answered its share */
    size_t passed;     /* the cases before the failure */
    chunk_cases made;
    case_state states[MAX_CHUNK];

    /* The cases that are put to one subject. */
    pg_perm picked[MAX_CHUNK];
    uint32_t origins[MAX_CHUNK];
    pg_winner answers[MAX_CHUNK];
    fact_batch facts;
};

pg_status cross_check_open(const plan *p, const session_options *options, cross_check **opened,
                           pg_error *error)
{
    cross_check *x = *opened = allocate(1, sizeof *x);
    x->plan = p;
    x->options = *options;
    const subject_list *subjects = &p->subjects;
    for (size_t i = 0; i < subjects->count; i++) {
        x->sessions[i] = session_open(subjects->items[i], options);
        for (size_t j = 0; j < subjects->count; j++)
            if (subjects_independent(subjects->items[i], subjects->items[j]))
                x->independent[i] |= UINT32_C(1) << j;
    }
    return pg_context_create(NULL, &x->generator, error);
}

void cross_check_close(cross_check *x)
{
    for (size_t i = 0; i < x->plan->subjects.count; i++)
        session_close(x->sessions[i]);
    pg_context_destroy(x->generator);
    run_result_free(&x->run);
    free(x);
}

/* ---- Making the cases ------------------------------------------------------------------------ */

/* The CPU seconds after which a solver is taken to hang. A right one needs under one. */
#define USUAL_SECONDS 3
#define BASELINE_SECONDS 60

typedef struct generation {
    const plan *plan;
    const chunk *chunk;
    const pg_solver *solver;
} generation;

static pg_status generate(void *user, void *result, pg_error *error)
{
    const generation *g = user;
    chunk_cases *made = result;
    CLEANUP(pg_context_destroy_pointer) pg_context *context = NULL;
    PG_TRY(pg_context_create(&(pg_options){.solver = g->solver}, &context, error));
    return plan_cases(g->plan, g->chunk, context, made->cases, made->turns, error);
}

pg_status generate_isolated(const plan *p, const chunk *c, chunk_cases *made, pg_error *error)
{
    generation g = {p, c};
    process_call call = {generate, &g, made, sizeof *made, {.cpu_seconds = USUAL_SECONDS}};
    CLEANUP(process_result_free) process_result ending = {0};
    bool returned;
    PG_TRY(process_run_call(&call, &ending, &returned, error));
    if (returned)
        return PG_OK;
    g.solver = pg_solver_find("bottomup");
    call.limits.cpu_seconds = BASELINE_SECONDS;
    PG_TRY(process_run_call(&call, &ending, &returned, error));
    return returned
               ? PG_OK
               : PG_FAIL(error, PG_SYSTEM, "permgame crashed or hung while it made random cases");
}

/* ---- Failures ----------------------------------------------------------------------------- */

/* After a failure we examine only the cases before it, so a new failure is always the earliest. */
static void note_failure(cross_check *x, verdict kind, size_t position, size_t second,
                         bool by_facts)
{
    const case_state *known = &x->states[position];
    x->result->failure = (failure){kind, position, known->first, known->answer, second, by_facts};
    x->passed = position;
    chunk_result_release(x->result);
}

/* The run may never fail in the same way again. */
static void keep_run(cross_check *x, const pg_perm *cases, size_t count)
{
    attempt *kept = x->result->attempt = allocate(1, sizeof *kept);
    attempt_set_cases(kept, cases, count);
    kept->run = x->run;
    x->run = (run_result){0};
}

/* Runs a subject afresh. Unless *answered, its failure has been noted. */
static pg_status ask(cross_check *x, size_t who, const pg_perm *cases, size_t count, bool *answered,
                     pg_error *error)
{
    PG_TRY(session_run(x->sessions[who], cases, count, x->answers, &x->run, error));
    *answered = x->run.verdict == VERDICT_PASS;
    if (!verdict_is_finding(x->run.verdict))
        return PG_OK;
    note_failure(x, x->run.verdict, 0, who, false);
    keep_run(x, cases, count);
    return PG_OK;
}

/* ---- Each subject's share ----------------------------------------------------------------- */

static bool takes(const cross_check *x, size_t who, size_t position)
{
    return stride_takes(x->shares[x->made.cases[position].n].strides[who], x->made.turns[position]);
}

static bool takes_all(const cross_check *x, size_t who)
{
    const size_range sizes = x->chunk.segment->sizes;
    for (unsigned n = sizes.min; n <= sizes.max; n++)
        if (x->shares[n].strides[who] != 1)
            return false;
    return true;
}

static size_t pick_share(cross_check *x, size_t who)
{
    size_t count = 0;
    for (size_t i = 0; i < x->chunk.count; i++) {
        if (takes(x, who, i)) {
            x->picked[count] = x->made.cases[i];
            x->origins[count++] = (uint32_t)i;
        }
    }
    return count;
}

static void compare_answers(cross_check *x, size_t who, size_t count, bool all)
{
    const uint32_t independent = x->independent[who];
    for (size_t k = 0; k < count; k++) {
        const size_t i = all ? k : x->origins[k];
        case_state *known = &x->states[i];
        if (i >= x->passed)
            break;
        if (known->first == NO_SUBJECT) {
            *known = (case_state){(uint8_t)who, (uint8_t)x->answers[k]};
        } else if (known->answer == x->answers[k]) {
            known->cross_checked |= independent >> known->first & 1;
        } else {
            note_failure(x, VERDICT_WRONG_ANSWER, i, who, false);
        }
    }
}

static pg_status run_subject(cross_check *x, size_t who, pg_error *error)
{
    if (x->passed == 0)
        return PG_OK;
    const bool all = takes_all(x, who);
    const size_t count = all ? x->chunk.count : pick_share(x, who);
    const pg_perm *cases = all ? x->made.cases : x->picked;
    if (count == 0)
        return PG_OK;

    bool answered;
    PG_TRY(ask(x, who, cases, count, &answered, error));
    if (!answered)
        return PG_OK;
    x->answered |= UINT32_C(1) << who;
    compare_answers(x, who, count, all);
    return PG_OK;
}

/* ---- Facts -------------------------------------------------------------------------------- */

/* A case that only one solver saw is put to it again, mirrored. */
static pg_status check_mirrors(cross_check *x, size_t who, pg_error *error)
{
    size_t count = 0;
    for (size_t i = 0; i < x->passed; i++) {
        case_state *known = &x->states[i];
        if (!known->cross_checked && known->first == who &&
            facts_mirror(&x->made.cases[i], &x->picked[count])) {
            known->facts_checked = true;
            x->origins[count++] = (uint32_t)i;
        }
    }
    bool answered = false;
    if (count > 0)
        PG_TRY(ask(x, who, x->picked, count, &answered, error));
    for (size_t k = 0; answered && k < count && x->origins[k] < x->passed; k++)
        if (x->answers[k] != x->states[x->origins[k]].answer)
            note_failure(x, VERDICT_WRONG_ANSWER, x->origins[k], who, true);
    return PG_OK;
}

static pg_status check_facts(cross_check *x, size_t position, pg_error *error)
{
    const pg_perm *checked = &x->made.cases[position];
    const size_t who = x->shares[checked->n].facts_subject;
    violation broken;
    broken.result = &x->run;
    PG_TRY(facts_check(x->sessions[who], checked, x->states[position].answer, &broken, error));
    x->states[position].facts_checked = true;
    if (broken.fact)
        note_failure(x, VERDICT_WRONG_ANSWER, position, who, true);
    if (x->run.verdict == VERDICT_PASS)
        return PG_OK;
    note_failure(x, x->run.verdict, position, who, false);
    keep_run(x, broken.related, broken.count);
    return PG_OK;
}

bool fact_batch_next(const plan *p, const chunk *c, const chunk_cases *made, size_t who,
                     fact_batch *batch)
{
    const share *shares = c->segment->shares;
    const size_range sizes = c->segment->sizes;
    bool any = false;
    for (unsigned n = sizes.min; n <= sizes.max; n++)
        any |= shares[n].facts_subject == who && shares[n].facts_stride > 0;

    size_t count = 0;
    batch->sampled = 0;
    while (any && batch->next < c->count && count + FACTS_MOST_RELATED <= USUAL_CHUNK) {
        const size_t i = batch->next++;
        const share *shared = &shares[made->cases[i].n];
        if (shared->facts_subject != who || !stride_takes(shared->facts_stride, made->turns[i]))
            continue;
        batch->positions[batch->sampled] = (uint32_t)i;
        batch->starts[batch->sampled++] = (uint16_t)count;
        count += facts_relate(p->subjects.items[who], &made->cases[i], &batch->related[count]);
        if (sizes.min == sizes.max) /* then each case has the turn after that of the last */
            batch->next = shared->facts_stride < c->count ? i + shared->facts_stride : c->count;
    }
    batch->starts[batch->sampled] = (uint16_t)count;
    return count > 0;
}

static pg_status check_fact_batches(cross_check *x, size_t who, pg_error *error)
{
    const subject *asked = x->plan->subjects.items[who];
    fact_batch *batch = &x->facts;
    batch->next = 0;
    while (batch->next < x->passed && fact_batch_next(x->plan, &x->chunk, &x->made, who, batch)) {
        bool answered;
        PG_TRY(ask(x, who, batch->related, batch->starts[batch->sampled], &answered, error));
        for (size_t k = 0; answered && k < batch->sampled && batch->positions[k] < x->passed; k++) {
            const size_t i = batch->positions[k];
            x->states[i].facts_checked = true;
            if (facts_broken(asked, &x->made.cases[i], x->states[i].answer,
                             &x->answers[batch->starts[k]]))
                note_failure(x, VERDICT_WRONG_ANSWER, i, who, true);
        }
    }
    return PG_OK;
}

static bool all_cross_checked(const cross_check *x)
{
    bool all = true;
    for (size_t i = 0; i < x->passed; i++)
        all &= x->states[i].cross_checked;
    return all;
}

static pg_status check_sample(cross_check *x, pg_error *error)
{
    const bool all_crossed = all_cross_checked(x);
    for (size_t who = 0; !all_crossed && who < x->plan->subjects.count; who++)
        PG_TRY(check_mirrors(x, who, error));
    /*
     * A failure on one of the chunk's own cases is easier to repeat, so a sample never replaces it.
     */
    const bool sampling = x->result->failure.verdict == VERDICT_PASS;
    for (size_t who = 0; sampling && who < x->plan->subjects.count; who++)
        PG_TRY(check_fact_batches(x, who, error));
    for (size_t i = 0; !all_crossed && i < x->passed; i++)
        if (!x->states[i].cross_checked && !x->states[i].facts_checked)
            PG_TRY(check_facts(x, i, error));
    return PG_OK;
}

/* In a child process, with the solvers in it too. Fails unless every fact holds. */
static pg_status check_sample_here(void *user, void *states, pg_error *error)
{
    cross_check *x = user;
    const size_t passed = x->passed;
    for (size_t i = 0; i < x->plan->subjects.count; i++) {
        session_close(x->sessions[i]);
        x->sessions[i] = session_open(x->plan->subjects.items[i], NULL);
    }
    PG_TRY(check_sample(x, error));
    memcpy(states, x->states, passed * sizeof *x->states);
    return x->passed == passed ? PG_OK : PG_FAIL(error, PG_SYSTEM, "a fact does not hold");
}

/*
 * The facts take thousands of small runs, and a process for each would take minutes. So they are
 * first tried all in one process, and run by run only if that goes wrong.
 */
static pg_status check_sample_isolated(cross_check *x, pg_error *error)
{
    CLEANUP(free_pointer) case_state *states = allocate(1, sizeof x->states);
    const process_call call = {check_sample_here, x, states, x->passed * sizeof *states,
                               subject_about(x->plan->subjects.items[0])->settings.limits};
    CLEANUP(process_result_free) process_result ending = {0};
    bool returned;
    const bool held =
        process_run_call(&call, &ending, &returned, &(pg_error){PG_OK}) == PG_OK && returned;
    if (held)
        memcpy(x->states, states, call.result_size);
    return held ? PG_OK : check_sample(x, error);
}

/* ---- A chunk ------------------------------------------------------------------------------ */

static void count_passed_cases(const cross_check *x, tally *t)
{
    const segment *s = x->chunk.segment;
    const pg_perm *cases = x->made.cases;
    for (size_t i = 0, end; i < x->passed; i = end) {
        const unsigned n = cases[i].n;
        size_tally size = t->sizes[n];
        for (end = i; end < x->passed && cases[end].n == n; end++) {
            size.alice += x->states[end].answer == PG_ALICE;
            size.crossed += x->states[end].cross_checked;
            size.facts += x->states[end].facts_checked;
        }
        size.cases += end - i;
        size.ranked += s->kind == SEGMENT_RANKS ? end - i : 0;
        t->sizes[n] = size;
    }
    for (size_t i = 0; s->kind == SEGMENT_RANDOM && i < x->passed && t->families != s->families;
         i++)
        t->families |= family_of_turn(families_at(s->families, cases[i].n), x->made.turns[i]);
    for (uint32_t rest = x->answered; rest != 0; rest &= rest - 1) {
        const size_t who = (size_t)__builtin_ctz(rest);
        const bool all = takes_all(x, who);
        for (unsigned n = s->sizes.min; all && n <= s->sizes.max; n++)
            t->seen[who][n] = t->sizes[n].cases;
        for (size_t i = 0; !all && i < x->passed; i++)
            t->seen[who][cases[i].n] += takes(x, who, i);
    }
}

static pg_status run_chunk(cross_check *x, pg_error *error)
{
    if (x->options.isolated)
        PG_TRY(generate_isolated(x->plan, &x->chunk, &x->made, error));
    else
        PG_TRY(plan_cases(x->plan, &x->chunk, x->generator, x->made.cases, x->made.turns, error));
    x->answered = 0;
    x->passed = x->chunk.count;
    for (size_t i = 0; i < x->chunk.count; i++)
        x->states[i] = (case_state){NO_SUBJECT};
    for (size_t who = 0; who < x->plan->subjects.count; who++)
        PG_TRY(run_subject(x, who, error));
    PG_TRY((x->options.isolated ? check_sample_isolated : check_sample)(x, error));
    count_passed_cases(x, &x->result->tally);
    return PG_OK;
}

void cross_check_chunk(void *user, chunk_result *result)
{
    cross_check *x = user;
    x->result = result;
    x->chunk = plan_chunk(x->plan, result->number);
    x->shares = x->chunk.segment->shares;
    result->error.status = run_chunk(x, &result->error);
}

void cross_check_isolated(const plan *p, uint64_t number, chunk_result *result)
{
    CLEANUP(cross_check_close_pointer) cross_check *x = NULL;
    *result = (chunk_result){number};
    if (cross_check_open(p, &(session_options){.isolated = true}, &x, &result->error) == PG_OK)
        cross_check_chunk(x, result);
}
