/* What all kinds of subject have in common. */
#include <math.h>
#include <stdlib.h>

#include "solvers/solver.h"
#include "subject/kind.h"
#include "subject/runs.h"

#define ALLOWANCE_PER_COST 30
#define TABLE_BIT_COST 0.3 /* nanoseconds to build a table's bit for one permutation */

subject *subject_create(const subject_kind *kind, const subject_settings *settings)
{
    subject *who = allocate(1, sizeof *who);
    who->kind = kind;
    who->traits.max_n = PG_MAX_N;
    if (settings)
        who->traits.settings = *settings;
    return who;
}

pg_status subject_finish(subject **opened, pg_status status)
{
    subject *who = *opened;
    if (status != PG_OK) {
        subject_close(who);
        *opened = NULL;
        return status;
    }
    who->traits.name = text_string(&who->name);
    who->traits.label = text_string(who->label.size > 0 ? &who->label : &who->name);
    return PG_OK;
}

void subject_close(subject *who)
{
    if (!who)
        return;
    if (who->data)
        who->kind->release(who->data);
    text_free(&who->name);
    text_free(&who->label);
    text_free(&who->path);
    text_free(&who->traits.operands);
    free(who);
}

const subject_traits *subject_about(const subject *who)
{
    return &who->traits;
}

double subject_cost(const subject *who, unsigned n, uint64_t count)
{
    if (!who->traits.reference)
        return pg_solver_cost(pg_solver_find("bottomup"), n, count);
    const pg_isa isa = who->traits.settings.isa;
    const unsigned halvings =
        isa == PG_ISA_BEST || isa == PG_ISA_AVX512 ? 0 : PG_WIDTH_256 - pg_isa_width(isa);
    return pg_solver_cost(who->solver, n, count) * (1U << halvings);
}

unsigned subject_lanes(const subject *who, unsigned n)
{
    return who->solver ? pg_solver_lanes(who->solver, n) : 0;
}

double subject_allowance_at(const subject *who, unsigned n, uint64_t count)
{
    const subject_traits *about = &who->traits;
    double cost = subject_cost(who, n, count);
    if (about->wraps_others) /* a hard case takes as long as with the solver that it wraps */
        cost += pg_solver_cost(pg_solver_find("simd"), n, count);
    if (about->builds_table) {
        const uint64_t bytes = about->settings.table_memory ? about->settings.table_memory : PG_GIB;
        cost += TABLE_BIT_COST * fmin((double)pg_factorial(n), 8 * (double)bytes);
    }
    return ALLOWANCE_PER_COST * 1e-9 * cost;
}

double subject_allowance(const subject *who, const pg_perm *cases, size_t count)
{
    uint64_t counts[PG_MAX_N + 1] = {0};
    for (size_t i = 0; i < count; i++)
        counts[cases[i].n]++;
    double seconds = 0;
    for (unsigned n = 1; n <= PG_MAX_N; n++)
        seconds += counts[n] > 0 ? subject_allowance_at(who, n, counts[n]) : 0;
    return seconds;
}

void subject_add_label(text *out, const char *name, const subject_settings *settings)
{
    text_add(out, name);
    if (settings->isa != PG_ISA_BEST)
        text_format(out, "/%s", pg_isa_name(settings->isa));
    if (settings->threads > 1)
        text_format(out, "/%u-threads", settings->threads);
}

/* NULL is the automatic choice. */
static const pg_solver *game_logic_of(const subject *who)
{
    return who->solver == &moves_solver ? NULL : who->solver;
}

bool subjects_independent(const subject *a, const subject *b)
{
    if (a->traits.reference && b->traits.reference)
        return pg_solvers_independent(game_logic_of(a), game_logic_of(b));
    return a != b && (a->traits.identity == 0 || a->traits.identity != b->traits.identity);
}

const pg_solver *subject_solver(const subject *who)
{
    return who->solver;
}

session *session_open(const subject *who, const session_options *options)
{
    session *s = allocate(1, sizeof *s);
    s->subject = who;
    if (options)
        s->options = *options;
    return s;
}

void session_close(session *s)
{
    if (s)
        pg_context_destroy(s->context);
    free(s);
}

const subject *session_subject(const session *s)
{
    return s->subject;
}

pg_status session_admit(session *s, unsigned n, pg_error *error)
{
    const subject_traits *about = &s->subject->traits;
    if (n > about->max_n)
        return PG_FAIL(error, PG_TOO_LARGE, "found n = %u, expected at most %u for %.300s", n,
                       about->max_n, about->name);
    return s->subject->kind->admit ? s->subject->kind->admit(s, n, error) : PG_OK;
}

void session_set_time_limit(session *s, double seconds)
{
    s->time_limit = seconds;
}

void session_set_freeing_rows(session *s, bool frees)
{
    s->frees_rows = frees;
}

void session_set_ending(session *s, input_ending ending)
{
    s->ending = ending;
}

void session_set_raw_input(session *s, const text *bytes)
{
    s->raw_input = bytes;
}

process_limits session_limits(const session *s)
{
    process_limits limits = s->subject->traits.settings.limits;
    if (s->time_limit > 0)
        limits.cpu_seconds = s->time_limit;
    return limits;
}

/* Only this thread writes there, so no costly atomic addition is needed. */
static void note_running(session_activity *activity, const subject *who)
{
    if (!activity)
        return;
    const unsigned changes = atomic_load_explicit(&activity->changes, memory_order_relaxed);
    atomic_store_explicit(&activity->running, who, memory_order_relaxed);
    atomic_store_explicit(&activity->changes, changes + 1, memory_order_release);
}

static pg_status run(session *s, const run_request *asked, pg_error *error)
{
    run_result *result = asked->result;
    result->verdict = VERDICT_PASS;
    text_clear(&result->detail);
    text_clear(&result->hint);
    note_running(s->options.activity, s->subject);
    const pg_status status = s->subject->kind->run(s, asked, error);
    note_running(s->options.activity, NULL);
    return status;
}

pg_status session_run(session *s, const pg_perm *cases, size_t count, pg_winner *winners,
                      run_result *result, pg_error *error)
{
    return run(s, &(run_request){cases, count, winners, true, result}, error);
}

pg_status session_continue(session *s, const pg_perm *cases, size_t count, pg_winner *winners,
                           run_result *result, pg_error *error)
{
    return run(s, &(run_request){cases, count, winners, false, result}, error);
}

uint64_t session_memory(const session *s)
{
    return s->context ? pg_context_memory(s->context) : 0;
}

void run_result_conclude(run_result *result)
{
    static const verdict verdicts[] = {
        [PROCESS_EXITED] = VERDICT_CRASH,
        [PROCESS_SIGNALLED] = VERDICT_CRASH,
        [PROCESS_CPU_LIMIT] = VERDICT_TIME_LIMIT,
        [PROCESS_IDLE_LIMIT] = VERDICT_TIME_LIMIT,
        [PROCESS_MEMORY_LIMIT] = VERDICT_MEMORY_LIMIT,
        [PROCESS_OUTPUT_LIMIT] = VERDICT_OUTPUT_LIMIT,
    };
    if (process_succeeded(&result->process))
        return;
    result->verdict = verdicts[result->process.end];
    process_describe(&result->process, &result->detail);
}

void run_result_conclude_call(run_result *result)
{
    run_result_conclude(result);
    if (result->verdict == VERDICT_PASS) {
        result->verdict = VERDICT_CRASH;
        text_add(&result->detail, "called exit(), and did not return");
    }
}

void run_result_free(run_result *result)
{
    text_free(&result->detail);
    text_free(&result->hint);
    process_result_free(&result->process);
}
