/* permgame check: a user's solution, or several, against ours. */
#include <inttypes.h>
#include <stdlib.h>

#include "support/interrupt.h"
#include "support/messages.h"
#include "verify/cli/commands.h"
#include "verify/folder/folder_forms.h"
#include "verify/plan/plan_inputs.h"
#include "verify/plan/request_options.h"
#include "verify/report/report_finish.h"
#include "verify/report/report_remarks.h"
#include "verify/slow/slowest.h"

#define EXAMPLES "as in 'permgame check solution.cpp' or 'permgame check -- python3 solution.py'"

typedef struct settings {
    request asked;
    solution_list solutions; /* empty for a program after -- */
} settings;

/* ---- What is to be checked ---------------------------------------------------------------- */

static bool holds_solutions(const char *path)
{
    solution_list found = {0};
    pg_error ignored;
    const bool holds = solutions_find(&path, 1, &found, &ignored) == PG_OK;
    solution_list_free(&found);
    return holds;
}

/* --input takes any number of files, so beside it an operand is a solution only if it can be. */
static pg_status sort_operands(settings *chosen, const command_line *line, const char **paths,
                               pg_error *error)
{
    const bool takes_inputs = chosen->asked.inputs.count > 0;
    size_t count = 0;
    for (const char *const *operand = line->operands; *operand; operand++) {
        if (takes_inputs && (line->program || !(is_header(*operand) || holds_solutions(*operand))))
            PG_TRY(request_add_input(&chosen->asked, *operand, error));
        else if (line->program)
            return PG_FAIL(error, PG_BAD_INPUT,
                           "found both '%.200s' and a program after --, expected one of them",
                           *operand);
        else
            paths[count++] = *operand;
    }
    if (line->program)
        return settings_fit_command(&chosen->asked.settings, error);
    if (count == 0)
        return PG_FAIL(error, PG_BAD_INPUT, "expected a solution, " EXAMPLES);
    for (size_t i = 0; takes_inputs && count > 1 && i < count; i++)
        if (holds_inputs(paths[i]))
            return PG_FAIL(
                error, PG_BAD_INPUT,
                "%.200s holds both inputs and programs, so it is ambiguous: for its inputs "
                "give it an --input of its own, and for its programs name their files",
                paths[i]);
    return solutions_choose(paths, count, &chosen->asked.settings, &chosen->solutions, error);
}

static pg_status prepare(settings *chosen, const command_line *line, pg_error *error)
{
    const char **paths = allocate(line->operand_count + 1, sizeof *paths);
    const pg_status status = sort_operands(chosen, line, paths, error);
    free(paths);
    PG_TRY(status);
    PG_TRY(request_validate(&chosen->asked, error));
    return request_check_outputs(&chosen->asked, line->program, error);
}

/* ---- One solution ------------------------------------------------------------------------- */

static pg_status open_solution(const settings *chosen, const command_line *line, solution *opened,
                               text *warnings, pg_error *error)
{
    const request *asked = &chosen->asked;
    if (line->program) {
        opened->judged = subject_open_command(line->program, &asked->settings);
        return PG_OK;
    }
    text build_errors = {0};
    const pg_status status =
        checker_build(asked, chosen->solutions.paths[0], opened, &build_errors, warnings, error);
    fputs(text_string(&build_errors), stderr);
    text_free(&build_errors);
    return status;
}

static pg_status check_opened(const checker *c, pg_error *error)
{
    timed_batch slowest = {0};
    PG_TRY(checker_run_plan(c, &slowest, error));
    const pg_status status = slowest_search(c, &slowest, error);
    report_add_remarks(c->report, c->asked, c->judged);
    return status;
}

static void csv_of_one(const report *r, text *out)
{
    folder_row row = {r->subjects[r->subject_count - 1].name.bytes, *r};
    folder_csv(&(folder_report){.count = 1, .rows = &row}, out);
}

static int check_one(const settings *chosen, const command_line *line)
{
    report r = {0};
    pg_error error = {PG_OK};
    solution opened = {0};
    error.status = open_solution(chosen, line, &opened, &r.warnings, &error);
    if (error.status == PG_OK)
        error.status = check_opened(
            &(checker){&chosen->asked, opened.judged, opened.sanitized, &r, .announces = true},
            &error);
    const int code = report_finish(&r, &chosen->asked, &error, csv_of_one);
    report_free(&r);
    solution_close(&opened);
    return code;
}

/* ---- Several ------------------------------------------------------------------------------ */

static int check_several(const settings *chosen)
{
    folder_report f = {0};
    pg_error error;
    const int code = folder_check(&chosen->asked, &chosen->solutions, &f, &error) == PG_OK
                         ? folder_finish(&f, &chosen->asked)
                         : say_error(&error);
    folder_report_free(&f);
    return code;
}

static int check(void *user, const command_line *line)
{
    settings *chosen = user;
    pg_error error;
    int code;
    if (prepare(chosen, line, &error) == PG_OK) {
        interrupt_catch();
        if (chosen->asked.seed.drawn)
            say("seed %" PRIu64, chosen->asked.seed.value);
        const bool several = chosen->solutions.count > 1 || chosen->solutions.has_folder;
        code = several ? check_several(chosen) : check_one(chosen, line);
    } else {
        code = say_error(&error);
    }
    solution_list_free(&chosen->solutions);
    return code;
}

int check_command(const char *const *argv)
{
    settings chosen = {request_defaults("check")};
    request *asked = &chosen.asked;
    const option_group groups[] = {plan_options(asked), limit_options(asked),
                                   report_options(asked)};
    const option own[] = {
        {"csv", "FILE", parse_string, &asked->csv, "write a row for each solution as CSV"},
        {"increasing", NULL, NULL, &asked->increasing,
         "also send rows that are already increasing, which the judge never does"},
        {"verbose", NULL, NULL, &asked->verbose,
         "also print the cases of each size; for several solutions, each one's whole report", 'v'},
        {0},
    };
    text description = {0};
    text_add(&description,
             "Runs a solution on many inputs that the judge could send, and shows the smallest\n"
             "one on which it fails. A SOLUTION is a source file, an executable, or a folder of\n"
             "solutions, which get one table. By default it runs for about 20 s, and starts\n"
             "with the inputs that failed in earlier runs. This is not a sandbox: run only\n"
             "what you trust.\n");
    text_add(&description, "\n");
    languages_describe(&description);
    const command_syntax syntax = {
        "check SOLUTION... [OPTION...]\n"
        "       permgame check [OPTION...] -- PROGRAM [ARG...]",
        description.bytes,
        {groups[0].rows, groups[1].rows, groups[2].rows, own},
        .max_operands = SIZE_MAX,
        .takes_program = true,
        .examples = {"check solution.cpp", "check class --time-limit judge --csv class.csv",
                     "check -- perl solution.pl"},
    };
    const int code = command_run(&syntax, argv, check, &chosen);
    text_free(&description);
    return code;
}
