/*
 * permgame fuzz: a user's C or C++ solution under libFuzzer and sanitizers.
 *
 *     file -> builds -> campaign of fuzzers -> a failing run -> finding -> report
 */
#include <inttypes.h>

#include "document/document.h"
#include "fuzz/command/campaign.h"
#include "judge/judge.h"
#include "process/temporary.h"
#include "process/words.h"
#include "subject/build.h"
#include "subject/folder.h"
#include "support/embedded.h"
#include "support/files.h"
#include "support/interrupt.h"
#include "support/messages.h"
#include "support/progress.h"
#include "verify/folder/folder.h"
#include "verify/plan/request.h"

#define DEFAULT_SECONDS 30

static const games_domain legal_files = {PG_JUDGE_MIN_N, PG_JUDGE_MAX_N, PG_JUDGE_MAX_CASES,
                                         .legal_only = true};

typedef struct fuzzing {
    request asked;
    double seconds;
    const char *replay;
    const char *corpus_folder;
    const char *coverage_file;
    text lcov; /* of all the solutions */
} fuzzing;

/* ---- The two builds of a solution ------------------------------------------------------------ */

/*
 * clang merges nested tests into one branch, which hides how many of them an input passed. gcc
 * leaves them apart when it builds for coverage, and refuses this option.
 */
#define KEEP_BRANCHES "-mllvm", "-simplifycfg-branch-fold-threshold=0"

extern const embedded_file server_files[];

/* With the solution's own compiler, so this also tells whether that takes the `options`. */
static pg_status compile_server(const language *written_in, const text *variant, const char *folder,
                                const char *const *options, pg_error *error)
{
    CLEANUP(text_free) text compile = {0};
    PG_TRY(words_add_tool(&compile, variant, written_in->tool_variable, written_in->tool, error));
    words_add_array(&compile, options);
    WORDS_ADD(&compile, "-O2", "-x", "c", "-c", "server.c", "-o", "server.o");
    CLEANUP(free_pointer) const char **argv = words_array(&compile);
    CLEANUP(process_result_free) process_result run = {0};
    CLEANUP(free_pointer) const char **environment = words_array(variant);
    PG_TRY(process_run(&(process_request){argv, .environment = environment, .directory = folder},
                       &run, error));
    if (!process_succeeded(&run))
        return PG_FAIL(error, PG_SYSTEM, "%.200s cannot compile our fork server", argv[0]);
    return PG_OK;
}

static pg_status list_flags(const language *written_in, const text *variant, const char *folder,
                            text *flags, pg_error *error)
{
    const char *const keep_branches[] = {KEEP_BRANCHES, NULL};
    PG_TRY(embedded_files_write(server_files, folder, error));
    if (compile_server(written_in, variant, folder, keep_branches, error) == PG_OK)
        words_add_array(flags, keep_branches);
    else
        PG_TRY(compile_server(written_in, variant, folder, NULL, error));
    /* With -z now, the server looks up the libraries' functions once, and no run has to. */
    WORDS_ADD(flags, "-fsanitize-coverage=trace-pc", "-Wl,-z,now");
    WORDS_FORMAT(flags, "%s/server.o", folder);
    return PG_OK;
}

/*
 * As solution_build(), but the sanitized build has edge counters and the fork server. PG_BAD_INPUT
 * unless the solution is in C or C++.
 */
static pg_status build_for_fuzzing(void *user, solution *one, pg_error *error)
{
    const folder_run *run = user;
    const subject_settings *settings = &run->solutions->settings;
    const language *written_in = build_language(one->path, settings->members, settings->entry);
    /* If the language of a folder is not known, its build says why. */
    if (written_in ? !written_in->sanitizable : !is_folder(one->path))
        return PG_FAIL(error, PG_BAD_INPUT,
                       "%.300s: expected source files in C or C++; 'permgame check' takes other "
                       "languages, and executables",
                       one->path);
    CLEANUP(text_free) text folder = {0}, flags = {0};
    PG_TRY(temporary_directory_create(&folder, error));
    pg_error no_server = {PG_OK};
    if (written_in)
        no_server.status = list_flags(written_in, &one->variant, folder.bytes, &flags, &no_server);
    CLEANUP(free_pointer) const char **words = words_array(&flags);
    const build_request builds = {.sanitized_too = true, words, run->asked->threads};
    /* If the compiler is missing or does not work, this says so in the usual words. */
    PG_TRY(solution_build(one, settings, &builds, error));
    PG_TRY(pg_error_copy(error, &no_server));
    if (one->sanitized)
        return PG_OK;
    CLEANUP(text_free) text why = {0};
    text_add_joined(&why, &one->warnings, " ");
    text_clear(&one->warnings);
    return PG_FAIL(error, PG_SYSTEM,
                   "fuzzing needs a build with sanitizers and coverage, and %.400s",
                   text_string(&why));
}

