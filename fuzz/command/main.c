/*
 * permgame fuzz: a user's C or C++ solution under libFuzzer and sanitizers.
 *
 *     file -> builds -> campaign of workers -> a failing input -> verify's engine -> report
 */
#include <inttypes.h>
#include <string.h>

#include "fuzz/command/builds.h"
#include "fuzz/command/campaign.h"
#include "support/files.h"
#include "support/interrupt.h"
#include "support/messages.h"
#include "support/progress.h"
#include "verify/engine.h"
#include "verify/plan/request_options.h"
#include "verify/report/report_finish.h"

#define DEFAULT_SECONDS 30
#define LARGEST_SAVED_INPUT PG_MIB

/* Saved inputs depend on this to decode as they did. */
static const games_domain legal_files = {PG_JUDGE_MIN_N, PG_JUDGE_MAX_N, 8, .legal_only = true};

typedef struct fuzzing {
    request asked;
    double seconds;
    const char *replay;
    solution_builds built;
    campaign_result result;
} fuzzing;

static pg_status build_both(fuzzing *f, const char *path, pg_error *error)
{
    text build_errors = {0};
    const pg_status status = builds_open(&f->asked, path, &f->built, &build_errors, error);
    fputs(text_string(&build_errors), stderr);
    text_free(&build_errors);
    f->asked.solution = f->built.judged;
    f->asked.sanitized = f->built.sanitized;
    return status;
}

/* ---- Fuzzing ------------------------------------------------------------------------------ */

/* If so, the sanitizers have nothing to do with it, and the faster build can shrink it. */
static bool judged_build_fails_alike(const fuzzing *f)
{
    const campaign_result *seen = &f->result;
    const games *input = &seen->failing;
    if (seen->failure.verdict == VERDICT_CRASH) /* only the sanitizers name the line */
        return false;
    session *s = session_open(f->asked.solution, NULL);
    run_result run = {0};
    pg_winner answers[GAMES_MAX_CASES];
    const bool alike = session_run(s, input->cases, input->count, answers, &run, NULL) == PG_OK &&
                       run.verdict == seen->failure.verdict &&
                       (run.verdict != VERDICT_PASS ||
                        memcmp(answers, seen->answers, input->count * sizeof *answers) == 0);
    run_result_free(&run);
    session_close(s);
    return alike;
}

static pg_status investigate_failure(const fuzzing *f, report *r, pg_error *error)
{
    const campaign_result *result = &f->result;
    request asked = f->asked;
    asked.given = (given_cases){result->failing.cases, result->failing.count, &result->failure,
                                result->answers};
    if (result->failed_build == f->asked.solution || judged_build_fails_alike(f))
        asked.sanitized = NULL;
    return engine_run(&asked, r, error);
}

static void start_report(const fuzzing *f, report *r)
{
    report_start(r, &f->asked);
    r->legal_only = true;
    report_add_subject(r, f->asked.solution);
    report_add_subject(r, f->asked.sanitized);
}

static pg_status add_campaign(const fuzzing *f, report *r, pg_error *error)
{
    const campaign_result *result = &f->result;
    r->seconds += result->seconds;
    for (unsigned n = 1; n <= PG_MAX_N; n++) {
        r->tally.sizes[n].cases += result->cases[n];
        r->tally.sizes[n].alice += result->alice[n];
        r->tally.sizes[n].crossed += result->cases[n];
        r->tally.seen[0][n] += result->unsanitized[n];
        r->tally.seen[r->subject_count - 1][n] += result->cases[n] - result->unsanitized[n];
    }
    text_format(&r->remarks, "Fuzzed with seed %" PRIu64 ": %s run%s reached %s edge%s.\n",
                f->asked.seed.value, format_count(result->runs).chars, plural(result->runs),
                format_count(result->edges).chars, plural(result->edges));
    if (result->abandoned_runs > 0)
        text_format(&r->remarks,
                    "The sanitized build was too slow or too large on %s of them, so only the "
                    "ordinary build answered there.\n",
                    format_count(result->abandoned_runs).chars);
    r->extra = json_pack("{s:{s:I, s:I, s:I}}", "fuzz", "runs", (json_int_t)result->runs, "edges",
                         (json_int_t)result->edges, "unsanitized_runs",
                         (json_int_t)result->abandoned_runs);
    return r->extra ? PG_OK : PG_FAIL_MEMORY(error);
}

/* `status` is the campaign's. */
static pg_status conclude(const fuzzing *f, pg_status status, report *r, pg_error *error)
{
    if (f->result.failing.count > 0) {
        status = investigate_failure(f, r, error);
    } else {
        start_report(f, r);
        if (status == PG_OK && f->result.abandoned_runs == f->result.runs)
            status = PG_FAIL(error, PG_SYSTEM, "the sanitized build finished no run");
        r->complete = status == PG_OK;
    }
    if (r->subject_count > 0) /* or else the engine could not start */
        PG_TRY(add_campaign(f, r, error));
    return status;
}

