/* permgame-verify, and with PERMGAME_WITH_MPI its copy for MPI: verify, merge and the rest. */
#include "support/messages.h"
#include "support/own_programs.h"
#include "verify/cli/commands.h"
#include "verify/plan/request.h"
#include "verify/report/report.h"
#include "verify/verify.h"

typedef struct settings {
    request asked;
    const char *const *argv;
} settings;

static int run_verify(const request *asked, const cluster *peers)
{
    CLEANUP(report_free) report r = {0};
    pg_error error = {PG_OK};
    error.status = verify_lead(asked, peers, &r, &error);
    return report_finish(&r, asked, &error);
}

#ifdef PERMGAME_WITH_MPI
static int verify_with_mpi(settings *chosen)
{
    setenv("NO_COLOR", "1", 1); /* under mpirun, stdout looks like a terminal even when it is not */
    bool leader;
    pg_error error;
    if (mpi_cluster.join(&leader, &error) != PG_OK)
        return say_error(&error);
    int code = EXIT_PASS;
    if (leader)
        code = run_verify(&chosen->asked, &mpi_cluster);
    else
        verify_follow(&chosen->asked, &mpi_cluster);
    mpi_cluster.leave();
    return code;
}
#else
static int verify_with_mpi(settings *chosen)
{
    pg_error error;
    own_program_exec("permgame-verify-mpi", chosen->argv, &error);
    pg_error_append(&error, "; it is built when MPI is installed (libopenmpi-dev, openmpi-bin)");
    return say_error(&error);
}
#endif

static pg_status take_operands(request *asked, const command_line *line, pg_error *error)
{
    if (line->operand_count > 0 && asked->inputs.count == 0)
        return PG_FAIL(error, PG_BAD_INPUT,
                       "unexpected argument '%.200s'; files of cases go after --input, plug-ins "
                       "after --solvers, and a solution to 'permgame check'",
                       line->operands[0]);
    for (size_t i = 0; i < line->operand_count; i++)
        PG_TRY(request_add_input(asked, line->operands[i], error));
    return request_validate(asked, error);
}

static int verify(void *user, const command_line *line)
{
    settings *chosen = user;
    pg_error error;
    if (take_operands(&chosen->asked, line, &error) != PG_OK)
        return say_error(&error);
    const char *rank = getenv("OMPI_COMM_WORLD_RANK");
    if (!chosen->asked.mpi && rank && strcmp(rank, "1") == 0)
        say_progress("without --mpi, every rank runs the whole plan");
    return chosen->asked.mpi ? verify_with_mpi(chosen) : run_verify(&chosen->asked, NULL);
}

static int verify_command(const char *const *argv)
{
    settings chosen = {request_defaults("verify"), argv};
    const option_group groups[] = {plan_options(&chosen.asked), solver_options(&chosen.asked),
                                   report_options(&chosen.asked)};
    const command_syntax syntax = {
        "verify [OPTION...]",
        "Cross-checks the solvers against one another and against facts that need no\n"
        "reference, and shrinks any disagreement. The default plan takes about 10 s on two\n"
        "cores: every permutation up to n=9, every family up to 21, some up to 30, and\n"
        "cases with a known winner up to 36.\n",
        {groups[0].rows, groups[1].rows, groups[2].rows, detail_options},
        .max_operands = SIZE_MAX,
        .examples = {"verify", "verify --solvers ./plugin.c,simd --exhaustive 9"},
    };
    const int code = command_run(&syntax, argv, verify, &chosen);
    request_free(&chosen.asked);
    return code;
}

static int merge(void *user, const command_line *line)
{
    const settings *chosen = user;
    CLEANUP(report_free) report whole = {0};
    pg_error error = {PG_OK};
    const bool merged = merge_reports(line->operands, &whole, &error) == PG_OK &&
                        request_check_outputs(&chosen->asked, line->operands, &error) == PG_OK;
    if (merged && !whole.complete && !whole.stored_finding)
        pg_error_set(&error, PG_SYSTEM, 0, "a shard did not finish its part");
    return merged ? report_finish(&whole, &chosen->asked, &error) : say_error(&error);
}

static int merge_command(const char *const *argv)
{
    settings chosen = {request_defaults("merge"), argv};
    const option_group reports = report_options(&chosen.asked);
    const command_syntax syntax = {
        "merge REPORT.json... [OPTION...]",
        "Joins the --json reports of 'permgame verify --shard I/K' into one, with the\n"
        "earliest finding. Refuses gaps, overlaps and reports of different plans.\n",
        {reports.rows, detail_options},
        .max_operands = SIZE_MAX,
        .examples = {"merge 1.json 2.json --json whole.json"},
    };
    return command_run(&syntax, argv, merge, &chosen);
}

int main(int argc, char **argv)
{
    static const command commands[] = {
        {"verify", verify_command}, {"check", check_command},   {"run", run_command},
        {"suite", suite_command},   {"census", census_command}, {"merge", merge_command},
    };
    return command_dispatch(commands, PG_COUNT(commands), (const char *const *)argv + (argc > 0));
}