/* ---- Fuzzing ------------------------------------------------------------------------------ */

static void report_campaign(const checker *c, const campaign_result *result)
{
    const campaign_totals *totals = &result->totals;
    report *r = c->report;
    report_start(r, c->asked);
    report_set_solution(r, subject_about(c->judged));
    report_add_subject(r, c->judged);
    report_add_subject(r, c->sanitized);
    r->legal_only = true;
    r->seconds = result->seconds;
    for (unsigned n = 1; n <= PG_MAX_N; n++) {
        r->tally.sizes[n] =
            (size_tally){totals->cases[n], totals->alice[n], .crossed = totals->cases[n]};
        r->tally.seen[0][n] = totals->ordinary[n];
        r->tally.seen[1][n] = totals->sanitized[n];
    }
    r->tally.raw_checked = totals->raw_checked;
    r->tally.raw_malformed = totals->raw_malformed;
    r->extra = json_pack("{s:{s:I, s:I, s:I}}", "fuzz", "runs", (json_int_t)totals->runs, "edges",
                         (json_int_t)totals->edges, "unsanitized_runs",
                         (json_int_t)totals->abandoned_runs);
}

/* With a corpus the random starts are always the same, so that each run does not add its own. */
static pg_status read_starts(const char *corpus_folder, corpus *starts, campaign_settings *settings,
                             pg_error *error)
{
    if (corpus_folder) {
        PG_TRY(directory_create(corpus_folder, error));
        PG_TRY(corpus_read(starts, &settings->domain, corpus_folder, "*", error));
    }
    settings->starts = starts;
    settings->stored = starts->count;
    corpus_add_starts(starts, &settings->domain, corpus_folder ? 1 : settings->seed);
    return PG_OK;
}

static void note_corpus(const campaign_settings *settings, text *notes)
{
    if (settings->stored > 0)
        WORDS_FORMAT(notes, "It started from %s input%s of the corpus.",
                     format_count(settings->stored).chars, plural(settings->stored));
    if (settings->starts->decoded > 0)
        WORDS_FORMAT(notes,
                     "Files that are not in the judge's format were decoded as libFuzzer's "
                     "bytes: %zu.",
                     settings->starts->decoded);
    if (settings->starts->passed_over > 0)
        WORDS_FORMAT(notes, "Malformed files, which only --raw sends, were passed over: %zu.",
                     settings->starts->passed_over);
}

static void campaign_result_free(campaign_result *result)
{
    attempt_free(&result->failed);
    corpus_free(&result->kept);
    corpus_free(&result->sample);
}

static pg_status fuzz_solution(folder_run *run, const checker *c, const solution *one,
                               pg_error *error)
{
    fuzzing *f = run->user;
    campaign_settings settings = {.domain = legal_files,
                                  .seed = f->asked.seed.value,
                                  .seconds = f->seconds,
                                  .fuzzers = f->asked.threads,
                                  .raw = f->asked.raw,
                                  .keeps_sample = f->coverage_file != NULL,
                                  .instrumented = one->sanitized,
                                  .judged = one->judged};
    if (f->asked.raw)
        PG_TRY(judge_admit_raw(one->judged, error));
    progress_phase("loading libFuzzer");
    PG_TRY(libfuzzer_load(&settings.engine, error));
    const unsigned max_n = subject_about(one->judged)->max_n; /* a plug-in states its own */
    if (max_n < legal_files.min_n)
        return PG_FAIL(error, PG_BAD_INPUT, "%.300s: found a max_n of %u, expected %u or more",
                       one->path, max_n, legal_files.min_n);
    if (max_n < legal_files.max_n)
        settings.domain.max_n = max_n;
    CLEANUP(text_free) text corpus_folder = {0};
    if (f->corpus_folder && roster_is_lone(run->solutions))
        text_add(&corpus_folder, f->corpus_folder);
    else if (f->corpus_folder)
        folder_add_own_path(f->corpus_folder, one, &corpus_folder);

    CLEANUP(corpus_free) corpus starts = {f->asked.raw};
    PG_TRY(read_starts(corpus_folder.bytes, &starts, &settings, error));
    CLEANUP(campaign_result_free) campaign_result result = {0};
    pg_status status = campaign_run(&settings, &result, error);
    report_campaign(c, &result);
    pg_error unsaved = {PG_OK};
    if (f->corpus_folder) {
        note_corpus(&settings, &c->report->notes);
        unsaved.status = corpus_save(&result.kept, corpus_folder.bytes, &unsaved);
    }
    for (size_t i = 0; i < settings.stored && f->coverage_file; i++)
        text_add_bytes(corpus_add(&result.sample), starts.files[i].bytes, starts.files[i].size);
    if (unsaved.status == PG_OK && f->coverage_file && result.sample.count > 0 &&
        !interrupt_signal())
        unsaved.status = coverage_measure(one->path, one->judged, &result.sample, &f->lcov,
                                          json_object_get(c->report->extra, "fuzz"), &unsaved);
    const bool failed = result.failed.run.verdict != VERDICT_PASS;
    if (status == PG_OK && !failed)
        status = pg_error_copy(error, &unsaved);
    else if (unsaved.status != PG_OK)
        say("%s", unsaved.message);
    if (failed)
        return checker_take_failure(c, &result.failed, error);
    PG_TRY(status);
    if (result.totals.abandoned_runs == result.totals.runs)
        return PG_FAIL(error, PG_SYSTEM, "the sanitized build finished no run");
    c->report->complete = true;
    return PG_OK;
}

