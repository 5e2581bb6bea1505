#include "verify/run/worker.h"

#include <stdlib.h>
#include <string.h>

#include "process/call.h"
#include "support/clock.h"
#include "support/interrupt.h"
#include "verify/run/facts.h"
#include "verify/run/generate.h"

/* A chunk is short and always finishes, unless its cases are larger than this... */
#define SHORT_CHUNK_N 20

/* ... and then it may go on for this long once the time is up. */
#define GRACE_SECONDS 2

/*
 * A sanitized build is slow. It gets the first chunks of the plan and one in so many of the rest,
 * unless the plain build took longer than this on them; and it gets all listed cases.
 */
#define SANITIZED_FIRST 64
#define SANITIZED_STRIDE 16
#define SANITIZED_SECONDS 0.5

/* What is known of one case of the chunk. */
typedef struct case_state {
    uint8_t first; /* the subject that answered first, or NO_SUBJECT */
    uint8_t answer;
    bool cross_checked;
    bool facts_checked;
} case_state;

struct worker {
    const plan *plan;
    worker_options options;
    pg_context *generator;
    double deadline;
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
    uint16_t origins[MAX_CHUNK];
    pg_winner answers[MAX_CHUNK];
};

pg_status worker_create(const plan *p, const worker_options *options, worker **created,
                        pg_error *error)
{
    worker *w = *created = allocate(1, sizeof *w);
    w->plan = p;
    w->options = *options;
    if (p->seconds > 0 && !p->finish_required)
        w->deadline = clock_now() + p->seconds + GRACE_SECONDS;
    pg_status status = pg_context_create(NULL, &w->generator, error);
    const subject_list *subjects = &p->subjects;
    for (size_t i = 0; status == PG_OK && i < subjects->count; i++) {
        w->sessions[i] = session_open(subjects->items[i], &options->sessions);
        for (size_t j = 0; j < subjects->count; j++)
            if (subjects_independent(subjects->items[i], subjects->items[j]))
                w->independent[i] |= UINT32_C(1) << j;
    }
    if (status != PG_OK) {
        worker_destroy(w);
        *created = NULL;
    }
    return status;
}

void worker_destroy(worker *w)
{
    if (!w)
        return;
    for (size_t i = 0; i < w->plan->subjects.count; i++)
        session_close(w->sessions[i]);
    pg_context_destroy(w->generator);
    run_result_free(&w->run);
    free(w);
}

void chunk_result_release(chunk_result *result)
{
    if (result->attempt)
        run_result_free(&result->attempt->run);
    free(result->attempt);
    result->attempt = NULL;
}

/* ---- Failures ----------------------------------------------------------------------------- */

/* Only a case before the last failure is ever examined, so this one is the earliest so far. */
static void note_failure(worker *w, verdict kind, size_t position, size_t second, bool by_facts)
{
    const case_state *known = &w->states[position];
    w->result->failure = (failure){kind, position, known->first, known->answer, second, by_facts};
    w->passed = position;
    chunk_result_release(w->result);
}

/* The run may never fail in the same way again. */
static void keep_run(worker *w, const pg_perm *cases, size_t count)
{
    attempt *kept = w->result->attempt = allocate(1, sizeof *kept);
    kept->count = count;
    memcpy(kept->cases, cases, count * sizeof *cases);
    memcpy(kept->actual, w->answers, count * sizeof *w->answers);
    kept->run = w->run;
    w->run = (run_result){0};
}

static void note_running(const worker *w, size_t who)
{
    if (w->options.running)
        atomic_store_explicit(w->options.running, (unsigned)who, memory_order_relaxed);
}

/* Runs a subject afresh. Unless *answered, its failure has been noted. */
static pg_status ask(worker *w, size_t who, const pg_perm *cases, size_t count, bool *answered,
                     pg_error *error)
{
    note_running(w, who);
    PG_TRY(session_run(w->sessions[who], cases, count, w->answers, &w->run, error));
    note_running(w, NO_SUBJECT);
    *answered = w->run.verdict == VERDICT_PASS;
    if (!verdict_is_finding(w->run.verdict))
        return PG_OK;
    note_failure(w, w->run.verdict, 0, who, false);
    keep_run(w, cases, count);
    return PG_OK;
}

/* ---- Each subject's share ----------------------------------------------------------------- */

static bool takes(const worker *w, size_t who, size_t position)
{
    return stride_takes(w->shares[w->made.cases[position].n].strides[who], w->made.turns[position]);
}

static bool takes_all(const worker *w, size_t who)
{
    const size_range sizes = w->chunk.segment->sizes;
    for (unsigned n = sizes.min; n <= sizes.max; n++)
        if (w->shares[n].strides[who] != 1)
            return false;
    return true;
}

static size_t pick_share(worker *w, size_t who)
{
    size_t count = 0;
    for (size_t i = 0; i < w->chunk.count; i++) {
        if (takes(w, who, i)) {
            w->picked[count] = w->made.cases[i];
            w->origins[count++] = (uint16_t)i;
        }
    }
    return count;
}

