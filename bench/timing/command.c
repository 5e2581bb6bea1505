/*
 * permgame bench. Google Benchmark writes its results to a file in memory; from there they reach
 * the user's file whole and as strict JSON, and the closing report.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "commands.h"
#include "judge/options.h"
#include "profile/profile.h"
#include "report/benchmarks.h"
#include "subject/program.h"
#include "support/files.h"
#include "support/interrupt.h"
#include "support/messages.h"
#include "support/own_programs.h"
#include "support/values.h"
#include "timing/context.h"
#include "timing/measure.h"
#include "timing/shape.h"
#include "timing/subjects.h"

/* ---- --profile ------------------------------------------------------------------------------- */

#define SOLVER_CASES 10000 /* so that a fast solver's work outweighs its start-up */

static pg_draw first_draw(const selection *chosen)
{
    const pg_family *family =
        chosen->families ? pg_family_at((size_t)__builtin_ctzll(chosen->families)) : NULL;
    return (pg_draw){family, chosen->sizes.min ? chosen->sizes.max : PG_JUDGE_MAX_N, WORKLOAD_SEED};
}

/* A source file is built again, and anything else that is no program runs in `permgame solve`. */
static void profile_one(const chosen_subject *one, pg_draw draw, const char *own_path,
                        json_t *stored)
{
    const subject_traits *about = subject_about(one->who);
    const char *path = text_string(&one->path);
    const char *const solve[] = {
        own_path, "solve", "-j", "1", "--solver", path[0] ? path : about->name, NULL};
    const size_t count = about->max_batch ? about->max_batch : SOLVER_CASES;
    CLEANUP(free_pointer) pg_perm *cases = allocate(count, sizeof *cases);
    case_list input = {cases, count};
    draw.n = draw.n < about->max_n ? draw.n : about->max_n;
    subject *sides[SIDES] = {NULL, NULL};
    pg_error error;
    pg_status status = draw_cases(draw, input.cases, input.count, &error);
    if (status == PG_OK && (about->language || language_of(path)))
        status = subject_open_solution(path, &(build_options){.purpose = BUILD_TO_PROFILE},
                                       &about->settings, &sides[NEW], NULL, &error);
    else
        sides[NEW] =
            subject_open_command(about->command ? about->command : solve, &about->settings);
    if (status == PG_OK)
        profile_subjects(about->name, sides, &input, stored);
    else
        profile_note_failure(about->name, &error, stored);
    subject_close(sides[NEW]);
}

/* Profiles the user's subjects, or else the solvers that were timed, and adds to `stored`. */
static void selection_profile(const selection *chosen, json_t *stored)
{
    bool has_users = false;
    for (size_t i = 0; i < chosen->count; i++)
        has_users |= chosen->subjects[i].timing != TIMING_BY_NAME;
    CLEANUP(text_free) text own_path = {0};
    own_program_path("permgame", &own_path, NULL); /* a failure shows when it is run */
    for (const chosen_subject *one = chosen->subjects; one < chosen->subjects + chosen->count;
         one++)
        if ((one->timing != TIMING_BY_NAME) == has_users && profile_accepts(one->who, stored))
            profile_one(one, first_draw(chosen), text_string(&own_path), stored);
}

/* ---- The command ----------------------------------------------------------------------------- */

typedef struct settings {
    text solvers; /* of every --solvers, each after a comma */
    subject_settings asked;
    bench_subjects subjects;
    const char *output; /* the file that the results go to, or NULL */
    json_t *rounds;
    flags flags;
    bool profiles;
    bool out_is_json;
    bool out_is_stdout;
    bool prints_json;
    bool prints_tables;
    bool prints_rows; /* Google Benchmark prints its own, with its context */
} settings;

