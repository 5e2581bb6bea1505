#include "judge/judge.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "game/random.h"
#include "judge/panel.h"
#include "process/temporary.h"
#include "subject/error_line.h"
#include "subject/program.h"

/*
 * The sanitized build gets the first batches of a series and one in so many of the rest, unless
 * the plain build took longer than this on them.
 */
#define SANITIZED_FIRST 64
#define SANITIZED_STRIDE 16
#define SANITIZED_SECONDS 0.5

/*
 * After a time-limit the sanitized run is kept short, since a sanitizer complains early if at all.
 */
#define SANITIZED_SLOW_SECONDS 2

struct judge {
    const subject *who;
    const subject *sanitized;
    subject *own_sanitized; /* the same, if it was built here */
    session *session;
    input_ending ending;
    bool keeps_rows; /* the subject has failed while the driver freed them */
    panel voters;
    attempt spare; /* for a run of another build */
};

judge *judge_open(const subject *who, const judge_options *options)
{
    judge *j = allocate(1, sizeof *j);
    j->who = who;
    j->sanitized = options ? options->sanitized : NULL;
    j->session = session_open(who, &(session_options){.isolated = true});
    panel_open(&j->voters, who, options && options->doubts_solvers);
    return j;
}

void judge_close(judge *j)
{
    if (!j)
        return;
    attempt_free(&j->spare);
    panel_close(&j->voters);
    session_close(j->session);
    subject_close(j->own_sanitized);
    free(j);
}

/* ---- One batch ----------------------------------------------------------------------------- */

void judge_set_ending(judge *j, input_ending ending)
{
    j->ending = ending;
}

input_ending judge_ending_for(const judge *j, const pg_perm *cases, size_t count)
{
    const subject_traits *about = subject_about(j->who);
    if (!about->command || about->driven || count == 0) /* no code of the user's reads it */
        return ENDING_NEWLINE;
    if (j->ending != ENDING_EITHER)
        return j->ending;
    const pg_perm *last = &cases[count - 1];
    return pg_hash_bytes(count, last->entries, last->n) >> 63 ? ENDING_NO_NEWLINE : ENDING_NEWLINE;
}

static void excuse_refusal(const judge *j, attempt *a)
{
    const subject_traits *about = subject_about(j->who);
    const bool may_have_sanitizers = !about->language || about->sanitizable;
    run_result *run = &a->run;
    const bool refused =
        run->verdict == VERDICT_CRASH && error_line_shows_exit(&run->process) &&
        !(may_have_sanitizers && error_line_has_sanitizer_report(&run->process.stderr_text));
    if (run->verdict == VERDICT_BAD_OUTPUT)
        text_clear(&run->detail);
    if (run->verdict == VERDICT_BAD_OUTPUT || refused)
        run->verdict = VERDICT_PASS;
    text_clear(&run->hint); /* those are for inputs that must be answered */
}

/* Runs the input that the attempt holds. */
static pg_status run_attempt(session *s, attempt *a, pg_error *error)
{
    a->sanitized = subject_about(session_subject(s))->sanitized;
    session_set_ending(s, a->ending);
    session_set_raw_input(s, a->raw ? &a->bytes : NULL);
    pg_status status = session_run(s, a->cases, a->count, a->actual, &a->run, error);
    if (status == PG_OK && a->run.verdict == VERDICT_CRASH &&
        process_was_killed_from_outside(&a->run.process))
        status = session_run(s, a->cases, a->count, a->actual, &a->run, error);
    session_set_raw_input(s, NULL);
    return status;
}

static pg_status run_in(session *s, const pg_perm *cases, size_t count, input_ending ending,
                        attempt *a, pg_error *error)
{
    attempt_set_cases(a, cases, count);
    a->ending = ending;
    return run_attempt(s, a, error);
}

/*
 * In a long file, the arrays that our driver gives to a function in C would count as its memory, so
 * the driver frees them. A function may still use them, so a failure must also come without that.
 */
pg_status judge_run(judge *j, const pg_perm *cases, size_t count, attempt *a, pg_error *error)
{
    const subject_traits *about = subject_about(j->who);
    const input_ending ending = judge_ending_for(j, cases, count);
    if (count > PG_JUDGE_MAX_CASES && about->driven && !about->driven_plugin &&
        about->sanitizable && !j->keeps_rows) {
        session_set_freeing_rows(j->session, true);
        const pg_status status = run_in(j->session, cases, count, ending, a, error);
        session_set_freeing_rows(j->session, false);
        PG_TRY(status);
        PG_TRY(judge_answers(j, a, error));
        j->keeps_rows = verdict_is_finding(a->run.verdict);
        if (!j->keeps_rows)
            return PG_OK;
    }
    return run_in(j->session, cases, count, ending, a, error);
}

