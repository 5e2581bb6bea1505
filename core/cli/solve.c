/* permgame solve: the options, and the file. */
#include <string.h>
#include <unistd.h>

#include "cli/answers.h"
#include "cli/commands.h"
#include "subject/subject.h"
#include "support/files.h"
#include "support/messages.h"
#include "support/values.h"
#include "system/error.h"

typedef struct settings {
    pg_options options;
    const char *solver;
    bool strict;
} settings;

static pg_status answer_file(const settings *chosen, const char *name, int fd, pg_error *error)
{
    const pg_solver *solver = chosen->options.solver;
    const pg_reader_options source = {.read = file_read_some,
                                      .user = &fd,
                                      .strict = chosen->strict,
                                      .max_n = solver ? pg_solver_max_n(solver) : 0,
                                      .max_n_owner = solver ? pg_solver_name(solver) : NULL};
    pg_reader *reader;
    PG_TRY(pg_reader_create(&source, &reader, error));
    const pg_status status = answer_all(reader, name, &chosen->options, error);
    pg_reader_destroy(reader);
    return status;
}

static pg_status answer_path(const settings *chosen, const char *path, pg_error *error)
{
    int fd;
    PG_TRY(file_open(path, &fd, error));
    const pg_status status =
        answer_file(chosen, strcmp(path, "-") == 0 ? "<stdin>" : path, fd, error);
    close(fd);
    return status;
}

static int solve(void *user, const command_line *line)
{
    settings *chosen = user;
    if (chosen->options.threads == 0)
        chosen->options.threads = default_threads();
    subject *who;
    pg_error error;
    if (subject_open_solver(chosen->solver, NULL, &who, &error) != PG_OK)
        return say_error(&error);
    chosen->options.solver = subject_solver(who);
    const pg_status status =
        answer_path(chosen, line->operands[0] ? line->operands[0] : "-", &error);
    subject_close(who);
    return status == PG_OK ? EXIT_PASS : say_error(&error);
}

int solve_command(const char *const *argv)
{
    settings chosen = {.solver = SUBJECT_AUTOMATIC};
    const option options[] = {
        {"solver", "NAME", parse_string, &chosen.solver,
         "one of 'permgame solvers', up to its largest n, or a plug-in's path (default: the "
         "fastest for each size)"},
        {"strict", NULL, NULL, &chosen.strict,
         "also require the judge's two lines a case and its limits: 1 to 100 cases, n from 2 to "
         "15, no increasing row"},
        table_memory_option(&chosen.options.table_memory),
        threads_option(&chosen.options.threads),
        {0},
    };
    const command_syntax syntax = {
        "solve [FILE] [OPTION...]",
        "Prints Alice or Bob for each case of FILE, or of standard input. The input is the\n"
        "number of cases, then for each case its size n and a row of n values.\n",
        {options},
        .max_operands = 1,
        .examples = {"solve input.txt", "solve --solver bottomup --strict < input.txt"},
    };
    return command_run(&syntax, argv, solve, &chosen);
}
