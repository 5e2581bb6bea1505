#include "verify/check/solution_sweep.h"

#include "judge/judge.h"
#include "process/process.h"

typedef struct solution_sweep {
    const checker *checker;
    scheduler *chunks;
    timed_batch *slowest; /* under the scheduler's lock */
} solution_sweep;

/* One thread's part. */
typedef struct sweeper {
    const solution_sweep *sweep;
    judge *judge;
    pg_context *generator;
    attempt attempt;
} sweeper;

static void note_if_slowest(const solution_sweep *sweep, const attempt *a)
{
    timed_batch *slowest = sweep->slowest;
    pthread_mutex_lock(&sweep->chunks->lock);
    if (slowest && a->run.process.cpu_seconds > slowest->seconds) {
        *slowest = (timed_batch){.seconds = a->run.process.cpu_seconds};
        for (size_t i = 0; i < a->count; i++)
            if (!pg_perm_is_increasing(&a->cases[i]))
                slowest->cases[slowest->count++] = a->cases[i];
    }
    pthread_mutex_unlock(&sweep->chunks->lock);
}

static void count_passed_cases(const segment *s, const attempt *a, const uint64_t *turns,
                               bool passed_sanitized, tally *t)
{
    const size_t passed = attempt_passed_cases(a);
    if (s->saved) {
        t->saved = passed;
        return;
    }
    tally_add_passed(t, a, passed_sanitized);
    t->sizes[s->sizes.min].ranked = s->kind == SEGMENT_RANKS ? passed : 0;
    for (size_t i = 0; s->kind == SEGMENT_RANDOM && i < passed; i++)
        t->families |= family_of_turn(families_at(s->families, a->cases[i].n), turns[i]);
}

static pg_status judge_chunk(sweeper *s, chunk_result *result, pg_error *error)
{
    const plan *p = s->sweep->chunks->plan;
    const chunk c = plan_chunk(p, result->number);
    attempt *a = &s->attempt;
    pg_perm cases[PG_JUDGE_MAX_CASES];
    uint64_t turns[PG_JUDGE_MAX_CASES];
    PG_TRY(plan_cases(p, &c, s->generator, cases, turns, error));
    PG_TRY(judge_batch(s->judge, cases, c.count, a, error));
    tally_add_launch(&result->tally, a);
    note_if_slowest(s->sweep, a);

    bool passed_sanitized = false;
    if (c.segment->kind == SEGMENT_LISTED || judge_samples(result->number, a))
        PG_TRY(judge_sanitized(s->judge, a, &passed_sanitized, error));
    count_passed_cases(c.segment, a, turns, passed_sanitized, &result->tally);
    if (a->run.verdict != VERDICT_PASS) {
        result->failure = (failure){a->run.verdict, attempt_passed_cases(a)};
        result->attempt = allocate(1, sizeof *a);
        attempt_swap(result->attempt, a);
    }
    return PG_OK;
}

static void run_chunk(void *user, chunk_result *result)
{
    result->error.status = judge_chunk(user, result, &result->error);
}

static pg_status run_thread(void *user, uint64_t index, unsigned thread, pg_error *error)
{
    (void)index;
    (void)thread;
    const solution_sweep *sweep = user;
    sweeper s = {sweep};
    PG_TRY(pg_context_create(NULL, &s.generator, error));
    s.judge = judge_open(sweep->checker->judged, &(judge_options){sweep->checker->sanitized});
    sweep_chunks((chunk_source){scheduler_exchange, sweep->chunks}, run_chunk, &s);
    attempt_free(&s.attempt);
    judge_close(s.judge);
    pg_context_destroy(s.generator);
    return PG_OK;
}

pg_status sweep_solution(const checker *c, scheduler *chunks, timed_batch *slowest, pg_error *error)
{
    const unsigned threads = c->asked->threads;
    return run_on_threads(threads, threads, run_thread, &(solution_sweep){c, chunks, slowest},
                          error);
}
