/* permgame run: one run of a solution on one input, with its output shown, or under a debugger. */
#include <stdlib.h>

#include "judge/judge.h"
#include "judge/options.h"
#include "subject/build.h"
#include "subject/program.h"
#include "support/cases.h"
#include "support/interrupt.h"
#include "support/messages.h"
#include "verify/cli/commands.h"

#define MOST_CASES 1000000

typedef struct settings {
    subject_settings asked;
    bool debug;
    bool sanitizers;
    roster found;
    case_list input;
    verdict verdict;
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
    PG_TRY(roster_fill(&s->found, &(command_line){line->operands, count}, &s->asked, error));
    if (s->asked.variants[1])
        return PG_FAIL(error, PG_BAD_INPUT, "found --variant twice, expected it once for one run");
    if (s->found.count != 1)
        return PG_FAIL(error, PG_BAD_INPUT,
                       "found %zu solutions, expected one; if they are one, give --together",
                       s->found.count);
    PG_TRY(read_cases(file, MOST_CASES, &s->input, NULL, error));
    return s->input.count > 0
               ? PG_OK
               : PG_FAIL(error, PG_BAD_INPUT, "%.300s: expected at least one case", file);
}

static pg_status debug(const settings *s, const subject *who, pg_error *error)
{
    CLEANUP(text_free) text input = {0};
    text_add_input(&input, s->input.cases, s->input.count, s->input.ending);
    return debugger_start(subject_build(who), &input, error);
}

/* On stderr, for stdout has the answers. A pass is told only with -v. */
static void tell_outcome(const attempt *a, const pg_error *failure)
{
    const bool passed = a->run.verdict == VERDICT_PASS;
    if (wanted_detail() == DETAIL_VERBOSE)
        say("it took %s of CPU, and %s of memory", format_seconds(a->run.process.cpu_seconds).chars,
            pg_format_bytes(a->run.process.peak_memory).chars);
    if (!passed)
        say("%s", failure->message);
    else if (wanted_detail() == DETAIL_VERBOSE)
        say("pass: %s case%s", format_count(a->count).chars, plural(a->count));
}

/* Its answers go to our stdout, and all else that it printed to our stderr. */
static pg_status run_once(void *user, solution *one, pg_error *error)
{
    settings *s = user;
    for (const char *warning = NULL; (warning = text_next_item(&one->warnings, warning));)
        say_progress("warning: %s", warning);
    CLEANUP(judge_close_pointer) judge *j = judge_open(one->judged, NULL);
    for (size_t i = 0; i < s->input.count; i++)
        PG_TRY(session_admit(judge_session(j), s->input.cases[i].n, error));
    if (s->debug)
        return debug(s, one->judged, error);
    judge_set_ending(j, s->input.ending);
    CLEANUP(attempt_free) attempt a = {0};
    PG_TRY(judge_run(j, s->input.cases, s->input.count, &a, error));
    const process_result *ended = &a.run.process;
    if (wanted_detail() > DETAIL_QUIET) {
        fwrite(text_string(&ended->stdout_text), 1, ended->stdout_text.size, stderr);
        fwrite(text_string(&ended->stderr_text), 1, ended->stderr_text.size, stderr);
    }
    PG_TRY(write_results(text_string(&ended->output), ended->output.size, error));
    PG_TRY(judge_answers(j, &a, error));
    if (a.run.verdict == VERDICT_INCOMPLETE)
        return PG_FAIL(error, PG_SYSTEM, "the answers were not checked: %s",
                       a.run.detail.size > 0 ? a.run.detail.bytes
                                             : "no solver reaches these sizes");
    if (a.run.verdict != VERDICT_PASS)
        PG_TRY(judge_explain(j, &a, subject_about(one->judged)->name, error));
    tell_outcome(&a, error);
    s->verdict = a.run.verdict;
    return PG_OK;
}

static int run(void *user, const command_line *line)
{
    settings *s = user;
    pg_error error;
    if (read_operands(s, line, &error) != PG_OK)
        return say_error(&error);
    interrupt_catch();
    const build_options options = {.purpose = s->debug ? BUILD_TO_DEBUG : BUILD_TO_JUDGE,
                                   .sanitized = s->sanitizers};
    roster_run(&s->found, &(roster_task){s, run_once, .builds = {options}});
    const solution *one = s->found.solutions;
    fputs(text_string(&one->build_errors), stderr);
    return one->trouble.status == PG_OK ? verdict_exit_code(s->verdict) : say_error(&one->trouble);
}

static void settings_free(settings *s)
{
    roster_free(&s->found);
    case_list_free(&s->input);
}

int run_command(const char *const *argv)
{
    CLEANUP(settings_free)
    settings s = {.asked.limits = {DEFAULT_CPU_SECONDS, .memory = DEFAULT_MEMORY}};
    const option own[] = {
        {"debug", NULL, NULL, &s.debug,
         "build without optimisation, and start it under gdb (C, C++, Rust) or pdb (Python)"},
        {"sanitizers", NULL, NULL, &s.sanitizers, "build C or C++ with AddressSanitizer and UBSan"},
        {0},
    };
    const option_group limits =
        solution_option_group(&s.asked, "CPU time for the run (default: the judge's for the "
                                        "language, or 10 on a file that the judge could not send)");
    const command_syntax syntax = {
        "run SOLUTION [FILE] [OPTION...]",
        "Builds a solution as check does, with our driver if it is only the judge's\n"
        "function, and runs it once on FILE or stdin. Its answers go to stdout, and its\n"
        "other output to stderr. If it fails or answers wrongly, a last line says so,\n"
        "and the exit code is 1. This is not a sandbox.\n",
        {own, limits.rows, detail_options},
        .max_operands = SIZE_MAX,
        .examples = {"run solution.cpp input.txt", "run solution.cpp input.txt --debug"},
    };
    return command_run(&syntax, argv, run, &s);
}