static pg_status fuzz_file(fuzzing *f, const char *path, report *r, pg_error *error)
{
    campaign_settings settings = {.domain = legal_files,
                                  .seed = f->asked.seed.value,
                                  .seconds = f->seconds,
                                  .workers = f->asked.threads};
    progress_phase("loading libFuzzer");
    PG_TRY(libfuzzer_load(&settings.engine, error));
    PG_TRY(build_both(f, path, error));
    settings.instrumented = f->asked.sanitized;
    settings.judged = f->asked.solution;

    const unsigned max_n = subject_about(settings.judged)->max_n; /* a plug-in states its own */
    if (max_n < legal_files.min_n)
        return PG_FAIL(error, PG_BAD_INPUT, "%.300s: found a max_n of %u, expected %u or more",
                       path, max_n, legal_files.min_n);
    if (max_n < legal_files.max_n)
        settings.domain.max_n = max_n;
    return conclude(f, campaign_run(&settings, &f->result, error), r, error);
}

/* ---- Replaying ---------------------------------------------------------------------------- */

static bool names_judge_format(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && (strcmp(dot, ".in") == 0 || strcmp(dot, ".txt") == 0);
}

static pg_status read_saved_bytes(const char *path, games *input, pg_error *error)
{
    text bytes = {0};
    const pg_status status = file_read(path, LARGEST_SAVED_INPUT, &bytes, error);
    *input = games_decode(&legal_files, (span){(const uint8_t *)bytes.bytes, bytes.size});
    text_free(&bytes);
    return status;
}

static pg_status replay_file(fuzzing *f, const char *path, report *r, pg_error *error)
{
    games *input = &f->result.failing;
    if (names_judge_format(f->replay))
        PG_TRY(request_add_input(&f->asked, f->replay, error));
    else
        PG_TRY(read_saved_bytes(f->replay, input, error));
    f->asked.given = (given_cases){input->cases, input->count};
    PG_TRY(build_both(f, path, error));
    return engine_run(&f->asked, r, error);
}

/* ---- The command -------------------------------------------------------------------------- */

static pg_status run(fuzzing *f, const command_line *line, report *r, pg_error *error)
{
    if (line->operand_count == 0 || line->program)
        return PG_FAIL(error, PG_BAD_INPUT,
                       "expected a file in C or C++, as in 'permgame fuzz solution.cpp'; "
                       "'permgame check' takes other programs");
    const char *path = line->operands[0];
    PG_TRY(builds_check_path(path, error));
    PG_TRY(request_check_outputs(&f->asked, (const char *const[]){path, f->replay, NULL}, error));
    if (!f->asked.seed.given)
        f->asked.seed.value = draw_seed();
    f->asked.seed.drawn = false; /* our own summary names it */
    interrupt_catch();
    return (f->replay ? replay_file : fuzz_file)(f, path, r, error);
}

static int fuzz(void *user, const command_line *line)
{
    fuzzing *f = user;
    report r = {0};
    pg_error error = {PG_OK};
    error.status = run(f, line, &r, &error);
    const int code = report_finish(&r, &f->asked, &error);
    report_free(&r);
    run_result_free(&f->result.failure);
    solution_close(&f->built);
    return code;
}

static int fuzz_command(const char *const *argv)
{
    fuzzing f = {request_defaults("fuzz"), DEFAULT_SECONDS};
    const option own[] = {
        {"time", "SECONDS", parse_non_negative, &f.seconds,
         "how long to fuzz (default: 30); 0 runs only the starting inputs"},
        {"seed", "S", parse_seed, &f.asked.seed, "a number (default: a new one)"},
        threads_option(&f.asked.threads),
        {"replay", "FILE", parse_string, &f.replay,
         "run one saved input instead: the judge's format (.in, .txt), or libFuzzer's bytes"},
        {0},
    };
    const option_group groups[] = {limit_options(&f.asked), report_options(&f.asked)};
    const command_syntax syntax = {
        "fuzz SOLUTION [OPTION...]",
        "Fuzzes a solution in C or C++ with libFuzzer and sanitizers: a whole program, the\n"
        "judge's function alone, or a plug-in. The code that an input reaches steers the\n"
        "search, and a finding is shrunk and reported as by 'permgame check'. It needs\n"
        "clang. This is not a sandbox: run only what you trust.\n",
        {own, groups[0].rows, groups[1].rows},
        .max_operands = 1,
        .takes_program = true, /* so as to point it to `check` */
    };
    return command_run(&syntax, argv, fuzz, &f);
}

int main(int argc, char **argv)
{
    static const command commands[] = {{"fuzz", fuzz_command}};
    return command_dispatch(commands, PG_COUNT(commands), (const char *const *)argv + (argc > 0));
}
