#include "verify/engine.h"

#include <stdlib.h>
#include <string.h>

#include "pool/pool.h"
#include "support/interrupt.h"
#include "support/messages.h"
#include "support/progress.h"
#include "verify/finding/investigate.h"
#include "verify/report/report_remarks.h"
#include "verify/run/guarded_sweep.h"
#include "verify/slow/slowest.h"
#include "verify/start.h"

typedef struct engine {
    request asked; /* with the seed of any stored plan */
    const cluster *peers;
    plan plan;
    scheduler *scheduler;
    uint64_t slowest_chunk; /* of a solution; these two are under the scheduler's lock */
    double slowest_seconds;
} engine;

/* What the leader tells the followers first. The text of its plan comes next. */
typedef struct start_message {
    bool go; /* false if the leader could not start, and has said why */
    uint64_t seed;
    uint64_t fresh_plan_hash;
    uint64_t plan_size;
} start_message;

/* A solver in our own process needs a guarded sweep; a program has a process of its own. */
static pg_status run_chunks(const engine *e, chunk_source source, pg_error *error)
{
    const sweep work = {&e->plan, e->asked.threads, source};
    return (e->asked.solution ? sweep_run : sweep_guarded)(&work, error);
}

static assignment note_and_exchange(void *user, chunk_result *done)
{
    engine *e = user;
    pthread_mutex_lock(&e->scheduler->lock);
    if (done && done->tally.slowest > e->slowest_seconds) {
        e->slowest_chunk = done->number;
        e->slowest_seconds = done->tally.slowest;
    }
    pthread_mutex_unlock(&e->scheduler->lock);
    return scheduler_exchange(e->scheduler, done);
}

/* Job 0 runs chunks, and job 1 meanwhile serves the followers. */
static pg_status lead_job(void *user, uint64_t index, unsigned thread, pg_error *error)
{
    (void)thread;
    (void)error;
    engine *e = user;
    if (index == 1) {
        e->peers->serve(e->scheduler);
        return PG_OK;
    }
    chunk_result trouble = {0};
    if (run_chunks(e, (chunk_source){note_and_exchange, e}, &trouble.error) != PG_OK)
        scheduler_exchange(e->scheduler, &trouble);
    return PG_OK;
}

static pg_status sweep_plan(engine *e, pg_error *error)
{
    pg_pool *pool = NULL;
    if (e->peers)
        PG_TRY(pg_pool_create(2, &pool, error));
    const pg_status status = pg_pool_run(pool, pg_pool_size(pool), lead_job, e, error);
    pg_pool_destroy(pool);
    return status;
}

/* The failure that the caller has seen already, as the result of the plan's only chunk. */
static void adopt_given_run(engine *e)
{
    const given_cases *given = &e->asked.given;
    const run_result *run = given->run;
    chunk_result result = {.attempt = allocate(1, sizeof(attempt))};
    attempt *a = result.attempt;
    const bool answered = run->verdict == VERDICT_PASS;
    result.failure = (failure){answered ? VERDICT_WRONG_ANSWER : run->verdict,
                               .second = e->plan.subjects.count - 1};
    a->count = given->count;
    memcpy(a->cases, given->cases, given->count * sizeof(pg_perm));
    if (answered)
        memcpy(a->actual, given->winners, given->count * sizeof(pg_winner));
    run_result_copy(&a->run, run);
    scheduler_exchange(e->scheduler, NULL);
    scheduler_exchange(e->scheduler, &result);
}

static void start_followers(const engine *e, const report *r, start_message message)
{
    text stored = {0};
    if (message.go)
        document_write(r->plan, &stored);
    message.plan_size = stored.size;
    e->peers->broadcast(&message, sizeof message);
    if (message.plan_size > 0)
        e->peers->broadcast(stored.bytes, stored.size);
    text_free(&stored);
}

static pg_status lead(engine *e, report *r, pg_error *error)
{
    uint64_t fresh_plan_hash = 0;
    pg_status status = start_run(&e->asked, &e->plan, r, &fresh_plan_hash, error);
    interrupt_catch();
    if (status == PG_OK)
        status = scheduler_open(&e->plan, r, e->asked.checkpoint, &e->scheduler, error);
    if (e->peers)
        start_followers(e, r, (start_message){status == PG_OK, r->seed, fresh_plan_hash});
    if (status == PG_OK) {
        progress_phase("checking%s%s", e->asked.solution ? " " : "",
                       e->asked.solution ? subject_about(e->asked.solution)->name : "");
        if (e->asked.given.run)
            adopt_given_run(e);
        else
            status = sweep_plan(e, error);
    }
    if (status != PG_OK || (status = scheduler_finish(e->scheduler, error)) == PG_BAD_INPUT) {
        report_free(r); /* such as no program of that name */
        return status;
    }
    pg_error later = {PG_OK};
    if (e->scheduler->failed && investigate(&e->asked, &e->plan, e->scheduler->failed, r, &later))
        status = pg_error_copy(error, &later);
    if (status == PG_OK)
        status = slowest_search(&e->asked, &e->plan, e->slowest_chunk, r, error);
    report_add_remarks(r, &e->asked, &e->plan);
    return status;
}

static engine *engine_create(const request *asked, const cluster *peers)
{
    engine *e = allocate(1, sizeof *e);
    if (e) {
        e->asked = *asked;
        e->peers = peers;
    }
    return e;
}

static void engine_destroy(engine *e)
{
    if (e) {
        scheduler_close(e->scheduler);
        plan_free(&e->plan);
    }
    free(e);
    progress_end();
}

pg_status engine_lead(const request *asked, const cluster *peers, report *r, pg_error *error)
{
    engine *e = engine_create(asked, peers);
    if (!e && peers)
        peers->broadcast(&(start_message){false}, sizeof(start_message));
    const pg_status status = e ? lead(e, r, error) : PG_FAIL_MEMORY(error);
    engine_destroy(e);
    return status;
}

pg_status engine_run(const request *asked, report *r, pg_error *error)
{
    return engine_lead(asked, NULL, r, error);
}

static pg_status follow(engine *e, const start_message *message, const char *stored_text,
                        pg_error *error)
{
    json_t *stored;
    e->asked.seed.value = message->seed;
    PG_TRY(document_parse_strict(stored_text, (size_t)message->plan_size, &stored, error));
    const pg_status status =
        start_follower(&e->asked, stored, message->fresh_plan_hash, &e->plan, error);
    json_decref(stored);
    PG_TRY(status);
    interrupt_catch();
    return run_chunks(e, (chunk_source){e->peers->exchange}, error);
}

/* Whatever goes wrong here is the leader's to report. */
void engine_follow(const request *asked, const cluster *peers)
{
    start_message message = {false};
    peers->broadcast(&message, sizeof message);
    if (message.plan_size == 0)
        return;
    char *stored = allocate((size_t)message.plan_size, 1);
    peers->broadcast(stored, (size_t)message.plan_size);
    engine *e = engine_create(asked, peers);
    chunk_result trouble = {0};
    if ((e ? follow(e, &message, stored, &trouble.error) : PG_FAIL_MEMORY(&trouble.error)) != PG_OK)
        peers->exchange(NULL, &trouble);
    engine_destroy(e);
    free(stored);
}
