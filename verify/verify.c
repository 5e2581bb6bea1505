#include "verify/verify.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "game/random.h"
#include "judge/judge.h"
#include "process/process.h"
#include "process/words.h"
#include "subject/program.h"
#include "support/clock.h"
#include "support/interrupt.h"
#include "support/messages.h"
#include "support/progress.h"
#include "verify/finding/blame.h"
#include "verify/finding/investigate.h"
#include "verify/plan/limit_cases.h"
#include "verify/plan/plan_json.h"
#include "verify/plan/planner.h"
#include "verify/report/checkpoint.h"
#include "verify/report/report.h"
#include "verify/run/cross_check.h"
#include "verify/run/sweep.h"

/* ---- Choosing the plan: a fresh one, or one that a checkpoint or a report stores ------------- */

static int add_to_hash(const char *bytes, size_t size, void *hash)
{
    *(uint64_t *)hash = pg_hash_bytes(*(uint64_t *)hash, bytes, size);
    return 0;
}

static pg_status make_fresh_plan(const request *asked, plan *p, json_t **json, uint64_t *hash,
                                 pg_error *error)
{
    PG_TRY(plan_for_solvers(asked, p, error));
    *json = plan_json(p);
    *hash = 0;
    json_dump_callback(*json, add_to_hash, hash, 0);
    return PG_OK;
}

static pg_status adopt_plan(const request *asked, const report *stored, plan *p, report *r,
                            pg_error *error)
{
    if (!json_equal(stored->plan, r->plan))
        PG_TRY(plan_restore(asked, stored->plan, p, error));
    json_decref(r->plan);
    r->plan = json_incref(stored->plan);
    return PG_OK;
}

static pg_status resume(const request *asked, const report *saved, plan *p, report *r,
                        pg_error *error)
{
    const char *options =
        strcmp(saved->version, "0.1.0") == 0 ? NULL : text_string(&saved->options);
    const char *difference = asked->stored_plan
                                 ? plan_difference(r->plan, saved->plan)
                                 : plan_mismatch(asked, r->plan, saved->plan, options);
    if (saved->shard.index != r->shard.index || saved->shard.count != r->shard.count)
        difference = "shard";
    if (difference)
        return PG_FAIL(error, PG_BAD_INPUT,
                       "found the checkpoint of another plan: they differ in the %s", difference);
    PG_TRY(adopt_plan(asked, saved, p, r, error));
    r->tally = saved->tally;
    r->chunks_done = saved->chunks_done;
    r->seconds = saved->seconds;
    text_add_bytes(&r->warnings, saved->warnings.bytes, saved->warnings.size);
    say_progress("resuming from %s: its %s cases are not run again", asked->checkpoint,
                 format_count(tally_cases(&saved->tally)).chars);
    return PG_OK;
}

typedef struct stored_reports {
    report named; /* by --plan */
    report saved; /* the checkpoint */
} stored_reports;

static void stored_reports_free(stored_reports *stored)
{
    report_free(&stored->named);
    report_free(&stored->saved);
}

static pg_status load_stored(request *asked, stored_reports *stored, pg_error *error)
{
    if (asked->checkpoint)
        PG_TRY(checkpoint_load(asked->checkpoint, &stored->saved, error));
    if (stored->saved.plan && asked->seed.drawn) /* the same command must mean the same plan */
        asked->seed.value = stored->saved.seed;
    if (asked->seed.drawn)
        say_progress("seed %" PRIu64, asked->seed.value);
    if (asked->stored_plan) {
        PG_TRY(report_load(asked->stored_plan, &stored->named, error));
        asked->seed.value = stored->named.seed;
    }
    return PG_OK;
}