static bool is_for_sanitizers(const worker *w)
{
    const uint64_t number = w->result->number;
    if (w->result->failure.verdict != VERDICT_PASS)
        return false;
    return w->chunk.segment->kind == SEGMENT_LISTED ||
           ((number < SANITIZED_FIRST || number % SANITIZED_STRIDE == 0) &&
            w->result->tally.slowest < SANITIZED_SECONDS);
}

static void count_launch(worker *w, const process_result *launch)
{
    tally *t = &w->result->tally;
    t->launches = 1;
    t->full_batches =
        w->chunk.count >= PG_JUDGE_MAX_CASES && w->chunk.segment->sizes.min >= PG_JUDGE_MAX_N;
    t->cpu_seconds = t->slowest = launch->cpu_seconds;
    t->peak_memory = launch->peak_memory;
}

/* Returns whether an answer differs from an earlier subject's. */
static bool compare_answers(worker *w, size_t who, size_t count, bool all)
{
    const uint32_t independent = w->independent[who];
    for (size_t k = 0; k < count; k++) {
        const size_t i = all ? k : w->origins[k];
        case_state *known = &w->states[i];
        if (i >= w->passed)
            break;
        if (known->first == NO_SUBJECT) {
            *known = (case_state){(uint8_t)who, (uint8_t)w->answers[k]};
        } else if (known->answer == w->answers[k]) {
            known->cross_checked |= independent >> known->first & 1;
        } else {
            note_failure(w, VERDICT_WRONG_ANSWER, i, who, false);
            return true;
        }
    }
    return false;
}

static pg_status run_subject(worker *w, size_t who, pg_error *error)
{
    const subject *tested = w->plan->subjects.items[who];
    const bool sanitized = tested == w->plan->sanitized;
    if (w->passed == 0 || (sanitized && !is_for_sanitizers(w)))
        return PG_OK;
    const bool all = takes_all(w, who);
    const size_t count = all ? w->chunk.count : pick_share(w, who);
    const pg_perm *cases = all ? w->made.cases : w->picked;
    if (count == 0)
        return PG_OK;

    bool answered;
    PG_TRY(ask(w, who, cases, count, &answered, error));
    const bool solution = plan_checks_solution(w->plan, who);
    if (solution && !sanitized)
        count_launch(w, w->result->attempt ? &w->result->attempt->run.process : &w->run.process);
    if (!answered)
        return PG_OK;
    w->answered |= UINT32_C(1) << who;
    const bool differs = compare_answers(w, who, count, all);
    if (differs && solution)
        keep_run(w, cases, count);
    return PG_OK;
}

/* ---- Facts -------------------------------------------------------------------------------- */

/* A case that only one solver saw is put to it again, mirrored. */
static pg_status check_mirrors(worker *w, size_t who, pg_error *error)
{
    size_t count = 0;
    for (size_t i = 0; i < w->passed; i++) {
        case_state *known = &w->states[i];
        if (!known->cross_checked && known->first == who &&
            facts_mirror(&w->made.cases[i], &w->picked[count])) {
            known->facts_checked = true;
            w->origins[count++] = (uint16_t)i;
        }
    }
    bool answered = false;
    if (count > 0)
        PG_TRY(ask(w, who, w->picked, count, &answered, error));
    for (size_t k = 0; answered && k < count && w->origins[k] < w->passed; k++)
        if (w->answers[k] != w->states[w->origins[k]].answer)
            note_failure(w, VERDICT_WRONG_ANSWER, w->origins[k], who, true);
    return PG_OK;
}

static pg_status check_facts(worker *w, size_t position, pg_error *error)
{
    const pg_perm *checked = &w->made.cases[position];
    const size_t who = w->shares[checked->n].facts_subject;
    violation broken;
    broken.result = &w->run;
    note_running(w, who);
    PG_TRY(facts_check(w->sessions[who], checked, w->states[position].answer, &broken, error));
    note_running(w, NO_SUBJECT);
    w->states[position].facts_checked = true;
    if (broken.fact)
        note_failure(w, VERDICT_WRONG_ANSWER, position, who, true);
    if (w->run.verdict == VERDICT_PASS)
        return PG_OK;
    note_failure(w, w->run.verdict, position, who, false);
    keep_run(w, broken.related, broken.count);
    return PG_OK;
}

static bool all_cross_checked(const worker *w)
{
    bool all = true;
    for (size_t i = 0; i < w->passed; i++)
        all &= w->states[i].cross_checked;
    return all;
}

static pg_status check_sample(worker *w, pg_error *error)
{
    if (!all_cross_checked(w))
        for (size_t who = 0; who < w->plan->subjects.count; who++)
            PG_TRY(check_mirrors(w, who, error));
    /* A failure among the chunk's own cases is the easier to repeat, so no sample replaces it. */
    const bool sampling = w->result->failure.verdict == VERDICT_PASS;
    for (size_t i = 0; i < w->passed; i++) {
        const bool unchecked = !w->states[i].cross_checked && !w->states[i].facts_checked;
        const uint64_t stride = w->shares[w->made.cases[i].n].facts_stride;
        if (unchecked || (sampling && stride_takes(stride, w->made.turns[i])))
            PG_TRY(check_facts(w, i, error));
    }
    return PG_OK;
}

