#include "verify/run/worker.h"

#include <stdlib.h>
#include <string.h>

#include "support/clock.h"
#include "support/interrupt.h"
#include "verify/run/facts.h"

#define NOBODY UINT8_MAX

/* A chunk is brief and always finishes, unless its cases are larger than this... */
#define BRIEF_N 20

/* ... and then it may go on for this long once the time is up. */
#define GRACE_SECONDS 2

/* What is known of one case of the chunk. */
typedef struct standing {
    uint8_t first; /* the subject that answered first, or NOBODY */
    uint8_t answer;
    bool crossed;
    bool facts;
} standing;

struct worker {
    const plan *plan;
    pg_context *generator;
    double deadline;
    session sessions[MAX_SUBJECTS];

    chunk chunk;
    const share *shares; /* by size */
    chunk_result *result;
    size_t sound; /* the cases before the first suspicious one */
    pg_perm cases[MAX_CHUNK];
    uint64_t turns[MAX_CHUNK];
    standing standings[MAX_CHUNK];

    /* The cases that are put to one subject. */
    pg_perm picked[MAX_CHUNK];
    uint16_t origins[MAX_CHUNK];
    pg_winner answers[MAX_CHUNK];
};

pg_status worker_create(const plan *p, const pg_context *sibling, worker **created, pg_error *error)
{
    worker *w = *created = calloc(1, sizeof *w);
    if (!w)
        return PG_FAIL_MEMORY(error);
    w->plan = p;
    if (p->seconds > 0 && !p->finish_required)
        w->deadline = clock_now() + p->seconds + GRACE_SECONDS;
    for (size_t i = 0; i < p->subject_count; i++)
        w->sessions[i] = (session){p->subjects[i], sibling};
    const pg_status status = pg_context_create(NULL, &w->generator, error);
    if (status != PG_OK) {
        free(w);
        *created = NULL;
    }
    return status;
}

void worker_destroy(worker *w)
{
    if (!w)
        return;
    for (size_t i = 0; i < w->plan->subject_count; i++)
        session_close(&w->sessions[i]);
    pg_context_destroy(w->generator);
    free(w);
}

void chunk_result_release(chunk_result *result)
{
    if (result->run)
        solution_result_free(result->run);
    free(result->run);
    result->run = NULL;
}

/* Only a case before the last suspicious one is ever examined, so this is the earliest so far. */
static void suspect(worker *w, verdict kind, size_t position, size_t second, bool by_facts)
{
    const standing *s = &w->standings[position];
    w->result->suspicion = (suspicion){kind, position, s->first, s->answer, second, by_facts};
    w->sound = position;
}

static bool takes(const worker *w, size_t who, size_t position)
{
    return stride_takes(w->shares[w->cases[position].n].strides[who], w->turns[position]);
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
            w->picked[count] = w->cases[i];
            w->origins[count++] = (uint16_t)i;
        }
    }
    return count;
}

/* A program that seems to be at fault may never do the same again, so its run is kept. */
static pg_status note_launch(worker *w, session *s, pg_error *error)
{
    tally *t = &w->result->tally;
    t->launches = 1;
    t->cpu_seconds = t->slowest = s->run.run.cpu_seconds;
    t->peak_memory = s->run.run.peak_memory;
    if (w->result->suspicion.verdict == VERDICT_PASS)
        return PG_OK;
    w->result->run = malloc(sizeof *w->result->run);
    if (!w->result->run)
        return PG_FAIL_MEMORY(error);
    *w->result->run = s->run;
    s->run = (solution_result){0};
    return PG_OK;
}

static pg_status run_subject(worker *w, size_t who, pg_error *error)
{
    session *s = &w->sessions[who];
    const bool all = takes_all(w, who);
    const size_t count = all ? w->chunk.count : pick_share(w, who);
    if (count == 0)
        return PG_OK;
    verdict outcome;
    PG_TRY(session_run(s, all ? w->cases : w->picked, count, w->answers, &outcome, error));
    if (outcome != VERDICT_PASS)
        suspect(w, outcome, 0, who, false);

    for (size_t k = 0; k < count; k++) {
        const size_t i = all ? k : w->origins[k];
        standing *known = &w->standings[i];
        if (i >= w->sound)
            break;
        if (known->first == NOBODY)
            *known = (standing){(uint8_t)who, (uint8_t)w->answers[k]};
        else if (known->answer != w->answers[k])
            suspect(w, VERDICT_WRONG_ANSWER, i, who, false);
        else
            known->crossed |= w->plan->subjects[known->first].solver != s->subject.solver;
    }
    return s->subject.program ? note_launch(w, s, error) : PG_OK;
}

