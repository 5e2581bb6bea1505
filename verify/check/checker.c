#include "verify/check/checker.h"

#include "judge/judge.h"
#include "process/process.h"
#include "support/clock.h"
#include "support/files.h"
#include "support/progress.h"
#include "verify/finding/investigate.h"
#include "verify/plan/plan_inputs.h"
#include "verify/plan/plan_json.h"
#include "verify/plan/planner.h"
#include "verify/run/sweep.h"

static void start_report(const checker *c)
{
    report *r = c->report;
    report_start(r, c->asked);
    report_set_solution(r, subject_about(c->judged));
    r->legal_only = !c->asked->increasing;
    CLEANUP(judge_close_pointer) judge *j = judge_open(c->judged, NULL);
    report_add_subject(r, judge_reference(j));
    report_add_subject(r, c->judged);
    if (c->sanitized)
        report_add_subject(r, c->sanitized);
}

/* ---- Failures ----------------------------------------------------------------------------- */

/* `f` says where the run was found. */
static pg_status report_failure(const checker *c, attempt *failed, finding *f, pg_error *error)
{
    const investigation how = {
        .asked = c->asked,
        .suspect = failed->sanitized ? c->sanitized : c->judged,
        .sanitized = c->sanitized,
        .announces = c->announces,
        .legal_only = c->report->legal_only,
        .cleared_upto = failed->sanitized ? 0 : report_exhaustive_size(c->report),
    };
    attempt_swap(&f->shown, failed);
    c->report->complete = false;
    PG_TRY(investigate(&how, f, error));
    report_take_finding(c->report, f);
    return PG_OK;
}

pg_status checker_take_failure(const checker *c, attempt *failed, pg_error *error)
{
    CLEANUP(finding_free) finding f = {.index = attempt_passed_cases(failed)};
    return report_failure(c, failed, &f, error);
}

/* ---- One batch ---------------------------------------------------------------------------- */

/* For a run of the ordinary build. The cases that pass are added to `covered`. */
static pg_status count_run(const checker *c, judge *j, attempt *a, build_choice builds,
                           tally *covered, pg_error *error)
{
    bool passed_sanitized = false;
    tally_add_launch(&c->report->tally, a);
    if (builds == BOTH_BUILDS)
        PG_TRY(judge_sanitized(j, a, &passed_sanitized, error));
    tally_add_passed(covered, a, passed_sanitized);
    return PG_OK;
}

static pg_status run_batch(const checker *c, timed_batch *batch, build_choice builds,
                           tally *covered, pg_error *error)
{
    CLEANUP(judge_close_pointer) judge *j = judge_open(c->judged, &(judge_options){c->sanitized});
    CLEANUP(attempt_free) attempt a = {0};
    judge_set_ending(j, batch->ending);
    PG_TRY(judge_batch(j, batch->cases, batch->count, &a, error));
    batch->seconds = a.run.process.cpu_seconds;
    PG_TRY(count_run(c, j, &a, builds, covered, error));
    return a.run.verdict == VERDICT_PASS ? PG_OK : checker_take_failure(c, &a, error);
}

pg_status checker_run_batch(const checker *c, timed_batch *batch, build_choice builds,
                            pg_error *error)
{
    return run_batch(c, batch, builds, &(tally){0}, error);
}

pg_status checker_run_only(const checker *c, timed_batch *batch, pg_error *error)
{
    start_report(c);
    c->report->complete = true;
    return run_batch(c, batch, BOTH_BUILDS, &c->report->tally, error);
}

/* ---- Raw files ---------------------------------------------------------------------------- */

