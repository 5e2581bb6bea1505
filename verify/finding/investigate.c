#include "verify/finding/investigate.h"

#include "support/messages.h"
#include "support/progress.h"
#include "verify/cause/cause.h"
#include "verify/finding/record.h"
#include "verify/finding/reduce.h"

/* Seconds of shrinking: for one of our own solvers, and for anything else. */
#define SOLVER_BUDGET 4
#define PROGRAM_BUDGET 15
#define CAUSE_PART 0.3 /* of the budget, which shrinking a wrong answer leaves for its cause */

#define ENDING_TRIALS 3
#define CLEARLY_IN_TIME 0.25 /* of the time limit */

void finding_locate(finding *f, const plan *p, const chunk_result *failed)
{
    const chunk c = plan_chunk(p, failed->number);
    const char *path = plan_path(p, c.segment);
    f->index = c.index + failed->failure.position;
    text_add(&f->source_file, path ? path : "");
    if (failed->failure.verdict == VERDICT_WRONG_ANSWER || c.count == 1)
        f->source_case = c.offset + failed->failure.position + 1;
}

static double budget_for(const investigation *how, const finding *f)
{
    if (how->asked->shrink_seconds >= 0)
        return how->asked->shrink_seconds;
    const bool by_cost =
        subject_about(how->suspect)->reference && f->shown.run.verdict != VERDICT_TIME_LIMIT;
    return by_cost ? SOLVER_BUDGET : PROGRAM_BUDGET;
}

/* A mistyped command fails on every input, so there is no use in shrinking or saving one. */
static bool cannot_start(trials *t)
{
    const finding *f = t->finding;
    const process_result *ended = &f->shown.run.process;
    if (!subject_about(t->suspect)->simplest_hint || f->shown.run.verdict != VERDICT_CRASH ||
        f->shown.raw || ended->end != PROCESS_EXITED || ended->output.size > 0)
        return false;
    return trial_run_anyway(t, &(pg_perm){2, {2, 1}}, 1) == TRIAL_FAILS && ended->output.size == 0;
}

/* Whether the input passes when its last line ends in the other way. */
static bool passes_with_other_ending(trials *t)
{
    const attempt *shown = &t->finding->shown;
    const bool slow = shown->run.verdict == VERDICT_TIME_LIMIT;
    const bool has_newline = shown->ending == ENDING_NEWLINE;
    judge_set_ending(t->judge, has_newline ? ENDING_NO_NEWLINE : ENDING_NEWLINE);
    session_set_time_limit(judge_session(t->judge),
                           slow ? CLEARLY_IN_TIME * shown->run.process.limits.cpu_seconds : 0);
    t->probing = slow || has_newline; /* if it fails both ways, we show the file with a newline */
    const bool passes = trial_run_anyway(t, shown->cases, shown->count) == TRIAL_PASSES;
    t->probing = false;
    session_set_time_limit(judge_session(t->judge), 0);
    judge_set_ending(t->judge, shown->ending);
    return passes;
}

/* Several times over, so that a failure that comes by chance is not put down to the ending. */
static bool ending_is_the_cause(trials *t)
{
    const attempt *shown = &t->finding->shown;
    const subject_traits *about = subject_about(t->suspect);
    const bool slow = shown->run.verdict == VERDICT_TIME_LIMIT;
    if (!about->command || about->driven || (slow && shown->ending == ENDING_NEWLINE))
        return false;
    for (unsigned i = 0; i < ENDING_TRIALS; i++)
        if (!passes_with_other_ending(t))
            return false;
    for (unsigned i = 0; i < ENDING_TRIALS && !slow; i++)
        if (trial_run_anyway(t, shown->cases, shown->count) != TRIAL_FAILS)
            return false;
    return true;
}

static void blame_ending(finding *f)
{
    text_clear(&f->shown.run.hint); /* that was written before the cause was known */
    text_add(&f->cause_id, CAUSE_FINAL_NEWLINE);
    text_add(
        &f->cause,
        f->shown.ending == ENDING_NEWLINE
            ? "It fails only if the input ends with a newline, and a test file may end either way."
            : "It fails only if the last line of the input has no newline, as in the judge's own "
              "file.");
}

