/*
 * permgame fuzz: a user's C or C++ solution under libFuzzer and sanitizers.
 *
 *     file -> builds -> campaign of fuzzers -> a failing run -> finding -> report
 */
#include <inttypes.h>
#include <string.h>

#include "fuzz/command/builds.h"
#include "fuzz/command/campaign.h"
#include "support/files.h"
#include "support/interrupt.h"
#include "support/messages.h"
#include "support/progress.h"
#include "verify/check/checker.h"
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
    solution built;
    campaign_result result;
} fuzzing;

static pg_status build_both(fuzzing *f, const char *path, pg_error *error)
{
    text build_errors = {0};
    const pg_status status =
        builds_open(path, (solution_options){f->asked.limits, f->asked.threads}, &f->built,
                    &build_errors, error);
    fputs(text_string(&build_errors), stderr);
    text_free(&build_errors);
    return status;
}

static checker checker_for(const fuzzing *f, report *r)
{
    return (checker){&f->asked, f->built.judged, f->built.sanitized, r, .announces = true};
}

/* ---- Fuzzing ------------------------------------------------------------------------------ */

static void report_campaign(const fuzzing *f, report *r)
{
    const campaign_totals *totals = &f->result.totals;
    report_start(r, &f->asked);
    report_set_solution(r, subject_about(f->built.judged)->settings.limits);
    report_add_subject(r, f->built.judged);
    report_add_subject(r, f->built.sanitized);
    r->legal_only = true;
    r->seconds = f->result.seconds;
    for (unsigned n = 1; n <= PG_MAX_N; n++) {
        r->tally.sizes[n] =
            (size_tally){totals->cases[n], totals->alice[n], .crossed = totals->cases[n]};
        r->tally.seen[0][n] = totals->unsanitized[n];
        r->tally.seen[1][n] = totals->cases[n] - totals->unsanitized[n];
    }
    text_format(&r->remarks, "Fuzzed with seed %" PRIu64 ": %s run%s reached %s edge%s.\n",
                f->asked.seed.value, format_count(totals->runs).chars, plural(totals->runs),
                format_count(totals->edges).chars, plural(totals->edges));
    if (totals->abandoned_runs > 0)
        text_format(&r->remarks,
                    "The sanitized build was too slow or too large on %s of them, so only the "
                    "ordinary build answered there.\n",
                    format_count(totals->abandoned_runs).chars);
    r->extra = json_pack("{s:{s:I, s:I, s:I}}", "fuzz", "runs", (json_int_t)totals->runs, "edges",
                         (json_int_t)totals->edges, "unsanitized_runs",
                         (json_int_t)totals->abandoned_runs);
}

static pg_status fuzz_file(fuzzing *f, const char *path, report *r, pg_error *error)
{
    campaign_settings settings = {.domain = legal_files,
                                  .seed = f->asked.seed.value,
                                  .seconds = f->seconds,
                                  .fuzzers = f->asked.threads};
    progress_phase("loading libFuzzer");
    PG_TRY(libfuzzer_load(&settings.engine, error));
    PG_TRY(build_both(f, path, error));
    settings.instrumented = f->built.sanitized;
    settings.judged = f->built.judged;
    const unsigned max_n = subject_about(settings.judged)->max_n; /* a plug-in states its own */
    if (max_n < legal_files.min_n)
        return PG_FAIL(error, PG_BAD_INPUT, "%.300s: found a max_n of %u, expected %u or more",
                       path, max_n, legal_files.min_n);
    if (max_n < legal_files.max_n)
        settings.domain.max_n = max_n;

    const pg_status status = campaign_run(&settings, &f->result, error);
    report_campaign(f, r);
    const checker c = checker_for(f, r);
    if (f->result.failed.count > 0)
        return checker_take_failure(&c, &f->result.failed, error);
    if (status == PG_OK && f->result.totals.abandoned_runs == f->result.totals.runs)
        return PG_FAIL(error, PG_SYSTEM, "the sanitized build finished no run");
    r->complete = status == PG_OK;
    return status;
}

/* ---- Replaying ---------------------------------------------------------------------------- */

static bool names_judge_format(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && (strcmp(dot, ".in") == 0 || strcmp(dot, ".txt") == 0);
}

static pg_status replay_bytes(const checker *c, const char *path, pg_error *error)
{
    text bytes = {0};
    const pg_status status = file_read(path, LARGEST_SAVED_INPUT, &bytes, error);
    const games input =
        games_decode(&legal_files, (span){(const uint8_t *)bytes.bytes, bytes.size});
    text_free(&bytes);
    PG_TRY(status);
    timed_batch batch = {input.count};
    memcpy(batch.cases, input.cases, input.count * sizeof *input.cases);
    return checker_run_only(c, &batch, error);
}

static pg_status replay_file(fuzzing *f, const char *path, report *r, pg_error *error)
{
    PG_TRY(build_both(f, path, error));
    const checker c = checker_for(f, r);
    if (!names_judge_format(f->replay))
        return replay_bytes(&c, f->replay, error);
    PG_TRY(request_add_input(&f->asked, f->replay, error));
    return checker_run_plan(&c, NULL, error);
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
    const int code = report_finish(&r, &f->asked, &error, NULL);
    report_free(&r);
    attempt_free(&f->result.failed);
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