static void read_output_flags(settings *s)
{
    const char *format = flags_value(&s->flags, "format", "console");
    const char *out = flags_value(&s->flags, "out", "");
    s->output = out[0] ? out : NULL;
    s->out_is_json = strcmp(flags_value(&s->flags, "out_format", "json"), "json") == 0;
    s->out_is_stdout = out[0] && file_is_stdout(out);
    s->prints_json = !s->out_is_stdout && s->out_is_json && strcmp(format, "json") == 0;
    s->prints_tables = !s->out_is_stdout && strcmp(format, "console") == 0;

    static const char *const shaping_rows[] = {"format", "time_unit", "counters_tabular",
                                               "display_aggregates_only"};
    bool asked = wanted_detail() == DETAIL_VERBOSE || !s->out_is_json;
    for (size_t i = 0; i < PG_COUNT(shaping_rows); i++)
        asked |= flags_value(&s->flags, shaping_rows[i], NULL) != NULL;
    s->prints_rows = s->prints_tables ? asked && wanted_detail() != DETAIL_QUIET
                                      : !s->prints_json && !s->out_is_stdout;
}

/* Adds what we know of the run to Google Benchmark's JSON in `content`, and describes it. */
static pg_status complete_results(const settings *s, text *content, document *doc, pg_error *error)
{
    json_auto_t *stored = NULL;
    PG_TRY(parse_json(content->bytes, content->size, &stored, error));
    CLEANUP(results_free) results all = {0};
    PG_TRY(results_read(stored, &all, error));
    json_t *solutions = solutions_of_selection(&s->subjects.chosen);
    json_array_extend(solutions, s->subjects.untimed);
    json_object_set_new(stored, RESULTS_SOLUTIONS, solutions);
    json_object_set_new(stored, "notes", array_of_list(&s->subjects.listed.notes));
    json_object_set(stored, RESULTS_ROUNDS, s->rounds);
    if (s->profiles)
        selection_profile(&s->subjects.chosen, stored);
    text_clear(content);
    write_json(stored, content);
    if (s->prints_tables)
        benchmarks_describe(&all, doc);
    if (s->prints_tables && s->prints_rows)
        fputs("\n", stdout);
    return PG_OK;
}

static int deliver_results(const settings *s)
{
    if (flags_enabled(&s->flags, "list_tests"))
        return EXIT_PASS;
    CLEANUP(document_free) document doc = {0};
    CLEANUP(text_free) text content = {0};
    pg_error error;
    if (file_read(flags_value(&s->flags, "out", ""), UINT64_MAX, &content, &error) != PG_OK ||
        (s->out_is_json && complete_results(s, &content, &doc, &error) != PG_OK))
        return say_error(&error);
    output files[] = {{s->output}, {s->prints_json ? "-" : NULL}};
    for (size_t i = 0; i < PG_COUNT(files); i++)
        text_add_bytes(&files[i].content, text_string(&content), content.size);
    return document_deliver(&doc, NULL, files, PG_COUNT(files), EXIT_PASS);
}

static pg_status time_catalog(settings *s, pg_error *error)
{
    json_auto_t *context = context_of_selection(&s->subjects.chosen);
    const char *key;
    json_t *value;
    void *next;
    json_object_foreach_safe(context, next, key, value)
    {
        if (flags_set_context(&s->flags, key)) /* the user's value stands */
            json_object_del(context, key);
    }
    return measure_run(&s->subjects.listed, &(measure_options){&s->flags, context, !s->prints_rows},
                       error);
}

static pg_status measure(settings *s, const command_line *line, int capture_fd, pg_error *error)
{
    bench_subjects *subjects = &s->subjects;
    read_output_flags(s);
    PG_TRY(outputs_check(&s->output, 1, line->program, error));
    PG_TRY(flags_complete(&s->flags, capture_fd, error));
    PG_TRY(roster_fill(&subjects->solutions, line, &s->asked, error));
    s->subjects.listed.names_only = flags_enabled(&s->flags, "list_tests");
    pg_status status = subjects_open(subjects, error);
    if (status == PG_OK && !subjects->listed.names_only)
        status = subjects_time_rounds(subjects, &s->flags.rules, error);
    if (status == PG_OK && !subjects->listed.names_only)
        s->rounds = rounds_finish(&subjects->listed, &s->flags.rules);
    if (status == PG_OK)
        status = time_catalog(s, error);
    if (status != PG_OK || !s->prints_tables || !s->out_is_json || s->subjects.listed.names_only)
        subjects_say_notes(subjects); /* there is no summary to hold them */
    return status;
}

