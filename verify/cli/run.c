/* permgame run: one run of a solution on one input, with its output shown, or under a debugger. */
#include <stdlib.h>

#include "judge/judge.h"
#include "judge/options.h"
#include "subject/build.h"
#include "subject/program.h"
#include "support/cases.h"
#include "support/interrupt.h"
#include "support/messages.h"
#include "support/progress.h"
#include "verify/cli/commands.h"

#define MOST_CASES 1000000

typedef struct settings {
    subject_settings asked;
    bool debug;
    bool sanitizers;
    solution_list found;
    case_list input;
    subject *who;
} settings;

/* The last of several operands is the input, unless it is one of the sources. */
static pg_status read_operands(settings *s, const command_line *line, pg_error *error)
{
    size_t count = line->operand_count;
    const bool has_file = count > 1 && !language_of(line->operands[count - 1]);
    const char *file = has_file ? line->operands[--count] : "-";
    if (count == 0)
        return PG_FAIL(error, PG_BAD_INPUT,
                       "expected a solution, as in 'permgame run mine.c input.txt'");
    if (s->debug && strcmp(file, "-") == 0)
        return PG_FAIL(error, PG_BAD_INPUT,
                       "--debug needs the input as a FILE, for the debugger reads stdin");
    PG_TRY(solutions_choose(line->operands, count, &s->asked, &s->found, error));
    if (s->found.count != 1)
        return PG_FAIL(error, PG_BAD_INPUT,
                       "found %zu solutions, expected one; if they are one, give --together",
                       s->found.count);
    PG_TRY(read_cases(file, MOST_CASES, &s->input, NULL, error));
    return s->input.count > 0
               ? PG_OK
               : PG_FAIL(error, PG_BAD_INPUT, "%.300s: expected at least one case", file);
}

static pg_status build_it(settings *s, pg_error *error)
{
    const char *path = s->found.paths[0];
    const build_options options = {.purpose = s->debug ? BUILD_TO_DEBUG : BUILD_TO_JUDGE,
                                   .sanitized = s->sanitizers};
    text build_errors = {0};
    progress_phase("building %s", path);
    const pg_status status =
        subject_open_solution(path, &options, &s->asked, &s->who, &build_errors, error);
    progress_end();
    fputs(text_string(&build_errors), stderr);
    text_free(&build_errors);
    PG_TRY(status);
    const text *warnings = &subject_about(s->who)->warnings;
    for (const char *warning = NULL; (warning = text_next_item(warnings, warning));)
        say("warning: %s", warning);
    return PG_OK;
}

static pg_status debug(const settings *s, pg_error *error)
{
    text input = {0};
    text_add_cases(&input, s->input.cases, s->input.count);
    const pg_status status = debugger_start(subject_build(s->who), &input, error);
    text_free(&input);
    return status;
}

/* Its answers go to our stdout, and all else that it printed to our stderr. */
static pg_status run_once(const settings *s, judge *j, attempt *a, pg_error *error)
{
    PG_TRY(judge_run(j, s->input.cases, s->input.count, a, error));
    const process_result *ended = &a->run.process;
    fwrite(text_string(&ended->stdout_text), 1, ended->stdout_text.size, stderr);
    fwrite(text_string(&ended->stderr_text), 1, ended->stderr_text.size, stderr);
    PG_TRY(write_results(text_string(&ended->output), ended->output.size, error));
    PG_TRY(judge_answers(j, a, error));
    if (a->run.verdict == VERDICT_INCOMPLETE)
        return PG_FAIL(error, PG_SYSTEM, "the answers were not checked: %s",
                       a->run.detail.size > 0 ? a->run.detail.bytes
                                              : "no solver reaches these sizes");
    if (a->run.verdict != VERDICT_PASS) {
        PG_TRY(judge_explain(j, a, subject_about(s->who)->name, error));
        say("%s", error->message);
    }
    return PG_OK;
}

static int run(void *user, const command_line *line)
{
    settings *s = user;
    pg_error error;
    attempt a = {0};
    pg_status status = read_operands(s, line, &error);
    interrupt_catch();
    if (status == PG_OK)
        status = build_it(s, &error);
    if (status == PG_OK) {
        judge *j = judge_open(s->who, NULL);
        for (size_t i = 0; i < s->input.count && status == PG_OK; i++)
            status = session_admit(judge_session(j), s->input.cases[i].n, &error);
        if (status == PG_OK)
            status = s->debug ? debug(s, &error) : run_once(s, j, &a, &error);
        judge_close(j);
    }
    const int code = status == PG_OK ? verdict_exit_code(a.run.verdict) : say_error(&error);
    attempt_free(&a);
    subject_close(s->who);
    free(s->input.cases);
    solution_list_free(&s->found);
    return code;
}

int run_command(const char *const *argv)
{
    settings s = {.asked.limits = {DEFAULT_CPU_SECONDS, .memory = DEFAULT_MEMORY}};
    const option own[] = {
        {"debug", NULL, NULL, &s.debug,
         "build without optimisation, and start it under gdb (C, C++, Rust) or pdb (Python)"},
        {"sanitizers", NULL, NULL, &s.sanitizers, "build C or C++ with AddressSanitizer and UBSan"},
        {0},
    };
    const option_group limits =
        solution_option_group(&s.asked, "CPU time for the run (default: 10)");
    const command_syntax syntax = {
        "run SOLUTION [FILE] [OPTION...]",
        "Builds a solution as check does, with our driver if it is only the judge's\n"
        "function, and runs it once on FILE or stdin. Its answers go to stdout, and its\n"
        "other output to stderr. If it fails or answers wrongly, a last line says so,\n"
        "and the exit code is 1. This is not a sandbox.\n",
        {own, limits.rows},
        .max_operands = SIZE_MAX,
        .examples = {"run solution.cpp input.txt", "run solution.cpp input.txt --debug"},
    };
    return command_run(&syntax, argv, run, &s);
}