/* After a finding, a file is only listed. */
static pg_status run_raw_file(const checker *c, judge *j, const char *path, json_t *inputs,
                              pg_error *error)
{
    CLEANUP(text_free) text bytes = {0};
    CLEANUP(finding_free) finding f = {.index = tally_cases(&c->report->tally)};
    attempt *a = &f.shown;
    PG_TRY(file_read(path, RAW_INPUT_LIMIT, &bytes, error));
    PG_TRY(attempt_set_bytes(a, &bytes, error));
    json_t *row = json_pack(
        "{s:o, s:I, s:b, s:b, s:b, s:s}", "file", string_of_bytes(path, strlen(path)), "cases",
        (json_int_t)a->count, "exact",
        a->count > 0 && is_in_judges_layout(&bytes, a->cases, a->count, a->ending), "rewritten",
        false, "malformed", attempt_is_malformed(a), "result", "not reached");
    json_array_append_new(inputs, row);
    if (c->report->finding)
        return PG_OK;
    PG_TRY(judge_input(j, a, error));
    PG_TRY(count_run(c, j, a, BOTH_BUILDS, &c->report->tally, error));
    if (a->run.verdict != VERDICT_PASS) {
        text_add(&f.source_file, path);
        f.source_case = a->run.verdict == VERDICT_WRONG_ANSWER ? attempt_failing_case(a) + 1 : 0;
        f.index += attempt_passed_cases(a);
        PG_TRY(report_failure(c, a, &f, error));
    }
    const verdict result = c->report->finding ? c->report->verdict : VERDICT_PASS;
    json_object_set_new(row, "result", json_string(verdict_name(result)));
    return PG_OK;
}

pg_status checker_run_raw(const checker *c, pg_error *error)
{
    CLEANUP(text_free) text paths = {0};
    PG_TRY(judge_admit_raw(c->judged, error));
    PG_TRY(list_input_files(&c->asked->inputs, &paths, error));
    start_report(c);
    json_t *inputs = json_array();
    report_set_field(c->report, "inputs", inputs);
    CLEANUP(judge_close_pointer) judge *j = judge_open(c->judged, &(judge_options){c->sanitized});
    const double started_at = clock_now();
    for (const char *path = NULL; (path = text_next_item(&paths, path));) {
        PG_TRY(run_raw_file(c, j, path, inputs, error));
        c->report->seconds = clock_now() - started_at;
    }
    c->report->complete = !c->report->finding;
    return PG_OK;
}

/* ---- A plan ------------------------------------------------------------------------------- */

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
    judge_set_ending(s->judge, c.segment->ending);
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

static pg_status sweep_plan(const checker *c, const plan *p, scheduler *chunks,
                            timed_batch *slowest, pg_error *error)
{
    progress_phase("checking %s", subject_about(c->judged)->name);
    const unsigned threads = c->asked->threads;
    pg_status status =
        run_on_threads(threads, threads, run_thread, &(solution_sweep){c, chunks, slowest}, error);
    if (status != PG_OK || (status = scheduler_finish(chunks, error)) == PG_BAD_INPUT) {
        report_free(c->report); /* as when there is no program of that name */
        return status;
    }
    if (chunks->failed) {
        CLEANUP(finding_free) finding f = {0};
        pg_error later = {PG_OK};
        finding_locate(&f, p, chunks->failed);
        if (report_failure(c, chunks->failed->attempt, &f, &later) != PG_OK)
            status = pg_error_copy(error, &later);
    }
    report_add_inputs(c->report, c->asked, p);
    return status;
}

pg_status checker_run_plan(const checker *c, timed_batch *slowest, pg_error *error)
{
    CLEANUP(judge_close_pointer) judge *j = judge_open(c->judged, NULL);
    CLEANUP(plan_free) plan p = {0};
    request asked = *c->asked;
    const unsigned max_n = subject_about(c->judged)->max_n;
    if (asked.sizes.min == 0 && max_n >= PG_JUDGE_MIN_N && max_n < PG_JUDGE_MAX_N)
        asked.sizes = (size_range){PG_JUDGE_MIN_N, max_n};
    PG_TRY(plan_for_solution(&asked, &p, error));
    const subject *const subjects[] = {judge_reference(j), c->judged, c->sanitized};
    plan_give_all_cases_to(&p, subjects, c->sanitized ? 3 : 2);
    PG_TRY(sweep_admit(&p, error));
    start_report(c);
    c->report->plan = plan_json(&p);
    scheduler *chunks;
    PG_TRY(scheduler_open(&p, c->report, NULL, &chunks, error));
    const pg_status status = sweep_plan(c, &p, chunks, slowest, error);
    progress_end();
    scheduler_close(chunks);
    return status;
}
