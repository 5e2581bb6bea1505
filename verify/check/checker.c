#include "verify/check/checker.h"

#include "judge/judge.h"
#include "process/words.h"
#include "support/messages.h"
#include "support/progress.h"
#include "verify/check/solution_sweep.h"
#include "verify/finding/investigate.h"
#include "verify/plan/plan_json.h"
#include "verify/plan/planner.h"
#include "verify/report/report_remarks.h"

pg_status checker_build(const request *asked, const char *path, solution *built, text *build_errors,
                        text *warnings, pg_error *error)
{
    PG_TRY(solution_open(path, &(solution_options){asked->settings, asked->threads}, built,
                         build_errors, error));
    words_add_list(warnings, &subject_about(built->judged)->warnings);
    if (built->unsanitized.size > 0) {
        text_add(warnings, "memory errors were not looked for: ");
        text_add_item(warnings, built->unsanitized.bytes);
    }
    return PG_OK;
}

void say_turn(size_t index, size_t count, const char *path, const char *outcome)
{
    text name = {0};
    text_add_plain(&name, path);
    say("%zu of %zu: %s%s%s", index + 1, count, text_string(&name), outcome ? ": " : "",
        outcome ? outcome : "");
    text_free(&name);
}

static void start_report(const checker *c)
{
    report *r = c->report;
    report_start(r, c->asked);
    report_set_solution(r, subject_about(c->judged));
    r->legal_only = !c->asked->increasing;
    judge *j = judge_open(c->judged, NULL);
    report_add_subject(r, judge_reference(j));
    judge_close(j);
    report_add_subject(r, c->judged);
    if (c->sanitized)
        report_add_subject(r, c->sanitized);
}

/* ---- Failures ----------------------------------------------------------------------------- */

/* `f` says where the run was found, and is freed. */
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
    const pg_status status = investigate(&how, f, error);
    if (status == PG_OK)
        report_take_finding(c->report, f);
    finding_free(f);
    return status;
}

pg_status checker_take_failure(const checker *c, attempt *failed, pg_error *error)
{
    return report_failure(c, failed, &(finding){.index = attempt_passed_cases(failed)}, error);
}

/* ---- One batch ---------------------------------------------------------------------------- */

/* The cases that pass are added to `covered`. */
static pg_status run_batch(const checker *c, timed_batch *batch, build_choice builds,
                           tally *covered, pg_error *error)
{
    judge *j = judge_open(c->judged, &(judge_options){c->sanitized});
    attempt a = {0};
    bool passed_sanitized = false;
    pg_status status = judge_batch(j, batch->cases, batch->count, &a, error);
    batch->seconds = a.run.process.cpu_seconds;
    if (status == PG_OK)
        tally_add_launch(&c->report->tally, &a);
    if (status == PG_OK && builds == BOTH_BUILDS)
        status = judge_sanitized(j, &a, &passed_sanitized, error);
    judge_close(j);
    if (status == PG_OK)
        tally_add_passed(covered, &a, passed_sanitized);
    if (status == PG_OK && a.run.verdict != VERDICT_PASS)
        status = checker_take_failure(c, &a, error);
    attempt_free(&a);
    return status;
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

/* ---- A plan ------------------------------------------------------------------------------- */

static pg_status sweep_plan(const checker *c, const plan *p, scheduler *chunks,
                            timed_batch *slowest, pg_error *error)
{
    progress_phase("checking %s", subject_about(c->judged)->name);
    pg_status status = sweep_solution(c, chunks, slowest, error);
    if (status != PG_OK || (status = scheduler_finish(chunks, error)) == PG_BAD_INPUT) {
        report_free(c->report); /* as when there is no program of that name */
        return status;
    }
    if (chunks->failed) {
        finding f = {0};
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
    judge *j = judge_open(c->judged, NULL);
    plan p = {0};
    scheduler *chunks = NULL;
    pg_status status = plan_for_solution(c->asked, &p, error);
    if (status == PG_OK) {
        const subject *const subjects[] = {judge_reference(j), c->judged, c->sanitized};
        plan_give_all_cases_to(&p, subjects, c->sanitized ? 3 : 2);
        status = sweep_admit(&p, error);
    }
    if (status == PG_OK) {
        start_report(c);
        c->report->plan = plan_json(&p);
        status = scheduler_open(&p, c->report, NULL, &chunks, error);
    }
    if (status == PG_OK)
        status = sweep_plan(c, &p, chunks, slowest, error);
    progress_end();
    scheduler_close(chunks);
    plan_free(&p);
    judge_close(j);
    return status;
}
