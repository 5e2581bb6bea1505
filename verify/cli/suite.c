/* permgame suite: test files for a judge, or for a CI job without permgame. */
#include "verify/suite/suite.h"

#include <inttypes.h>

#include "support/interrupt.h"
#include "support/messages.h"
#include "verify/cli/commands.h"
#include "verify/plan/request.h"
#include "verify/suite/standard_tests.h"

#define SEARCH_SECONDS 10

typedef struct settings {
    request asked;
    suite_directory where;
    roster *solutions;
} settings;

static pg_status parse_layout(const char *word, void *target, pg_error *error)
{
    const bool kattis = strcmp(word, "kattis") == 0;
    if (!kattis && strcmp(word, "hackerrank") != 0)
        return PG_FAIL(error, PG_BAD_INPUT, "found '%.64s', expected kattis or hackerrank", word);
    *(suite_layout *)target = kattis ? LAYOUT_KATTIS : LAYOUT_HACKERRANK;
    return PG_OK;
}

/* A lone solution that does not build is an error, as it is for check. */
static pg_status require_lone_solution(const roster *all, pg_error *error)
{
    if (!roster_is_lone(all) || all->solutions->trouble.status != PG_BAD_INPUT)
        return PG_OK;
    fputs(text_string(&all->solutions->build_errors), stderr);
    return PG_FAIL(error, PG_BAD_INPUT, "%.400s, so no tests were written",
                   all->solutions->trouble.message);
}

static pg_status make_suite(settings *chosen, const command_line *line, suite *s, pg_error *error)
{
    const request *asked = &chosen->asked;
    if (!chosen->where.path)
        return PG_FAIL(error, PG_BAD_INPUT, "expected a folder, as in 'permgame suite -o tests'");
    PG_TRY(roster_fill(chosen->solutions, line, &asked->settings, error));
    PG_TRY(require_lone_solution(chosen->solutions, error));
    if (asked->seed.drawn)
        say_progress("seed %" PRIu64, asked->seed.value);
    interrupt_catch();
    PG_TRY(suite_start(s, chosen->solutions, asked->seed.value, error));
    PG_TRY(suite_prepare_directory(&chosen->where, &s->tests, error));
    PG_TRY(suite_fit(s, chosen->solutions, asked, error));
    PG_TRY(require_lone_solution(chosen->solutions, error));
    PG_TRY(tests_answer(&s->tests, error));
    return suite_write(&chosen->where, &s->tests, error);
}

static int run_suite(void *user, const command_line *line)
{
    settings *chosen = user;
    CLEANUP(suite_free) suite s = {{0}};
    pg_error error;
    if (make_suite(chosen, line, &s, &error) != PG_OK)
        return say_error(&error);
    CLEANUP(document_free) document doc = {0};
    suite_describe(&s, &chosen->where, &chosen->solutions->left_out, &doc);
    return document_deliver(&doc, NULL, NULL, 0, suite_exit_code(&s));
}

int suite_command(const char *const *argv)
{
    CLEANUP(roster_free) roster solutions = {0};
    settings chosen = {request_defaults("check"), .solutions = &solutions};
    request *asked = &chosen.asked;
    asked->seconds = SEARCH_SECONDS;
    const option own[] = {
        {"output", "DIR", parse_string, &chosen.where.path, "the folder to write", 'o'},
        {"layout", "kattis|hackerrank", parse_layout, &chosen.where.layout,
         "sample/ and secret/ (the default), or input/ and output/"},
        {"time", "SECONDS", parse_positive, &asked->seconds,
         "how long to look for a fault in each solution that passes the files so far (default: "
         "10)"},
        {"seed", "S", parse_seed, &asked->seed, "a number (default: 1), or random"},
        threads_option(&asked->threads),
        {0},
    };
    const option_group limits = limit_options(asked);
    const command_syntax syntax = {
        "suite [SOLUTION...] -o DIR [OPTION...]",
        "Writes at most 25 test files with their answers, for a judge or a CI job: the\n"
        "sample, corner cases, both winners at every size and the slowest files. Given\n"
        "solutions, or folders of them, it adds a file for each wrong or slow one that\n"
        "would pass. It overwrites only its own files. This is not a sandbox.\n",
        {own, limits.rows, detail_options},
        .max_operands = SIZE_MAX,
        .examples = {"suite -o tests", "suite class -o tests --layout hackerrank"},
    };
    return command_run(&syntax, argv, run_suite, &chosen);
}
