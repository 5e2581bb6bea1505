#include "verify/finding/investigate.h"

#include <stdlib.h>
#include <string.h>

#include "process/temporary.h"
#include "support/messages.h"
#include "support/progress.h"
#include "verify/finding/blame.h"
#include "verify/finding/finding_files.h"
#include "verify/finding/finding_report.h"
#include "verify/finding/finding_text.h"
#include "verify/finding/reduce.h"

/* Seconds of shrinking: for one of our own solvers, and for anything else. */
#define SOLVER_BUDGET 4
#define PROGRAM_BUDGET 15

typedef struct investigation {
    const request *asked;
    const plan *plan;
    panel voters;
    finding finding;
    trials trials;
} investigation;

/* Up to which size every case has passed already. */
static unsigned cleared_size(const investigation *v, const tally *covered, bool legal_only)
{
    /* A solver's finding must not depend on what this shard happened to run. */
    if (v->finding.suspect != v->asked->solution || legal_only != v->plan->legal_only)
        return 0;
    unsigned n = legal_only;
    while (n < PG_MAX_RANK_N && covered->sizes[n + 1].ranked == population(n + 1, legal_only))
        n++;
    return n;
}

static double budget_for(const investigation *v)
{
    const finding *f = &v->finding;
    if (v->asked->shrink_seconds >= 0)
        return v->asked->shrink_seconds;
    const bool by_cost =
        subject_about(f->suspect)->reference && f->shown.run.verdict != VERDICT_TIME_LIMIT;
    return by_cost ? SOLVER_BUDGET : PROGRAM_BUDGET;
}

/* A mistyped command fails on every input, and is worth neither shrinking nor saving. */
static bool cannot_start(trials *t)
{
    const finding *f = t->finding;
    const process_result *ended = &f->shown.run.process;
    if (!subject_about(f->suspect)->simplest_hint || f->shown.run.verdict != VERDICT_CRASH ||
        ended->end != PROCESS_EXITED || ended->output.size > 0)
        return false;
    return trial_run_anyway(t, &(pg_perm){2, {2, 1}}, 1) == TRIAL_FAILS && ended->output.size == 0;
}

static void reduce(investigation *v, const tally *covered)
{
    trials *t = &v->trials;
    const attempt *shown = &v->finding.shown;
    shrink_rules rules = trial_rules(t);
    rules.legal_only = v->plan->legal_only;
    for (size_t i = 0; i < shown->count; i++)
        rules.legal_only &= !pg_perm_is_increasing(&shown->cases[i]);
    rules.cleared_upto = cleared_size(v, covered, rules.legal_only);
    t->budget = budget_for(v);
    if (shown->run.verdict == VERDICT_TIME_LIMIT)
        reduce_time_limit(t, &rules, v->asked->limits.cpu_seconds);
    else
        reduce_finding(t, &rules);
    if (t->trouble.status != PG_OK)
        say("shrinking stopped: %s", t->trouble.message);
}

/* A sanitizer can often name the line behind a crash or a wrong answer of the plain build. */
static void ask_sanitizers(investigation *v)
{
    finding *f = &v->finding;
    attempt *a = &v->trials.latest;
    const verdict kind = f->shown.run.verdict;
    session *s;
    if (f->suspect == v->plan->sanitized) {
        text_add(&f->notes,
                 kind == VERDICT_CRASH
                     ? "This is the build with sanitizers; a plain build may hide the "
                       "fault behind right answers.\n"
                     : "This is the build with sanitizers, in which new memory holds "
                       "garbage: the program probably reads memory that it never set.\n");
    } else if (v->plan->sanitized && (kind == VERDICT_CRASH || kind == VERDICT_WRONG_ANSWER)) {
        s = session_open(v->plan->sanitized, NULL);
        if (session_run(s, f->shown.cases, f->shown.count, a->actual, &a->run, NULL) == PG_OK &&
            a->run.verdict == VERDICT_CRASH)
            text_format(&f->notes, "Built with sanitizers, it %s\n", text_string(&a->run.detail));
        session_close(s);
    }
}

static pg_status call_unconfirmed(const finding *f, pg_error *error)
{
    text headline = {0};
    finding_claim(f, &headline);
    pg_error_prefix(error, "unconfirmed: %.200s (%s%.100s), as ", text_string(&headline),
                    f->original_path.size > 0 ? "saved as " : "not saved",
                    text_string(&f->original_path));
    text_free(&headline);
    return error->status;
}

static void announce(const finding *f)
{
    text headline = {0};
    finding_headline(f, &headline);
    say("%s: %s", verdict_name(f->shown.run.verdict), text_string(&headline));
    text_free(&headline);
    if (f->original_path.size > 0)
        say("saved %s; shrinking", f->original_path.bytes);
}

static pg_status save_and_reduce(investigation *v, const tally *covered, pg_error *error)
{
    finding *f = &v->finding;
    finding_save(f, v->asked, &f->original_path, NULL); /* a failure is told at the last saving */
    if (panel_confirm(&v->voters, f, error) != PG_OK)
        return call_unconfirmed(f, error);
    if (!v->asked->one_of_several)
        announce(f);
    if (!f->flaky)
        reduce(v, covered);
    ask_sanitizers(v);
    return PG_OK;
}

static pg_status conduct(investigation *v, chunk_result *failed, report *r, pg_error *error)
{
    finding *f = &v->finding;
    trials *t = &v->trials;
    progress_phase("confirming a failure");
    if (failed->failure.verdict == VERDICT_BAD_OUTPUT) /* it may have had no room to write */
        PG_TRY(temporary_check_space(error));
    PG_TRY(panel_open(&v->voters, !v->asked->solution, error));
    PG_TRY(assign_blame(v->plan, failed, &v->voters, f, error));
    t->finding = f;
    t->voters = &v->voters;
    t->suspect = session_open(f->suspect, &(session_options){.isolated = true});

    f->cannot_start = cannot_start(t);
    if (!f->cannot_start)
        PG_TRY(save_and_reduce(v, &r->tally, error));
    if (!f->shown.has_expected) /* only a wrong answer needs them, so they may stay unknown */
        panel_answer(&v->voters, f, &f->shown, &t->spent, NULL);
    if (panel_confirm(&v->voters, f, error) != PG_OK)
        return call_unconfirmed(f, error);
    return finding_publish(f, v->asked, r, error);
}

pg_status investigate(const request *asked, const plan *p, chunk_result *failed, report *r,
                      pg_error *error)
{
    investigation *v = allocate(1, sizeof *v);
    v->asked = asked;
    v->plan = p;
    const pg_status status = conduct(v, failed, r, error);
    session_close(v->trials.suspect);
    run_result_free(&v->trials.latest.run);
    finding_free(&v->finding);
    panel_close(&v->voters);
    free(v);
    return status;
}