static int run(void *user, const command_line *line)
{
    settings *s = user;
    s->subjects.solvers = s->solvers.size > 0 ? s->solvers.bytes + 1 : NULL;
    s->subjects.chosen.default_set = !line->operands[0] && !line->program && !s->subjects.solvers &&
                                     !s->subjects.chosen.families && !s->subjects.chosen.sizes.min;
    interrupt_catch();

    pg_error error;
    CLEANUP(close_descriptor) int capture_fd = memfd_create("results", MFD_CLOEXEC);
    if (capture_fd < 0) {
        pg_error_set(&error, PG_SYSTEM, errno, "cannot create a file in memory");
        return say_error(&error);
    }
    const int code =
        measure(s, line, capture_fd, &error) == PG_OK ? deliver_results(s) : say_error(&error);
    if (s->subjects.listed.wrong || s->subjects.code == EXIT_FINDING)
        return interrupt_signal() ? code : EXIT_FINDING;
    return code == EXIT_PASS ? (int)s->subjects.code : code;
}

static const char description[] =
    "Times each SOLUTION (a source file, an executable, or a folder of them) beside\n"
    "the baseline and our fastest solver, with Google Benchmark, and checks its\n"
    "answers. Without one, times our solvers, parser, generator and thread pool.\n"
    "\n"
    "Prints a table and what follows from it; -v adds Google Benchmark's own rows.\n"
    "Its flags work as they are, among them:\n"
    "  --benchmark_list_tests      list the benchmarks, and run none\n"
    "  --benchmark_filter=REGEX    run those that match\n"
    "  --benchmark_min_time=0.1    seconds for each\n"
    "  --benchmark_repetitions=N   samples of each; compare needs several\n"
    "  --benchmark_out=FILE        save JSON for compare and report\n";

int bench_command(const char *const *argv)
{
    settings s = {.asked = {.limits = {DEFAULT_TIMED_CPU_SECONDS, .memory = DEFAULT_MEMORY},
                            .time_rule = TIME_AS_GIVEN}};
    const option options[] = {
        {"n", "N|A-B", parse_sizes, &s.subjects.chosen.sizes,
         "time these sizes (default: a few, up to 24)"},
        {"family", "a,b,...", parse_family_mask, &s.subjects.chosen.families,
         "time these kinds of input"},
        {"solvers", "a,b,...", parse_appended, &s.solvers,
         "time these solvers; a plug-in is a path, such as ./mine.c"},
        {"profile", NULL, NULL, &s.profiles,
         "also list the costliest functions and lines (needs Valgrind)"},
        {0},
    };
    const option_group limits = solution_option_group(
        &s.asked, "CPU time for one run of a solution or a plug-in (default: 30)");
    const command_syntax syntax = {
        "bench [SOLUTION...] [OPTION...] [--benchmark_...] [-- PROGRAM [ARG...]]",
        description,
        {options, limits.rows, detail_options},
        SIZE_MAX,
        .takes_program = true,
        .examples = {"bench solution.cpp other.py",
                     "bench --solvers ./plugin.c,simd --n 15 --benchmark_out=bench.json"}};
    flags_split(argv, &s.flags);
    const int code = command_run(&syntax, s.flags.ours, run, &s);
    subjects_free(&s.subjects);
    json_decref(s.rounds);
    flags_free(&s.flags);
    text_free(&s.solvers);
    return code;
}
