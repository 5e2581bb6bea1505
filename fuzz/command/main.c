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
#include "fuzz/command/coverage.h"
#include "process/words.h"
#include "support/clock.h"
#include "support/deliver.h"
#include "support/files.h"
#include "support/interrupt.h"
#include "support/messages.h"
#include "support/progress.h"
#include "verify/check/checker.h"
#include "verify/folder/folder_forms.h"
#include "verify/plan/request_options.h"
#include "verify/report/report_finish.h"

#define DEFAULT_SECONDS 30

/* Saved inputs depend on this to decode as they did. */
static const games_domain legal_files = {PG_JUDGE_MIN_N, PG_JUDGE_MAX_N, 8, .legal_only = true};

typedef struct fuzzing {
    request asked;
    double seconds;
    const char *replay;
    const char *corpus_folder;
    const char *coverage_file;
    text *lcov; /* of all the solutions */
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

/* With a corpus the random starts are always the same, so that each run does not add its own. */
static pg_status run_campaign(fuzzing *f, const campaign_settings *settings, report *r,
                              pg_error *error)
{
    corpus starts = {0};
    pg_status status = f->corpus_folder ? directory_create(f->corpus_folder, error) : PG_OK;
    if (status == PG_OK && f->corpus_folder)
        status = corpus_read(&starts, &settings->domain, f->corpus_folder, error);
    const size_t stored = starts.count;
    corpus_add_starts(&starts, &settings->domain, f->corpus_folder ? 1 : settings->seed);
    if (status == PG_OK) {
        status = campaign_run(settings, &starts, &f->result, error);
        report_campaign(f, r);
    }
    free(starts.inputs);
    if (f->corpus_folder && f->result.kept.count > 0)
        text_format(&r->remarks, "It started from %zu input%s of the corpus.\n", stored,
                    plural(stored));
    return status;
}

static pg_status write_extras(const fuzzing *f, const char *path, report *r, pg_error *error)
{
    const corpus *kept = &f->result.kept;
    if (f->corpus_folder)
        PG_TRY(corpus_write(kept, CORPUS_JUDGE, f->corpus_folder, error));
    if (f->coverage_file && kept->count > 0 && !interrupt_signal())
        return coverage_measure(path, f->built.judged, kept, f->lcov, &r->remarks, error);
    return PG_OK;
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

    pg_status status = run_campaign(f, &settings, r, error);
    pg_error trouble;
    if (write_extras(f, path, r, &trouble) != PG_OK) {
        if (status == PG_OK && f->result.failed.count == 0)
            status = pg_error_copy(error, &trouble);
        else
            say("%s", trouble.message);
    }
    const checker c = checker_for(f, r);
    if (f->result.failed.count > 0)
        return checker_take_failure(&c, &f->result.failed, error);
    if (status == PG_OK && f->result.totals.abandoned_runs == f->result.totals.runs)
        return PG_FAIL(error, PG_SYSTEM, "the sanitized build finished no run");
    r->complete = status == PG_OK;
    return status;
}

/* ---- Replaying ---------------------------------------------------------------------------- */

static pg_status replay_bytes(const checker *c, const char *path, pg_error *error)
{
    corpus read = {0};
    const pg_status status = corpus_read_file(&read, &legal_files, path, error);
    const games input = read.inputs[0];
    free(read.inputs);
    PG_TRY(status);
    timed_batch batch = {input.count};
    memcpy(batch.cases, input.cases, input.count * sizeof *input.cases);
    return checker_run_only(c, &batch, error);
}

static pg_status replay_file(fuzzing *f, const char *path, report *r, pg_error *error)
{
    PG_TRY(build_both(f, path, r, error));
    const checker c = checker_for(f, r);
    if (corpus_format_of(f->replay) == CORPUS_BYTES)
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
    if (f->replay && (f->corpus_folder || f->coverage_file))
        return PG_FAIL(error, PG_BAD_INPUT, "--replay has no --corpus or --coverage");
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
    const char *const outputs[] = {f->asked.json, f->asked.junit, f->asked.markdown,
                                   f->coverage_file};
    PG_TRY(request_check_outputs(&f->asked, (const char *const[]){f->replay, NULL}, error));
    PG_TRY(
        outputs_check(outputs, PG_COUNT(outputs), (const char *const[]){f->replay, NULL}, error));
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
    free(f->result.kept.inputs);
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
        text out = {0}, own_corpus = {0};
        row->path = found->paths[i];
        folder_add_findings_path(request_out(&shared->asked), row->path, &out);
        f.asked.out = out.bytes;
        if (shared->corpus_folder)
            folder_add_findings_path(shared->corpus_folder, row->path, &own_corpus);
        f.corpus_folder = own_corpus.bytes;
        const pg_error error = examine(&f, row->path, &row->report);
        folder_settle_row(row, &f.asked, &error, &f.build_errors);
        say_turn(i, all.count, row->path, verdict_name(row->report.verdict));
        text_free(&f.build_errors);
        text_free(&out);
        text_free(&own_corpus);
    }
    folder_conclude(&all);
    all.seconds = clock_now() - started_at;
    request shown = shared->asked;
    shown.verbose = shared->coverage_file != NULL; /* so that each shows its lines */
    const int code = folder_finish(&all, &shown);
    folder_report_free(&all);
    return code;
}

static int fuzz(void *user, const command_line *line)
{
    fuzzing *f = user;
    solution_list found = {0};
    output lcov = {0};
    f->lcov = &lcov.content;
    pg_error error;
    int code;
    if (prepare(f, line, &found, &error) != PG_OK)
        code = say_error(&error);
    else if (found.count > 1 || found.has_folder || found.left_out.size > 0)
        code = fuzz_several(f, &found);
    else
        code = fuzz_one(f, found.paths[0]);
    solution_list_free(&found);
    lcov.path = f->coverage_file;
    return lcov.content.size > 0 ? deliver(&(text){0}, &lcov, 1, code) : code;
}

static int fuzz_command(const char *const *argv)
{
    fuzzing f = {request_defaults("fuzz"), DEFAULT_SECONDS};
    const option own[] = {
        {"time", "SECONDS", parse_non_negative, &f.seconds,
         "how long to fuzz each solution (default: 30); 0 runs only the starting inputs"},
        {"seed", "S", parse_seed, &f.asked.seed, "a number (default: a new one)"},
        threads_option(&f.asked.threads),
        {"corpus", "DIR", parse_string, &f.corpus_folder,
         "start from the inputs in this folder, and add new ones to it"},
        {"coverage", "FILE", parse_string, &f.coverage_file,
         "write line coverage in lcov's format, and print the lines that no input reached"},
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
        .examples = {"fuzz solution.cpp",
                     "fuzz solution.cpp --time 300 --corpus corpus --coverage lcov.info"},
    };
    return command_run(&syntax, argv, fuzz, &f);
}

int main(int argc, char **argv)
{
    static const command commands[] = {{"fuzz", fuzz_command}};
    return command_dispatch(commands, PG_COUNT(commands), (const char *const *)argv + (argc > 0));
}
