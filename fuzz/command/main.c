/*
 * permgame fuzz: a user's C or C++ solution under libFuzzer and sanitizers.
 *
 *     file -> builds -> campaign of fuzzers -> a failing run -> finding -> report
 */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "fuzz/command/builds.h"
#include "fuzz/command/campaign.h"
#include "process/words.h"
#include "support/clock.h"
#include "support/files.h"
#include "support/interrupt.h"
#include "support/messages.h"
#include "support/progress.h"
#include "verify/check/checker.h"
#include "verify/folder/folder_forms.h"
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
    text build_errors;
    campaign_result result;
} fuzzing;

static pg_status build_both(fuzzing *f, const char *path, report *r, pg_error *error)
{
    PG_TRY(builds_open(path, (solution_options){f->asked.settings, f->asked.threads}, &f->built,
                       &f->build_errors, error));
    words_add_list(&r->warnings, &subject_about(f->built.judged)->warnings);
    return PG_OK;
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
    report_set_solution(r, subject_about(f->built.judged));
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
    PG_TRY(build_both(f, path, r, error));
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
    PG_TRY(build_both(f, path, r, error));
    const checker c = checker_for(f, r);
    if (!names_judge_format(f->replay))
        return replay_bytes(&c, f->replay, error);
    PG_TRY(request_add_input(&f->asked, f->replay, error));
    return checker_run_plan(&c, NULL, error);
}

/* ---- The command -------------------------------------------------------------------------- */

static pg_status prepare(fuzzing *f, const command_line *line, solution_list *found,
                         pg_error *error)
{
    if (line->operand_count == 0 || line->program)
        return PG_FAIL(error, PG_BAD_INPUT,
                       "expected a file in C or C++, as in 'permgame fuzz solution.cpp'; "
                       "'permgame check' takes other programs");
    PG_TRY(solutions_choose(line->operands, line->operand_count, &f->asked.settings, found, error));
    size_t kept = 0;
    for (size_t i = 0; i < found->count; i++) {
        char *path = found->paths[i];
        if (builds_check_path(path, &f->asked.settings, error) == PG_OK) {
            found->paths[kept++] = path;
        } else {
            solution_list_leave_out(found, path, error->message);
            free(path);
        }
    }
    if ((found->count = kept) == 0)
        return PG_BAD_INPUT;
    const char *const outputs[] = {f->asked.json, f->asked.junit};
    PG_TRY(request_check_outputs(&f->asked, (const char *const[]){f->replay, NULL}, error));
    PG_TRY(solutions_check_outputs(found, outputs, PG_COUNT(outputs), error));
    if (!f->asked.seed.given)
        f->asked.seed.value = draw_seed();
    f->asked.seed.drawn = false; /* our own summary names it */
    interrupt_catch();
    return PG_OK;
}

/* What cut the work short, if anything did. */
static pg_error examine(fuzzing *f, const char *path, report *r)
{
    pg_error error = {PG_INTERRUPTED, .message = "interrupted"};
    if (!interrupt_signal())
        error.status = (f->replay ? replay_file : fuzz_file)(f, path, r, &error);
    attempt_free(&f->result.failed);
    solution_close(&f->built);
    return error;
}

static int fuzz_one(fuzzing *f, const char *path)
{
    report r = {0};
    const pg_error error = examine(f, path, &r);
    fputs(text_string(&f->build_errors), stderr);
    const int code = report_finish(&r, &f->asked, &error, NULL);
    report_free(&r);
    text_free(&f->build_errors);
    return code;
}

/* One after another, each for the whole time. */
static int fuzz_several(const fuzzing *shared, const solution_list *found)
{
    const double started_at = clock_now();
    folder_report all = {.count = found->count,
                         .rows = allocate(found->count, sizeof *all.rows),
                         .left_out = &found->left_out};
    for (size_t i = 0; i < all.count; i++) {
        folder_row *row = &all.rows[i];
        fuzzing f = *shared;
        text out = {0};
        row->path = found->paths[i];
        folder_add_findings_path(request_out(&shared->asked), row->path, &out);
        f.asked.out = out.bytes;
        const pg_error error = examine(&f, row->path, &row->report);
        folder_settle_row(row, &f.asked, &error, &f.build_errors);
        say_turn(i, all.count, row->path, verdict_name(row->report.verdict));
        text_free(&f.build_errors);
        text_free(&out);
    }
    folder_conclude(&all);
    all.seconds = clock_now() - started_at;
    const int code = folder_finish(&all, &shared->asked);
    folder_report_free(&all);
    return code;
}

static int fuzz(void *user, const command_line *line)
{
    solution_list found = {0};
    pg_error error;
    int code;
    if (prepare(user, line, &found, &error) != PG_OK)
        code = say_error(&error);
    else if (found.count > 1 || found.has_folder || found.left_out.size > 0)
        code = fuzz_several(user, &found);
    else
        code = fuzz_one(user, found.paths[0]);
    solution_list_free(&found);
    return code;
}

static int fuzz_command(const char *const *argv)
{
    fuzzing f = {request_defaults("fuzz"), DEFAULT_SECONDS};
    const option own[] = {
        {"time", "SECONDS", parse_non_negative, &f.seconds,
         "how long to fuzz each solution (default: 30); 0 runs only the starting inputs"},
        {"seed", "S", parse_seed, &f.asked.seed, "a number (default: a new one)"},
        threads_option(&f.asked.threads),
        {"replay", "FILE", parse_string, &f.replay,
         "run one saved input instead: the judge's format (.in, .txt), or libFuzzer's bytes"},
        {0},
    };
    const option_group groups[] = {limit_options(&f.asked), report_options(&f.asked)};
    const command_syntax syntax = {
        "fuzz SOLUTION... [OPTION...]",
        "Fuzzes a solution in C or C++ with libFuzzer and sanitizers: a whole program, the\n"
        "judge's function alone, or a plug-in. The code that an input reaches steers the\n"
        "search, and a finding is shrunk and reported as by 'permgame check'. Several\n"
        "solutions, or a folder of them, are fuzzed in turn. It needs clang. This is not a\n"
        "sandbox: run only what you trust.\n",
        {own, groups[0].rows, groups[1].rows},
        .max_operands = SIZE_MAX,
        .takes_program = true, /* so as to point it to `check` */
    };
    return command_run(&syntax, argv, fuzz, &f);
}

int main(int argc, char **argv)
{
    static const command commands[] = {{"fuzz", fuzz_command}};
    return command_dispatch(commands, PG_COUNT(commands), (const char *const *)argv + (argc > 0));
}