bool judge_is_within_limits(const judge *j, const process_result *run)
{
    const process_limits *limits = &subject_about(j->who)->settings.limits;
    return fmax(run->cpu_seconds, run->wall_seconds) <= limits->cpu_seconds &&
           run->peak_memory <= limits->memory;
}

pg_status judge_expect(judge *j, attempt *a, pg_error *error)
{
    return a->has_expected || attempt_is_malformed(a) ? PG_OK : panel_answer(&j->voters, a, error);
}

pg_status judge_answers(judge *j, attempt *a, pg_error *error)
{
    if (attempt_is_malformed(a))
        excuse_refusal(j, a);
    if (a->run.verdict != VERDICT_PASS || attempt_is_malformed(a))
        return PG_OK;
    PG_TRY(judge_expect(j, a, error));
    if (!a->has_expected)
        a->run.verdict = VERDICT_INCOMPLETE;
    else if (memcmp(a->expected, a->actual, a->count * sizeof *a->actual) != 0)
        a->run.verdict = VERDICT_WRONG_ANSWER;
    return PG_OK;
}

pg_status judge_batch(judge *j, const pg_perm *cases, size_t count, attempt *a, pg_error *error)
{
    PG_TRY(judge_run(j, cases, count, a, error));
    return judge_answers(j, a, error);
}

pg_status judge_admit_raw(const subject *who, pg_error *error)
{
    const subject_traits *about = subject_about(who);
    if (about->command && !about->driven)
        return PG_OK;
    return PG_FAIL(error, PG_BAD_INPUT,
                   "%.300s: --raw tests how a whole program reads its input, but this is a "
                   "function or a plug-in, and our driver reads for it",
                   about->name);
}

pg_status judge_input(judge *j, attempt *a, pg_error *error)
{
    PG_TRY(run_attempt(j->session, a, error));
    return judge_answers(j, a, error);
}

pg_status judge_raw(judge *j, const text *bytes, attempt *a, pg_error *error)
{
    PG_TRY(attempt_set_bytes(a, bytes, error));
    return judge_input(j, a, error);
}

pg_status judge_wrapped(judge *j, const run_wrapper *wrapper, const pg_perm *cases, size_t count,
                        attempt *a, pg_error *error)
{
    CLEANUP(session_close_pointer)
    session *s = session_open(j->who, &(session_options){.wrapper = wrapper});
    PG_TRY(run_in(s, cases, count, judge_ending_for(j, cases, count), a, error));
    PG_TRY(judge_answers(j, a, error));
    if (!verdict_is_finding(a->run.verdict))
        return PG_OK;
    CLEANUP(text_free) text wrapped = {0};
    attempt_add_headline(a, wrapper->words[0], &wrapped);
    PG_TRY(judge_batch(j, cases, count, a, error));
    if (a->run.verdict == VERDICT_PASS) {
        a->run.verdict = VERDICT_INCOMPLETE;
        text_format(&a->run.detail, "it fails only under %s", wrapped.bytes);
    }
    return PG_OK;
}

/* Leaves the run in j->spare. A limit of 0 is the build's own. */
static pg_status run_other_build(judge *j, const subject *other, const attempt *like,
                                 double seconds, pg_error *error)
{
    CLEANUP(session_close_pointer) session *s = session_open(other, NULL);
    session_set_time_limit(s, seconds);
    attempt_copy_input(&j->spare, like);
    return run_attempt(s, &j->spare, error);
}

pg_status judge_sanitized(judge *j, attempt *a, bool *passed, pg_error *error)
{
    *passed = false;
    if (!j->sanitized || a->run.verdict != VERDICT_PASS)
        return PG_OK;
    attempt *again = &j->spare;
    PG_TRY(run_other_build(j, j->sanitized, a, 0, error));
    memcpy(again->expected, a->expected, a->count * sizeof *a->expected);
    again->has_expected = a->has_expected;
    PG_TRY(judge_answers(j, again, error));
    *passed = again->run.verdict == VERDICT_PASS;
    if (verdict_is_finding(again->run.verdict))
        attempt_swap(a, again);
    return PG_OK;
}

bool judge_samples(uint64_t number, const attempt *passed)
{
    return (number < SANITIZED_FIRST || number % SANITIZED_STRIDE == 0) &&
           passed->run.process.cpu_seconds < SANITIZED_SECONDS;
}