static pg_status choose_plan(request *asked, stored_reports *stored, plan *p, report *r,
                             uint64_t *fresh_plan_hash, pg_error *error)
{
    PG_TRY(request_check_outputs(asked, NULL, error));
    const pg_status loaded = load_stored(asked, stored, error);
    report_start(r, asked);
    PG_TRY(loaded);
    PG_TRY(make_fresh_plan(asked, p, &r->plan, fresh_plan_hash, error));
    if (asked->stored_plan) {
        if (adopt_plan(asked, &stored->named, p, r, error) != PG_OK) {
            error_in_file(error, asked->stored_plan);
            return error->status;
        }
        text_clear(&r->options);
        text_add(&r->options, text_string(&stored->named.options));
    }
    if (stored->saved.plan && resume(asked, &stored->saved, p, r, error) != PG_OK)
        return checkpoint_refuse(asked->checkpoint, error);
    return PG_OK;
}

static pg_status admit(const request *asked, const plan *p, pg_error *error)
{
    PG_TRY(plan_require_memory(p, pg_memory_available(), error));
    const pg_status status = sweep_admit(p, error);
    if (status == PG_NO_MEMORY && request_is_default(asked) && !asked->thorough)
        pg_error_append(error, "; --n 10-28 leaves out the largest sizes");
    return status;
}

/*
 * Fills in a plan and a report that are {0}; the report holds what a checkpoint has done already.
 * A stored plan's seed replaces a drawn one in the request. *fresh_plan_hash is that of the plan
 * that the request gives by itself. Free the plan and the report after a failure too.
 */
static pg_status start_run(request *asked, plan *p, report *r, uint64_t *fresh_plan_hash,
                           pg_error *error)
{
    CLEANUP(stored_reports_free) stored_reports stored = {0};
    PG_TRY(choose_plan(asked, &stored, p, r, fresh_plan_hash, error));
    for (size_t i = 0; i < p->subjects.count; i++)
        report_add_subject(r, p->subjects.items[i]);
    return admit(asked, p, error);
}

/* Takes over the leader's plan, if its own request gives the same fresh plan as the leader's. */
static pg_status start_follower(const request *asked, const json_t *leader_plan,
                                uint64_t fresh_plan_hash, plan *p, pg_error *error)
{
    json_auto_t *fresh = NULL;
    uint64_t hash;
    PG_TRY(make_fresh_plan(asked, p, &fresh, &hash, error));
    if (hash != fresh_plan_hash)
        return PG_FAIL(error, PG_BAD_INPUT,
                       "the ranks have different plans: give each the same options, files and "
                       "release, and on mixed processors --isa best");
    if (!json_equal(fresh, leader_plan))
        PG_TRY(plan_restore(asked, leader_plan, p, error));
    return admit(asked, p, error);
}

/* ---- Judging a sample of each plug-in's chunks ---------------------------------------------- */

/* Of a segment we take so many chunks, and then ever fewer, so a long plan takes no longer. */
#define FIRST_CHUNKS 4
#define SLOWEST_CASE 1e9 /* nanoseconds, at the stated cost */

typedef struct sample {
    const plan *plan;
    size_t who;
    const subject *plugin;
    const report *report;
    subject *sanitized; /* or NULL */
    atomic_uint_fast64_t sanitized_cases;
    pthread_mutex_t lock;
    chunk_result failed; /* the earliest */
} sample;

static void sample_free(sample *s)
{
    subject_close(s->sanitized);
    chunk_result_release(&s->failed);
}

static bool is_sampled(const sample *s, chunk c)
{
    const size_range sizes = c.segment->sizes;
    const uint64_t size =
        c.segment->count < c.segment->chunk_size ? c.count : c.segment->chunk_size;
    const uint64_t place = c.offset / size;
    if (c.segment->kind != SEGMENT_LISTED && place >= FIRST_CHUNKS && (place & (place - 1)))
        return false;
    for (unsigned n = sizes.max; n >= sizes.min; n--)
        if (c.segment->shares[n].strides[s->who] > 0)
            return subject_cost(s->plugin, n, 1) <= SLOWEST_CASE;
    return false;
}

