/* permgame run: one run of a solution on one input, with its output shown, or under a debugger. */
#include <stdlib.h>

#include "judge/judge.h"
#include "judge/options.h"
#include "report/describe.h"
#include "subject/build.h"
#include "subject/program.h"
#include "support/cases.h"
#include "support/files.h"
#include "support/interrupt.h"
#include "support/messages.h"
#include "verify/cli/commands.h"

#define MOST_CASES 1000000
#define LARGEST_INPUT PG_GIB

typedef struct settings {
    subject_settings asked;
    bool debug;
    bool sanitizers;
    bool raw;
    roster found;
    text bytes;      /* of the input file */
    case_list input; /* its cases, without --raw */
    verdict verdict;
} settings;

static pg_status read_input(settings *s, const char *file, pg_error *error)
{
    PG_TRY(file_read(file, s->raw ? RAW_INPUT_LIMIT : LARGEST_INPUT, &s->bytes, error));
    if (s->raw)
        return PG_OK;
    if (parse_input_bytes(&s->bytes, MOST_CASES, &s->input, error) != PG_OK) {
        error_in_file(error, file);
        return error->status;
    }
    return s->input.count > 0
               ? PG_OK
               : PG_FAIL(error, PG_BAD_INPUT, "%.300s: expected at least one case", file);
}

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
    return read_input(s, file, error);
}

static pg_status debug(const settings *s, const subject *who, pg_error *error)
{
    CLEANUP(text_free) text rewritten = {0};
    text_add_input(&rewritten, s->input.cases, s->input.count, s->input.ending);
    return debugger_start(subject_build(who), s->raw ? &s->bytes : &rewritten, error);
}

static void add_pass(const settings *s, const attempt *a, text *line)
{
    if (!attempt_is_malformed(a)) {
        text_format(line, "pass: %s case%s%s", format_count(a->count).chars, plural(a->count),
                    s->raw ? ", whose answers were checked" : "");
        return;
    }
    CLEANUP(case_list_free) case_list held = {0};
    pg_error why = {PG_OK};
    parse_legal_input(&a->bytes, &held, &why);
    error_in_file(&why, "input");
    text_format(line, "pass: no answers were checked, as the input is not a legal file (%s); it ",
                why.message);
    if (a->run.process.end == PROCESS_SIGNALLED) /* no other signal passes */
        text_add(line, "ended with an uncaught exception");
    else
        text_add(line, a->run.detail.size > 0 ? a->run.detail.bytes : "exited with status 0");
}

/* On stderr, for stdout has the answers. A pass with nothing to add is told only with -v. */
static void tell_outcome(const settings *s, const subject *who, const attempt *a,
                         const pg_error *failure)
{
    const bool passed = a->run.verdict == VERDICT_PASS;
    const bool rewritten = !s->raw && !subject_about(who)->driven &&
                           !is_in_judges_layout(&s->bytes, a->cases, a->count, s->input.ending);
    if (wanted_detail() == DETAIL_VERBOSE)
        say("it took %s of CPU, and %s of memory", format_seconds(a->run.process.cpu_seconds).chars,
            pg_format_bytes(a->run.process.peak_memory).chars);
    CLEANUP(text_free) text line = {0};
    if (passed)
        add_pass(s, a, &line);
    else
        text_add(&line, failure->message);
    if (!passed || wanted_detail() >= (s->raw || rewritten ? DETAIL_NORMAL : DETAIL_VERBOSE))
        say("%s%s", line.bytes, rewritten ? " (the input was " REWRITTEN ")" : "");
}

/* Its answers go to our stdout, and all else that it printed to our stderr. */
static pg_status show_output(const process_result *ended, pg_error *error)
{
    if (wanted_detail() > DETAIL_QUIET) {
        fwrite(text_string(&ended->stdout_text), 1, ended->stdout_text.size, stderr);
        fwrite(text_string(&ended->stderr_text), 1, ended->stderr_text.size, stderr);
    }
    return write_results(text_string(&ended->output), ended->output.size, error);
}

static pg_status run_once(void *user, solution *one, pg_error *error)
{
    settings *s = user;
    for (const char *warning = NULL; (warning = text_next_item(&one->warnings, warning));)
        say_progress("warning: %s", warning);
    CLEANUP(judge_close_pointer) judge *j = judge_open(one->judged, NULL);
    if (s->raw)
        PG_TRY(judge_admit_raw(one->judged, error));
    for (size_t i = 0; i < s->input.count; i++)
        PG_TRY(session_admit(judge_session(j), s->input.cases[i].n, error));
    if (s->debug)
        return debug(s, one->judged, error);
    judge_set_ending(j, s->input.ending);
    CLEANUP(attempt_free) attempt a = {0};
    PG_TRY(s->raw ? judge_raw(j, &s->bytes, &a, error)
                  : judge_run(j, s->input.cases, s->input.count, &a, error));
    PG_TRY(show_output(&a.run.process, error));
    PG_TRY(judge_answers(j, &a, error));
    if (a.run.verdict == VERDICT_INCOMPLETE)
        return PG_FAIL(error, PG_SYSTEM, "the answers were not checked: %s",
                       a.run.detail.size > 0 ? a.run.detail.bytes
                                             : "no solver reaches these sizes");
    if (a.run.verdict != VERDICT_PASS)
        PG_TRY(judge_explain(j, &a, subject_about(one->judged)->name, error));
    tell_outcome(s, one->judged, &a, error);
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
    text_free(&s->bytes);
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
        {"raw", NULL, NULL, &s.raw,
         "send the input's bytes as they are, to test a whole program's parser"},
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