/* ---- Replaying ---------------------------------------------------------------------------- */

static pg_status replay(const checker *c, const char *path, pg_error *error)
{
    if (c->asked->raw)
        return checker_run_raw(c, error);
    if (!corpus_file_is_encoded(path))
        return checker_run_plan(c, NULL, error);
    CLEANUP(corpus_free) corpus read = {0};
    PG_TRY(corpus_read_file(&read, &legal_files, path, error));
    CLEANUP(attempt_free) attempt input = {0};
    PG_TRY(corpus_load(&read, 0, &input, error));
    timed_batch batch = {input.count};
    memcpy(batch.cases, input.cases, batch.count * sizeof *batch.cases);
    return checker_run_only(c, &batch, error);
}

/* ---- The command -------------------------------------------------------------------------- */

static pg_status examine(void *user, solution *one, pg_error *error)
{
    folder_run *run = user;
    const fuzzing *f = run->user;
    const checker c = folder_checker(run, one);
    const pg_status status =
        f->replay ? replay(&c, f->replay, error) : fuzz_solution(run, &c, one, error);
    solution_close(one);
    return status;
}

static pg_status prepare(fuzzing *f, const command_line *line, roster *solutions, pg_error *error)
{
    if (line->operand_count == 0 || line->program)
        return PG_FAIL(error, PG_BAD_INPUT,
                       "expected a file in C or C++, as in 'permgame fuzz solution.cpp'; "
                       "'permgame check' takes other programs");
    if (f->replay && (f->corpus_folder || f->coverage_file))
        return PG_FAIL(error, PG_BAD_INPUT, "--replay has no --corpus or --coverage");
    PG_TRY(roster_fill(solutions, line, &f->asked.settings, error));
    const char *const outputs[] = {f->asked.json, f->asked.junit, f->asked.markdown,
                                   f->coverage_file};
    PG_TRY(request_check_outputs(&f->asked, NULL, error));
    PG_TRY(
        outputs_check(outputs, PG_COUNT(outputs), (const char *const[]){f->replay, NULL}, error));
    if (!f->asked.seed.given)
        f->asked.seed.value = draw_seed();
    f->asked.seed.drawn = false; /* our own summary names it */
    interrupt_catch();
    if (f->replay && (f->asked.raw || !corpus_file_is_encoded(f->replay)))
        return request_add_input(&f->asked, f->replay, error);
    return PG_OK;
}

static int fuzz(void *user, const command_line *line)
{
    fuzzing *f = user;
    CLEANUP(roster_free) roster solutions = {0};
    pg_error error;
    if (prepare(f, line, &solutions, &error) != PG_OK)
        return say_error(&error);
    folder_run run = {&solutions, &f->asked, f};
    folder_examine(&run, (roster_task){.examine = examine, .build = build_for_fuzzing});
    const int code = folder_conclude(&run);
    output lcov = {f->coverage_file, f->lcov};
    return lcov.content.size > 0 ? document_deliver(&(document){0}, NULL, &lcov, 1, code) : code;
}

static int fuzz_command(const char *const *argv)
{
    fuzzing f = {request_defaults("fuzz"), DEFAULT_SECONDS};
    const option own[] = {
        {"time", "SECONDS", parse_non_negative, &f.seconds,
         "how long to fuzz each solution, after its starting inputs have run (default: 30)"},
        {"seed", "S", parse_seed, &f.asked.seed, "a number (default: a new one)"},
        threads_option(&f.asked.threads),
        {"raw", NULL, NULL, &f.asked.raw,
         "fuzz a whole program's parser, with other layouts and malformed input"},
        {"corpus", "DIR", parse_string, &f.corpus_folder,
         "start from the inputs in this folder, and add new ones to it"},
        {"coverage", "FILE", parse_string, &f.coverage_file,
         "write line coverage in lcov's format, and print the lines that no input reached"},
        {"replay", "FILE", parse_string, &f.replay,
         "run one saved input instead, in the judge's format or as libFuzzer's bytes"},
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
        {own, groups[0].rows, groups[1].rows, detail_options},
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