static pg_status judge_if_sampled(void *user, uint64_t index, unsigned thread, pg_error *error)
{
    (void)thread;
    sample *s = user;
    const uint64_t number = index * s->report->shard.count + s->report->shard.index - 1;
    const chunk c = plan_chunk(s->plan, number);
    if (!is_sampled(s, c))
        return PG_OK;
    CLEANUP(free_pointer) chunk_cases *made = allocate(1, sizeof *made);
    PG_TRY(generate_isolated(s->plan, &c, made, error));
    size_t count = 0;
    for (size_t i = 0; i < c.count; i++)
        if (stride_takes(c.segment->shares[made->cases[i].n].strides[s->who], made->turns[i]))
            made->cases[count++] = made->cases[i];
    if (count == 0)
        return PG_OK;

    CLEANUP(judge_close_pointer)
    judge *j = judge_open(s->plugin, &(judge_options){s->sanitized});
    CLEANUP(attempt_free) attempt a = {0};
    bool passed;
    PG_TRY(judge_batch(j, made->cases, count, &a, error));
    PG_TRY(judge_sanitized(j, &a, &passed, error));
    s->sanitized_cases += passed ? count : 0;
    if (!verdict_is_finding(a.run.verdict))
        return PG_OK;
    pthread_mutex_lock(&s->lock);
    if (!s->failed.attempt || number < s->failed.number) {
        chunk_result_release(&s->failed);
        s->failed = (chunk_result){number, .attempt = allocate(1, sizeof a)};
        attempt_swap(s->failed.attempt, &a);
    }
    pthread_mutex_unlock(&s->lock);
    return PG_FAIL(error, PG_BAD_INPUT, "a chunk failed"); /* so that no later one starts */
}

/* A compiler may lack sanitizers. Any other failure is the machine's, and is no pass. */
static pg_status build_sanitized(sample *s, report *r, pg_error *error)
{
    const pg_status status = subject_open_sanitized(s->plugin, &s->sanitized, error);
    if (status != PG_BAD_INPUT)
        return status;
    CLEANUP(text_free) text warning = {0};
    text_format(&warning,
                "memory errors were not looked for in %s: ", subject_about(s->plugin)->name);
    text_add_plain(&warning, error->message);
    text_add_new_item(&r->warnings, warning.bytes);
    *error = (pg_error){PG_OK};
    return PG_OK;
}

static pg_status report_sampled_failure(const request *asked, sample *s, report *r, pg_error *error)
{
    const bool sanitized = s->failed.attempt->sanitized;
    const investigation how = {asked, sanitized ? s->sanitized : s->plugin, s->sanitized,
                               .among_solvers = !sanitized, .announces = true};
    CLEANUP(finding_free) finding f = {0};
    finding_locate(&f, s->plan, &s->failed);
    attempt_swap(&f.shown, s->failed.attempt);
    r->complete = false;
    *error = (pg_error){PG_OK};
    PG_TRY(investigate(&how, &f, error));
    report_take_finding(r, &f);
    return PG_OK;
}

/*
 * The sweep runs all solvers in one process, which has no sanitizers and one limit on memory for
 * them all. So a sample of each plug-in's chunks is also judged as a solution's batches are: in a
 * process of its own, and again with sanitizers if we have its source. The sample comes from the
 * first `chunks` of the report's shard.
 */
static pg_status judge_plugins(const request *asked, const plan *p, uint64_t chunks, report *r,
                               pg_error *error)
{
    for (size_t who = 0; who < p->subjects.count && chunks > 0; who++) {
        CLEANUP(sample_free)
        sample s = {p, who, p->subjects.items[who], r, .lock = PTHREAD_MUTEX_INITIALIZER};
        const subject_traits *about = subject_about(s.plugin);
        if (about->reference)
            continue;
        progress_phase("checking %s in processes of its own", about->name);
        if (about->sanitizable)
            PG_TRY(build_sanitized(&s, r, error));
        const double start = clock_now();
        const pg_status status =
            run_on_threads(asked->threads, chunks, judge_if_sampled, &s, error);
        r->seconds += clock_now() - start;
        progress_end();
        if (s.failed.attempt)
            return report_sampled_failure(asked, &s, r, error);
        PG_TRY(status);
        if (s.sanitized_cases > 0)
            WORDS_FORMAT(
                &r->notes,
                "Sanitizers: %s also passed %s of the cases under AddressSanitizer and UBSan.",
                about->name, format_count(s.sanitized_cases).chars);
    }
    return PG_OK;
}

