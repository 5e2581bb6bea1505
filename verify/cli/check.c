/* permgame check: a user's solution against ours. */
#include <string.h>

#include "support/interrupt.h"
#include "support/messages.h"
#include "verify/cli/commands.h"
#include "verify/engine.h"
#include "verify/plan/request_options.h"
#include "verify/report/report_finish.h"
#include "verify/solution.h"

#define EXAMPLES "as in 'permgame check solution.cpp' or 'permgame check -- python3 solution.py'"

/* --input takes any number of files, so there an operand is a solution only if it looks like one.
 */
static pg_status sort_operands(request *asked, const command_line *line, const char **path,
                               pg_error *error)
{
    const bool takes_inputs = asked->inputs.count > 0;
    for (const char *const *operand = line->operands; *operand; operand++) {
        if (takes_inputs && (line->program || !subject_is_solution(*operand, NULL)))
            PG_TRY(request_add_input(asked, *operand, error));
        else if (line->program || *path)
            return PG_FAIL(error, PG_BAD_INPUT,
                           "unexpected argument '%.200s'; a program and its arguments go after --",
                           *operand);
        else
            *path = *operand;
    }
    return line->program || *path ? PG_OK
                                  : PG_FAIL(error, PG_BAD_INPUT, "expected a solution, " EXAMPLES);
}

static pg_status open_solution(request *asked, const command_line *line, text *warnings,
                               pg_error *error)
{
    const char *path = NULL;
    PG_TRY(sort_operands(asked, line, &path, error));
    PG_TRY(request_validate(asked, error));
    PG_TRY(request_check_outputs(asked, path ? line->operands : line->program, error));
    interrupt_catch();
    if (!path)
        return subject_open_command(line->program, &(subject_settings){.limits = asked->limits},
                                    &asked->solution, error);
    text build_errors = {0};
    const pg_status status = solution_open(asked, path, &build_errors, warnings, error);
    fputs(text_string(&build_errors), stderr);
    text_free(&build_errors);
    return status;
}

static int check(void *user, const command_line *line)
{
    request *asked = user;
    report r = {0};
    pg_error error = {PG_OK};
    if (open_solution(asked, line, &r.warnings, &error) == PG_OK)
        error.status = engine_run(asked, &r, &error);
    const int code = report_finish(&r, asked, &error);
    report_free(&r);
    solution_close(asked);
    return code;
}

int check_command(const char *const *argv)
{
    request asked = request_defaults("check");
    const option_group groups[] = {plan_options(&asked), limit_options(&asked),
                                   report_options(&asked)};
    const option own[] = {
        {"increasing", NULL, NULL, &asked.increasing,
         "also send increasing starts, which the judge never does"},
        {"verbose", NULL, NULL, &asked.verbose, "also print a table of the cases of each size",
         'v'},
        {0},
    };
    const command_syntax syntax = {
        "check SOLUTION [OPTION...]\n"
        "       permgame check [OPTION...] -- PROGRAM [ARG...]",
        "Gives a solution legal judge input, in batches of up to 100 cases, and hands back\n"
        "the smallest input on which it fails. A SOLUTION is an executable, or a source\n"
        "file in C, C++, Python, Java, JavaScript, Rust, Go, Ruby or Common Lisp. The\n"
        "default plan takes about 20 s, and findings saved earlier go first. This is not\n"
        "a sandbox: run only what you trust.\n",
        {groups[0].rows, groups[1].rows, groups[2].rows, own},
        .max_operands = SIZE_MAX,
        .takes_program = true,
    };
    return command_run(&syntax, argv, check, &asked);
}
