/* permgame-verify, and with PERMGAME_WITH_MPI its twin: verify, check, census and merge. */
#include <stdlib.h>
#include <string.h>

#include "support/files.h"
#include "support/messages.h"
#include "verify/census.h"
#include "verify/engine.h"
#include "verify/report/merge.h"

typedef struct settings {
    request asked;
    const char *const *argv;
    uint64_t census_n;
} settings;

#ifdef PERMGAME_WITH_MPI
static int verify_with_mpi(settings *chosen)
{
    setenv("NO_COLOR", "1", 1); /* under mpirun, stdout looks like a terminal even when it is not */
    return engine_run(&chosen->asked, &mpi_cluster);
}
#else
static int verify_with_mpi(settings *chosen)
{
    pg_error error;
    sibling_exec("permgame-verify-mpi", chosen->argv, &error);
    pg_error_append(&error, "; it is built when MPI is installed (libopenmpi-dev, openmpi-bin)");
    return say_error(&error);
}
#endif

static int verify(void *user, const command_line *line)
{
    settings *chosen = user;
    pg_error error;
    if (request_complete(&chosen->asked, line, &error) != PG_OK)
        return say_error(&error);
    const char *rank = getenv("OMPI_COMM_WORLD_RANK");
    if (!chosen->asked.mpi && rank && strcmp(rank, "1") == 0)
        say("without --mpi, every rank runs the whole plan");
    return chosen->asked.mpi ? verify_with_mpi(chosen) : engine_run(&chosen->asked, NULL);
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
        "cores: every permutation up to n=9, every family up to 21, and some up to 28.\n",
        {groups[0].rows, groups[1].rows, groups[2].rows},
        .max_operands = SIZE_MAX,
    };
    return command_run(&syntax, argv, verify, &chosen);
}

static int check(void *user, const command_line *line)
{
    if (line->program)
        return verify(user, line);
    say("expected a program after --, as in: permgame check -- python3 solution.py");
    return EXIT_USAGE;
}

static int check_command(const char *const *argv)
{
    settings chosen = {request_defaults("check"), argv};
    const option_group groups[] = {plan_options(&chosen.asked), program_options(&chosen.asked),
                                   report_options(&chosen.asked)};
    const command_syntax syntax = {
        "check [OPTION...] -- PROGRAM [ARG...]",
        "Gives a solution legal judge input, in batches of up to 100 cases, and hands back\n"
        "the smallest input on which it fails. The default plan takes about 20 s, and\n"
        "findings saved earlier go first. This is not a sandbox: run only what you trust.\n",
        {groups[0].rows, groups[1].rows, groups[2].rows},
        .max_operands = SIZE_MAX,
        .takes_program = true,
    };
    return command_run(&syntax, argv, check, &chosen);
}

static pg_status parse_census_n(const char *word, void *target, pg_error *error)
{
    return parse_number(word, 1, PG_MAX_RANK_N, target, error);
}

static int census(void *user, const command_line *line)
{
    (void)line;
    const settings *chosen = user;
    if (chosen->census_n > 0)
        return census_run(&chosen->asked, (unsigned)chosen->census_n);
    say("expected the largest size, as in: permgame census --n 12");
    return EXIT_USAGE;
}

static int census_command(const char *const *argv)
{
    settings chosen = {request_defaults("census"), argv};
    const option options[] = {
        {"n", "N", parse_census_n, &chosen.census_n,
         "the largest size, at most 20; 14 needs 0.8 GiB of memory and 15 needs 11.6 GiB"},
        threads_option(&chosen.asked.threads),
        {0},
    };
    const option_group reports = report_options(&chosen.asked);
    const command_syntax syntax = {
        "census --n N [OPTION...]",
        "Counts Alice's and Bob's wins over every permutation of each size up to N, while\n"
        "a solver of another kind confirms a sample of them.\n",
        {options, reports.rows},
    };
    return command_run(&syntax, argv, census, &chosen);
}

static int merge(void *user, const command_line *line)
{
    const settings *chosen = user;
    report whole = {0};
    pg_error error = {PG_OK};
    const bool merged = merge_reports(line->operands, &whole, &error) == PG_OK &&
                        request_check_outputs(&chosen->asked, line->operands, &error) == PG_OK;
    if (merged && !whole.complete && !whole.finding)
        pg_error_set(&error, PG_SYSTEM, 0, "a shard did not finish its part");
    const int code = merged ? report_conclude(&whole, &chosen->asked, &error) : say_error(&error);
    report_free(&whole);
    return code;
}

static int merge_command(const char *const *argv)
{
    settings chosen = {request_defaults("merge"), argv};
    const option_group reports = report_options(&chosen.asked);
    const command_syntax syntax = {
        "merge REPORT.json... [OPTION...]",
        "Joins the --json reports of 'permgame verify --shard I/K' into one, with the\n"
        "earliest finding. Refuses gaps, overlaps and reports of different plans.\n",
        {reports.rows},
        .max_operands = SIZE_MAX,
    };
    return command_run(&syntax, argv, merge, &chosen);
}

int main(int argc, char **argv)
{
    static const command commands[] = {
        {"verify", verify_command},
        {"check", check_command},
        {"census", census_command},
        {"merge", merge_command},
    };
    return command_dispatch(commands, PG_COUNT(commands), (const char *const *)argv + (argc > 0));
}
