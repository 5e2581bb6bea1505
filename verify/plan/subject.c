#include "verify/plan/subject.h"

#include "solvers/solver.h"
#include "support/clock.h"
#include "support/interrupt.h"

void subject_name(const subject *who, text *out)
{
    if (who->program)
        text_add_command(out, who->program->argv);
    else
        text_add(out, pg_solver_name(who->solver));
}

pg_isa subject_level(const subject *who)
{
    return who->isa == PG_ISA_BEST ? pg_isa_best() : who->isa;
}

unsigned subject_max_n(const subject *who)
{
    return who->program ? 0 : pg_solver_max_n(who->solver);
}

double subject_cost(const subject *who, unsigned n, uint64_t count)
{
    if (who->program)
        return 0;
    const unsigned halvings = who->isa == PG_ISA_BEST ? 0 : PG_WIDTH_256 - pg_isa_width(who->isa);
    return pg_solver_cost(who->solver, n, count) * (1U << halvings);
}

static bool should_stop(void *user)
{
    const session *s = user;
    return interrupt_signal() || (s->deadline > 0 && clock_now() > s->deadline);
}

pg_status session_reset(session *s, pg_error *error)
{
    if (s->context) {
        pg_context_reset(s->context);
        return PG_OK;
    }
    const pg_options options = {.solver = s->subject.solver,
                                .isa = s->subject.isa,
                                .sibling = s->sibling,
                                .table_memory = s->subject.table_memory,
                                .should_stop = s->steady ? NULL : should_stop,
                                .user = s};
    return pg_context_create(&options, &s->context, error);
}

pg_status session_run(session *s, const pg_perm *cases, size_t count, pg_winner *winners,
                      verdict *outcome, pg_error *error)
{
    static const verdict verdicts[] = {
        [SOLUTION_ANSWERED] = VERDICT_PASS,
        [SOLUTION_BAD_OUTPUT] = VERDICT_BAD_OUTPUT,
        [SOLUTION_CRASH] = VERDICT_CRASH,
        [SOLUTION_TIME_LIMIT] = VERDICT_TIME_LIMIT,
        [SOLUTION_MEMORY_LIMIT] = VERDICT_MEMORY_LIMIT,
        [SOLUTION_OUTPUT_LIMIT] = VERDICT_OUTPUT_LIMIT,
    };
    *outcome = VERDICT_PASS;
    if (!s->subject.program) {
        PG_TRY(session_reset(s, error));
        return pg_solve_valid(s->context, cases, count, winners, error);
    }
    PG_TRY(solution_run(s->subject.program, cases, count, winners, &s->run, error));
    *outcome = verdicts[s->run.outcome];
    return PG_OK;
}

void session_close(session *s)
{
    pg_context_destroy(s->context);
    s->context = NULL;
    solution_result_free(&s->run);
}