/* ---- After a failure ----------------------------------------------------------------------- */

pg_status judge_clear_machine(judge *j, const attempt *failed, pg_error *error)
{
    if (failed->run.verdict == VERDICT_WRONG_ANSWER)
        return PG_OK;
    const subject_traits *about = subject_about(j->who);
    if (failed->run.verdict == VERDICT_BAD_OUTPUT) /* it may have had no room to write */
        PG_TRY(temporary_check_space(error));
    const subject *empty;
    PG_TRY(subject_empty_program(j->who, &empty, error));
    if (!empty)
        return PG_OK;
    PG_TRY(run_other_build(j, empty, &(attempt){.cases = failed->cases}, 0, error));
    const run_result *run = &j->spare.run;
    if (run->verdict == VERDICT_PASS)
        return PG_OK;
    CLEANUP(text_free) text words = {0};
    error_line_add_all(&run->process, &words);
    pg_error_set(error, PG_SYSTEM, 0,
                 "%.100s cannot be judged here, for even an empty %s program fails: %.120s%s%s",
                 about->name, about->language, text_string(&run->detail),
                 words.size > 0 ? "; it printed: " : "", text_string(&words));
    return PG_SYSTEM;
}

pg_status judge_confirm(judge *j, const attempt *failed, pg_error *error)
{
    return panel_confirm(&j->voters, failed, error);
}

const subject_list *judge_confirmers(const judge *j)
{
    return &j->voters.confirmers;
}

void judge_ask_sanitizers(judge *j, const attempt *failed, text *complaint)
{
    const subject_traits *about = subject_about(j->who);
    if (!about->sanitizable || failed->sanitized)
        return;
    if (!j->sanitized && subject_open_sanitized(j->who, &j->own_sanitized, NULL) == PG_OK)
        j->sanitized = j->own_sanitized;
    const double brief =
        fmin(about->settings.limits.cpu_seconds, SANITIZED_SLOW_SECONDS) / SANITIZED_TIME_FACTOR;
    const double seconds = failed->run.verdict == VERDICT_TIME_LIMIT ? brief : 0;
    if (!j->sanitized || run_other_build(j, j->sanitized, failed, seconds, NULL) != PG_OK)
        return;
    if (attempt_is_malformed(failed))
        excuse_refusal(j, &j->spare);
    const run_result *run = &j->spare.run;
    if (run->verdict == VERDICT_CRASH &&
        strcmp(text_string(&run->detail), text_string(&failed->run.detail)) != 0)
        text_add(complaint, text_string(&run->detail));
}

pg_status judge_explain(judge *j, const attempt *failed, const char *name, pg_error *why)
{
    PG_TRY(judge_clear_machine(j, failed, why));
    if (failed->run.verdict == VERDICT_WRONG_ANSWER)
        PG_TRY(judge_confirm(j, failed, why));
    CLEANUP(text_free) text line = {0}, complaint = {0}, last_words = {0};
    attempt_add_headline(failed, name, &line);
    judge_ask_sanitizers(j, failed, &complaint);
    error_line_add_last(&failed->run.process.stderr_text, &last_words);
    if (complaint.size > 0)
        text_format(&line, "; built with sanitizers, it %s", complaint.bytes);
    else if (!strstr(line.bytes, text_string(&last_words)))
        text_format(&line, "; its stderr ends: %s", last_words.bytes);
    pg_error_set(why, PG_SYSTEM, 0, "%s: %s", verdict_name(failed->run.verdict), line.bytes);
    return PG_OK;
}

/* ---- Asking -------------------------------------------------------------------------------- */

unsigned judge_largest_n(void)
{
    CLEANUP(subject_list_close) subject_list references = {0};
    references_open(&references);
    unsigned n = PG_MAX_N;
    for (; n > 1; n--) {
        const size_t first = cheapest_subject(&references, &(wanted_subject){n, 1});
        if (first < references.count &&
            cheapest_subject(&references, &(wanted_subject){n, 1, references.items[first]}) <
                references.count)
            break;
    }
    return n;
}

const subject *judge_reference(const judge *j)
{
    return panel_reference(&j->voters);
}

double judge_cost(const judge *j, unsigned n, size_t count)
{
    const subject *second = panel_second_opinion(&j->voters, n, count);
    return second ? 1e-9 * subject_cost(second, n, count) : (double)INFINITY;
}

session *judge_session(judge *j)
{
    return j->session;
}