/* ---- Running it ------------------------------------------------------------------------------ */

typedef struct verification {
    request asked; /* with the seed of any stored plan */
    const cluster *peers;
    plan plan;
    scheduler *scheduler;
    text plugin_errors;
} verification;

static void verification_free(verification *v)
{
    scheduler_close(v->scheduler);
    plan_free(&v->plan);
    text_free(&v->plugin_errors);
}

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
    CLEANUP(text_free) text stored = {0};
    if (stored_plan)
        write_json(stored_plan, &stored);
    message.plan_size = stored.size;
    peers->broadcast(&message, sizeof message);
    if (message.plan_size > 0)
        peers->broadcast(stored.bytes, stored.size);
}

static pg_status report_failure(const verification *v, chunk_result *failed, report *r,
                                pg_error *error)
{
    investigation how = {&v->asked, .among_solvers = true, .announces = true};
    CLEANUP(finding_free) finding f = {0};
    PG_TRY(assign_blame(&v->plan, failed, &how.suspect, &f, error));
    PG_TRY(investigate(&how, &f, error));
    report_take_finding(r, &f);
    return PG_OK;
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

/* Leaves a report of nothing, so that no earlier file goes on saying "pass". */
static void report_refusal(const verification *v, report *r)
{
    if (!r->command[0]) /* the files themselves were refused */
        return;
    report_free(r);
    report_start(r, &v->asked);
    if (v->plugin_errors.size > 0)
        report_set_build_error(r, &v->plugin_errors, &v->asked.solvers);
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
        report_refusal(v, r);
        return status;
    }
    pg_error later = {PG_OK};
    if (v->scheduler->failed && report_failure(v, v->scheduler->failed, r, &later) != PG_OK)
        status = pg_error_copy(error, &later);
    /* A plug-in that damages memory may have ended the sweep, in a chunk that is not done. */
    const scheduler *s = v->scheduler;
    if (!s->failed && (status == PG_OK || status == PG_SYSTEM)) {
        const uint64_t chunks = status == PG_OK ? r->chunks_done : s->issued;
        if (judge_plugins(&v->asked, &v->plan, chunks, r, &later) != PG_OK || r->finding)
            status = pg_error_copy(error, &later);
    }
    if (status == PG_OK && !r->finding)
        status = require_cases_for_each(v, r, error);
    r->complete &= status == PG_OK;
    report_add_inputs(r, &v->asked, &v->plan);
    return status;
}

pg_status verify_lead(const request *asked, const cluster *peers, report *r, pg_error *error)
{
    CLEANUP(verification_free) verification v = {*asked, peers};
    v.asked.settings.plugin_errors = &v.plugin_errors;
    return lead(&v, r, error);
}

static pg_status adopt_leader_plan(verification *v, const start_message *message, pg_error *error)
{
    CLEANUP(free_pointer) char *bytes = allocate((size_t)message->plan_size, 1);
    v->peers->broadcast(bytes, (size_t)message->plan_size);
    v->asked.seed.value = message->seed;
    json_auto_t *stored = NULL;
    PG_TRY(parse_strict_json(bytes, (size_t)message->plan_size, &stored, error));
    return start_follower(&v->asked, stored, message->fresh_plan_hash, &v->plan, error);
}

/* Whatever goes wrong here is the leader's to report. */
void verify_follow(const request *asked, const cluster *peers)
{
    start_message message = {0};
    peers->broadcast(&message, sizeof message);
    if (message.plan_size == 0)
        return;
    CLEANUP(verification_free) verification v = {*asked, peers};
    chunk_result trouble = {0};
    interrupt_catch();
    if (adopt_leader_plan(&v, &message, &trouble.error) == PG_OK)
        run_chunks(&v, (chunk_source){peers->exchange});
    else
        peers->exchange(NULL, &trouble);
}
