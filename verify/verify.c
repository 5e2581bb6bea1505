#include "verify/verify.h"

#include <stdlib.h>

#include "support/interrupt.h"
#include "support/progress.h"
#include "support/threads.h"
#include "verify/finding/blame.h"
#include "verify/finding/investigate.h"
#include "verify/report/report_remarks.h"
#include "verify/run/guarded_sweep.h"
#include "verify/start.h"

typedef struct verification {
    request asked; /* with the seed of any stored plan */
    const cluster *peers;
    plan plan;
    scheduler *scheduler;
} verification;

/* What the leader tells the followers first. The text of its plan comes next. */
typedef struct start_message {
    uint64_t seed;
    uint64_t fresh_plan_hash;
    uint64_t plan_size; /* 0 if the leader could not start, and has said why */
} start_message;

/* An error is handed in as if it were a result, so that it stops the whole cluster. */
static void run_chunks(const verification *v, chunk_source from)
{
    chunk_result trouble = {0};
    if (sweep_guarded(&v->plan, v->asked.threads, from, &trouble.error) != PG_OK)
        from.exchange(from.user, &trouble);
}

/* Job 0 runs chunks, and job 1 meanwhile serves the followers. */
static pg_status lead_job(void *user, uint64_t index, unsigned thread, pg_error *error)
{
    (void)thread;
    (void)error;
    const verification *v = user;
    if (index == 0)
        run_chunks(v, (chunk_source){scheduler_exchange, v->scheduler});
    else
        v->peers->serve(v->scheduler);
    return PG_OK;
}

/* `stored_plan` is NULL to send them away. */
static void start_followers(const cluster *peers, const json_t *stored_plan, start_message message)
{
    text stored = {0};
    if (stored_plan)
        write_json(stored_plan, &stored);
    message.plan_size = stored.size;
    peers->broadcast(&message, sizeof message);
    if (message.plan_size > 0)
        peers->broadcast(stored.bytes, stored.size);
    text_free(&stored);
}

static pg_status report_failure(const verification *v, chunk_result *failed, report *r,
                                pg_error *error)
{
    investigation how = {&v->asked, .among_solvers = true, .announces = true};
    finding f = {0};
    pg_status status = assign_blame(&v->plan, failed, &how.suspect, &f, error);
    if (status == PG_OK)
        status = investigate(&how, &f, error);
    if (status == PG_OK)
        report_take_finding(r, &f);
    finding_free(&f);
    return status;
}

/* The run is no pass if the user named a solver that then got no case. */
static pg_status require_cases_for_each(const verification *v, const report *r, pg_error *error)
{
    for (size_t who = 0; v->asked.solvers.size > 0 && who < v->plan.subjects.count; who++) {
        const subject_traits *about = subject_about(v->plan.subjects.items[who]);
        if (plan_largest_size_for(&v->plan, who) == 0 && tally_cases(&r->tally) > 0)
            return PG_FAIL(error, PG_SYSTEM,
                           "%.300s was not checked: the plan has no case that is small enough for "
                           "it (its largest n is %u)",
                           about->name, about->max_n);
        if (r->shard.count == 1 && r->complete && tally_cases(&r->tally) > 0 &&
            tally_seen(&r->tally, who) == 0)
            return PG_FAIL(error, PG_SYSTEM,
                           "%.300s was not checked: time ran out before its first case",
                           about->label);
    }
    return PG_OK;
}

static pg_status lead(verification *v, report *r, pg_error *error)
{
    uint64_t fresh_plan_hash = 0;
    pg_status status = start_run(&v->asked, &v->plan, r, &fresh_plan_hash, error);
    interrupt_catch();
    if (status == PG_OK)
        status = scheduler_open(&v->plan, r, v->asked.checkpoint, &v->scheduler, error);
    if (v->peers)
        start_followers(v->peers, status == PG_OK ? r->plan : NULL,
                        (start_message){r->seed, fresh_plan_hash});
    progress_phase("checking");
    const unsigned jobs = v->peers ? 2 : 1;
    if (status == PG_OK)
        status = run_on_threads(jobs, jobs, lead_job, v, error);
    if (status != PG_OK || (status = scheduler_finish(v->scheduler, error)) == PG_BAD_INPUT) {
        report_free(r);
        return status;
    }
    pg_error later = {PG_OK};
    if (v->scheduler->failed && report_failure(v, v->scheduler->failed, r, &later) != PG_OK)
        status = pg_error_copy(error, &later);
    if (status == PG_OK && !r->finding)
        status = require_cases_for_each(v, r, error);
    r->complete &= status == PG_OK;
    report_add_inputs(r, &v->asked, &v->plan);
    return status;
}

pg_status verify_lead(const request *asked, const cluster *peers, report *r, pg_error *error)
{
    verification v = {*asked, peers};
    const pg_status status = lead(&v, r, error);
    scheduler_close(v.scheduler);
    plan_free(&v.plan);
    return status;
}

static pg_status adopt_leader_plan(verification *v, const start_message *message, pg_error *error)
{
    char *bytes = allocate((size_t)message->plan_size, 1);
    v->peers->broadcast(bytes, (size_t)message->plan_size);
    v->asked.seed.value = message->seed;
    json_t *stored;
    pg_status status = parse_strict_json(bytes, (size_t)message->plan_size, &stored, error);
    if (status == PG_OK)
        status = start_follower(&v->asked, stored, message->fresh_plan_hash, &v->plan, error);
    json_decref(stored);
    free(bytes);
    return status;
}

/* Whatever goes wrong here is the leader's to report. */
void verify_follow(const request *asked, const cluster *peers)
{
    start_message message = {0};
    peers->broadcast(&message, sizeof message);
    if (message.plan_size == 0)
        return;
    verification v = {*asked, peers};
    chunk_result trouble = {0};
    interrupt_catch();
    if (adopt_leader_plan(&v, &message, &trouble.error) == PG_OK)
        run_chunks(&v, (chunk_source){peers->exchange});
    else
        peers->exchange(NULL, &trouble);
    plan_free(&v.plan);
}