/* A case that only one solver saw is put to it again, mirrored. */
static pg_status check_mirrors(worker *w, size_t who, pg_error *error)
{
    size_t count = 0;
    for (size_t i = 0; i < w->sound; i++) {
        standing *known = &w->standings[i];
        if (!known->crossed && known->first == who &&
            facts_mirror(&w->cases[i], &w->picked[count])) {
            known->facts = true;
            w->origins[count++] = (uint16_t)i;
        }
    }
    if (count == 0)
        return PG_OK;
    verdict outcome;
    PG_TRY(session_run(&w->sessions[who], w->picked, count, w->answers, &outcome, error));
    for (size_t k = 0; k < count && w->origins[k] < w->sound; k++)
        if (w->answers[k] != w->standings[w->origins[k]].answer)
            suspect(w, VERDICT_WRONG_ANSWER, w->origins[k], who, true);
    return PG_OK;
}

static pg_status check_facts(worker *w, size_t position, pg_error *error)
{
    const size_t who = w->shares[w->cases[position].n].facts_subject;
    session *s = &w->sessions[who];
    violation broken;
    PG_TRY(session_reset(s, error));
    PG_TRY(facts_check(s->context, s->subject.solver, &w->cases[position],
                       w->standings[position].answer, &broken, error));
    w->standings[position].facts = true;
    if (broken.fact)
        suspect(w, VERDICT_WRONG_ANSWER, position, who, true);
    return PG_OK;
}

static bool all_crossed(const worker *w)
{
    bool all = true;
    for (size_t i = 0; i < w->sound; i++)
        all &= w->standings[i].crossed;
    return all;
}

static pg_status check_sample(worker *w, pg_error *error)
{
    if (!all_crossed(w))
        for (size_t who = 0; who < w->plan->subject_count; who++)
            PG_TRY(check_mirrors(w, who, error));
    for (size_t i = 0; i < w->sound; i++) {
        const bool unchecked = !w->standings[i].crossed && !w->standings[i].facts;
        if (unchecked || stride_takes(w->shares[w->cases[i].n].facts_stride, w->turns[i]))
            PG_TRY(check_facts(w, i, error));
    }
    return PG_OK;
}

static void count_sound_cases(const worker *w, tally *t)
{
    const segment *s = w->chunk.segment;
    if (s->saved) {
        t->saved = w->sound;
        return;
    }
    for (size_t i = 0, end; i < w->sound; i = end) {
        const unsigned n = w->cases[i].n;
        size_tally size = t->sizes[n];
        for (end = i; end < w->sound && w->cases[end].n == n; end++) {
            size.alice += w->standings[end].answer == PG_ALICE;
            size.crossed += w->standings[end].crossed;
            size.facts += w->standings[end].facts;
        }
        size.cases += end - i;
        size.ranked += s->kind == SEGMENT_RANKS ? end - i : 0;
        t->sizes[n] = size;
    }
    for (size_t i = 0; s->kind == SEGMENT_RANDOM && i < w->sound && t->families != s->families; i++)
        t->families |= family_of_turn(families_at(s->families, w->cases[i].n), w->turns[i]);
    for (size_t who = 0; who < w->plan->subject_count; who++) {
        const bool all = takes_all(w, who);
        for (unsigned n = s->sizes.min; all && n <= s->sizes.max; n++)
            t->seen[who][n] = t->sizes[n].cases;
        for (size_t i = 0; !all && i < w->sound; i++)
            t->seen[who][w->cases[i].n] += takes(w, who, i);
    }
}

static pg_status run_chunk(worker *w, pg_error *error)
{
    PG_TRY(plan_cases(w->plan, &w->chunk, w->generator, w->cases, w->turns, error));
    w->sound = w->chunk.count;
    for (size_t i = 0; i < w->chunk.count; i++)
        w->standings[i] = (standing){NOBODY};
    for (size_t who = 0; who < w->plan->subject_count; who++)
        PG_TRY(run_subject(w, who, error));
    PG_TRY(check_sample(w, error));
    count_sound_cases(w, &w->result->tally);
    return PG_OK;
}

void worker_run(worker *w, uint64_t number, chunk_result *result)
{
    memset(result, 0, sizeof *result);
    result->number = number;
    w->result = result;
    w->chunk = plan_chunk(w->plan, number);
    w->shares = w->plan->shares[w->chunk.segment->kind];
    for (size_t i = 0; i < w->plan->subject_count; i++)
        w->sessions[i].deadline = w->chunk.segment->sizes.max > BRIEF_N ? w->deadline : 0;
    result->error.status = run_chunk(w, &result->error);
    result->overdue = result->error.status == PG_INTERRUPTED && !interrupt_signal();
}
