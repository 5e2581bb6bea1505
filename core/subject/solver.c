/* Subjects that run in a pg_context: the built-in solvers, the automatic choice, and plug-ins. */
#include <string.h>

#include "process/call.h"
#include "subject/build.h"
#include "subject/kind.h"
#include "subject/plugin.h"
#include "subject/runs.h"
#include "support/interrupt.h"
#include "support/values.h"

static pg_status need_context(session *s, pg_error *error)
{
    if (s->context)
        return PG_OK;
    const subject_settings *settings = &s->subject->traits.settings;
    const pg_options options = {
        .solver = s->subject->solver,
        .isa = settings->isa,
        .threads = s->options.threads ? s->options.threads : settings->threads,
        .table_memory = settings->table_memory,
        .sibling = s->options.sibling,
        .should_stop = s->options.ignores_interrupt ? NULL : interrupt_should_stop};
    return pg_context_create(&options, &s->context, error);
}

static pg_status admit(session *s, unsigned n, pg_error *error)
{
    PG_TRY(need_context(s, error));
    return pg_context_admit(s->context, n, error);
}

static pg_status solve_here(session *s, const run_request *asked, pg_winner *winners,
                            pg_error *error)
{
    if (s->context && asked->afresh)
        pg_context_reset(s->context);
    PG_TRY(need_context(s, error));
    return (s->options.validates ? pg_solve_batch : pg_solve_valid)(s->context, asked->cases,
                                                                    asked->count, winners, error);
}

typedef struct child_work {
    session *session;
    const run_request *asked;
} child_work;

static pg_status solve_in_child(void *user, void *winners, pg_error *error)
{
    const child_work *work = user;
    return solve_here(work->session, work->asked, winners, error);
}

static pg_status solve_isolated(session *s, const run_request *asked, pg_error *error)
{
    child_work work = {s, asked};
    process_call call = {solve_in_child, &work, asked->winners, asked->count * sizeof(pg_winner),
                         session_limits(s)};
    if (call.limits.cpu_seconds > 0)
        call.limits.cpu_seconds += subject_allowance(s->subject, asked->cases, asked->count);
    bool returned;
    PG_TRY(process_run_call(&call, &asked->result->process, &returned, error));
    if (!returned)
        run_result_conclude_call(asked->result);
    return PG_OK;
}

static pg_status run(session *s, const run_request *asked, pg_error *error)
{
    /* No child can start after Ctrl-C. */
    const bool isolated =
        s->options.isolated && !(s->options.ignores_interrupt && interrupt_signal());
    pg_error fault = {PG_OK};
    const pg_status status =
        isolated ? solve_isolated(s, asked, &fault) : solve_here(s, asked, asked->winners, &fault);
    if (status == PG_OK)
        return PG_OK;
    /* A plug-in and the solver `moves` report a bad answer by failing with PG_BAD_INPUT. */
    const bool checks_answers =
        !s->subject->traits.reference || s->subject->solver == &moves_solver;
    if (status != PG_BAD_INPUT || !checks_answers) {
        fault.status = status;
        return pg_error_copy(error, &fault);
    }
    asked->result->verdict = VERDICT_BAD_OUTPUT;
    text_add_printable(&asked->result->detail, fault.message, strlen(fault.message));
    return PG_OK;
}

static const subject_kind solver_kind = {run, admit, plugin_close};

static pg_status find_solver(subject *who, const char *name, pg_error *error)
{
    subject_traits *about = &who->traits;
    if (strchr(name, '/')) {
        plugin *loaded = who->data = allocate(1, sizeof *loaded);
        PG_TRY(plugin_open(loaded, name, about->settings.limits, error));
        who->solver = &loaded->solver;
        about->identity = loaded->file_hash;
        about->toolchain = loaded->built ? text_string(&loaded->built->toolchain) : NULL;
        about->threads_hint = "Threads call a plug-in at the same time, so it must keep what it "
                              "writes in `state`, not in static variables.";
        return PG_OK;
    }
    about->reference = true;
    if (strcmp(name, runs_solver.name) == 0 || strcmp(name, moves_solver.name) == 0) {
        who->solver = strcmp(name, runs_solver.name) == 0 ? &runs_solver : &moves_solver;
        about->needs_few_runs = true;
        return PG_OK;
    }
    if (strcmp(name, SUBJECT_AUTOMATIC) == 0 || parse_solver(name, &who->solver, error) == PG_OK)
        return PG_OK;
    pg_error_append(error, ", " SUBJECT_AUTOMATIC ", or a plug-in's path such as ./mine.c");
    return PG_BAD_INPUT;
}

static void describe(subject *who, const char *name)
{
    subject_traits *about = &who->traits;
    const pg_solver *solver = who->solver;
    about->vectorized = !solver || pg_solver_is_vectorized(solver);
    about->wraps_others = !solver || solver->built_on[0];
    about->splits_case = !solver || solver->splits_case;
    if (solver) {
        about->max_n = solver->max_n;
        about->builds_table = solver->warms_up;
    }
    if (!about->vectorized)
        about->settings.isa = PG_ISA_BEST;

    text_add_printable(&who->name, name, strlen(name));
    text_add_shell_word(&who->words, name);
    subject_add_label(&who->label, text_string(&who->name), &about->settings);
}

pg_status subject_open_solver(const char *name, const subject_settings *settings, subject **opened,
                              pg_error *error)
{
    *opened = subject_create(&solver_kind, settings);
    const pg_status status = find_solver(*opened, name, error);
    if (status == PG_OK)
        describe(*opened, name);
    return subject_finish(opened, status);
}