static void reduce(const investigation *how, trials *t)
{
    const attempt *shown = &t->finding->shown;
    shrink_rules rules = trial_rules(t);
    rules.legal_only = how->legal_only;
    for (size_t i = 0; i < shown->count; i++)
        rules.legal_only &= !pg_perm_is_increasing(&shown->cases[i]);
    rules.cleared_upto = rules.legal_only == how->legal_only ? how->cleared_upto : 0;
    const double budget = budget_for(how, t->finding);
    const subject_traits *about = subject_about(how->suspect);
    /* A program's limit depends on its input. A solver's run has an allowance on top of its limit.
     */
    const double limit =
        (about->command ? shown->run.process.limits : about->settings.limits).cpu_seconds;
    const bool by_ending = budget > 0 && ending_is_the_cause(t);
    if (by_ending) /* the sweep had few of the smaller cases last in a batch */
        rules.cleared_upto = 0;
    const bool seeks_why = budget > 0 && !by_ending && !about->reference && !shown->sanitized;
    const bool seeks_cause = seeks_why && shown->run.verdict == VERDICT_WRONG_ANSWER;
    if (seeks_cause && find_hashed_memo(t))
        return;
    t->budget = seeks_cause ? (1 - CAUSE_PART) * budget : budget;
    if (shown->run.verdict == VERDICT_TIME_LIMIT)
        reduce_time_limit(t, &rules, limit);
    else
        reduce_finding(t, &rules);
    t->budget = budget;
    if (by_ending && !t->finding->flaky && ending_is_the_cause(t))
        blame_ending(t->finding);
    if (seeks_cause && finding_verdict(t->finding) == VERDICT_WRONG_ANSWER && shown->count == 1)
        find_cause(t);
    if (seeks_why && finding_verdict(t->finding) == VERDICT_TIME_LIMIT)
        find_growth(t);
}

static pg_status confirm(const investigation *how, judge *j, finding *f, pg_error *error)
{
    if (judge_confirm(j, &f->shown, error) == PG_OK)
        return PG_OK;
    CLEANUP(text_free) text claim = {0};
    attempt_add_headline(&f->shown, subject_about(how->suspect)->label, &claim);
    pg_error_prefix(error, "unconfirmed: %.200s (%s%.100s), as ", claim.bytes,
                    f->original_path.size > 0 ? "saved as " : "not saved",
                    text_string(&f->original_path));
    return error->status;
}

static void announce(const investigation *how, const finding *f)
{
    CLEANUP(text_free) text headline = {0};
    attempt_add_headline(&f->shown, subject_about(how->suspect)->label, &headline);
    say_progress("%s: %s", verdict_name(f->shown.run.verdict), headline.bytes);
    if (f->original_path.size > 0)
        say_progress("saved %s%s", f->original_path.bytes,
                     budget_for(how, f) > 0 ? "; shrinking" : "");
}

static pg_status conclude(const investigation *how, judge *j, finding *f, pg_error *error)
{
    PG_TRY(confirm(how, j, f, error));
    finding_record(f, how, judge_confirmers(j));
    return PG_OK;
}

static pg_status conduct(const investigation *how, trials *t, pg_error *error)
{
    finding *f = t->finding;
    progress_phase("confirming a failure");
    judge_set_ending(t->judge, f->shown.ending);
    PG_TRY(judge_clear_machine(t->judge, &f->shown, error));
    f->cannot_start = cannot_start(t);
    if (!f->cannot_start) {
        if (!how->among_solvers) /* among solvers, the one that we would ask may be the suspect */
            PG_TRY(judge_expect(t->judge, &f->shown, error));
        finding_save(f, how, &f->original_path, NULL); /* a failure is told at the last saving */
        PG_TRY(confirm(how, t->judge, f, error));
        if (how->announces)
            announce(how, f);
        if (!f->flaky && f->shown.raw)
            reduce_raw(t, budget_for(how, f));
        if (!f->flaky && !f->shown.raw)
            reduce(how, t);
        if (t->trouble.status != PG_OK)
            say_progress("shrinking stopped: %s", t->trouble.message);
        judge_ask_sanitizers(t->judge, &f->shown, &f->complaint);
    }
    judge_expect(t->judge, &f->shown, NULL); /* only a wrong answer needs them, and that has them */
    return conclude(how, t->judge, f, error);
}

static judge *open_judge(const investigation *how)
{
    return judge_open(how->suspect, &(judge_options){how->sanitized, how->among_solvers});
}

pg_status investigate(const investigation *how, finding *f, pg_error *error)
{
    CLEANUP(judge_close_pointer) judge *j = open_judge(how);
    CLEANUP(free_pointer) pg_perm *scratch = allocate(f->shown.count, sizeof *scratch);
    trials t = {f, how->suspect, j, scratch};
    const pg_status status = conduct(how, &t, error);
    attempt_free(&t.latest);
    return status;
}

pg_status investigate_as_it_is(const investigation *how, finding *f, pg_error *error)
{
    CLEANUP(judge_close_pointer) judge *j = open_judge(how);
    return conclude(how, j, f, error);
}