/* In a child process, with the solvers in it too. Fails unless every fact holds. */
static pg_status check_sample_here(void *user, void *states, pg_error *error)
{
    worker *w = user;
    const size_t passed = w->passed;
    for (size_t i = 0; i < w->plan->subjects.count; i++) {
        session_close(w->sessions[i]);
        w->sessions[i] = session_open(w->plan->subjects.items[i], NULL);
    }
    PG_TRY(check_sample(w, error));
    memcpy(states, w->states, passed * sizeof *w->states);
    return w->passed == passed ? PG_OK : PG_FAIL(error, PG_SYSTEM, "a fact does not hold");
}

/*
 * The facts take thousands of small runs, and a process for each would take minutes. So they are
 * first tried all in one process, and run by run only if that goes wrong.
 */
static pg_status check_sample_isolated(worker *w, pg_error *error)
{
    case_state *states = allocate(1, sizeof w->states);
    const process_call call = {check_sample_here, w, states, w->passed * sizeof *states,
                               subject_about(w->plan->subjects.items[0])->settings.limits};
    process_result ending = {0};
    bool returned;
    const bool held =
        process_run_call(&call, &ending, &returned, &(pg_error){PG_OK}) == PG_OK && returned;
    if (held)
        memcpy(w->states, states, call.result_size);
    process_result_free(&ending);
    free(states);
    return held ? PG_OK : check_sample(w, error);
}

/* ---- A chunk ------------------------------------------------------------------------------ */

static void count_passed_cases(const worker *w, tally *t)
{
    const segment *s = w->chunk.segment;
    const pg_perm *cases = w->made.cases;
    if (s->saved) {
        t->saved = w->passed;
        return;
    }
    for (size_t i = 0, end; i < w->passed; i = end) {
        const unsigned n = cases[i].n;
        size_tally size = t->sizes[n];
        for (end = i; end < w->passed && cases[end].n == n; end++) {
            size.alice += w->states[end].answer == PG_ALICE;
            size.crossed += w->states[end].cross_checked;
            size.facts += w->states[end].facts_checked;
        }
        size.cases += end - i;
        size.ranked += s->kind == SEGMENT_RANKS ? end - i : 0;
        t->sizes[n] = size;
    }
    for (size_t i = 0; s->kind == SEGMENT_RANDOM && i < w->passed && t->families != s->families;
         i++)
        t->families |= family_of_turn(families_at(s->families, cases[i].n), w->made.turns[i]);
    for (uint32_t rest = w->answered; rest != 0; rest &= rest - 1) {
        const size_t who = (size_t)__builtin_ctz(rest);
        const bool all = takes_all(w, who);
        for (unsigned n = s->sizes.min; all && n <= s->sizes.max; n++)
            t->seen[who][n] = t->sizes[n].cases;
        for (size_t i = 0; !all && i < w->passed; i++)
            t->seen[who][cases[i].n] += takes(w, who, i);
    }
}

static pg_status run_chunk(worker *w, pg_error *error)
{
    if (w->options.sessions.isolated)
        PG_TRY(generate_isolated(w->plan, &w->chunk, &w->made, error));
    else
        PG_TRY(plan_cases(w->plan, &w->chunk, w->generator, w->made.cases, w->made.turns, error));
    w->answered = 0;
    w->passed = w->chunk.count;
    for (size_t i = 0; i < w->chunk.count; i++)
        w->states[i] = (case_state){NO_SUBJECT};
    for (size_t who = 0; who < w->plan->subjects.count; who++)
        PG_TRY(run_subject(w, who, error));
    PG_TRY((w->options.sessions.isolated ? check_sample_isolated : check_sample)(w, error));
    count_passed_cases(w, &w->result->tally);
    return PG_OK;
}

void worker_run(worker *w, uint64_t number, chunk_result *result)
{
    memset(result, 0, sizeof *result);
    result->number = number;
    w->result = result;
    w->chunk = plan_chunk(w->plan, number);
    w->shares = w->plan->shares[w->chunk.segment->kind];
    const double deadline = w->chunk.segment->sizes.max > SHORT_CHUNK_N ? w->deadline : 0;
    for (size_t i = 0; i < w->plan->subjects.count; i++)
        session_set_deadline(w->sessions[i], deadline);
    result->error.status = run_chunk(w, &result->error);
    result->overdue = result->error.status == PG_INTERRUPTED && !interrupt_signal();
}

void worker_run_isolated(const plan *p, uint64_t number, chunk_result *result)
{
    worker *w;
    *result = (chunk_result){number};
    if (worker_create(p, &(worker_options){{.isolated = true}}, &w, &result->error) == PG_OK)
        worker_run(w, number, result);
    worker_destroy(w);
}
