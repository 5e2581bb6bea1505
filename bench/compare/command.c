/* permgame compare. */

#include "commands.h"
#include "compare/methods.h"
#include "suite/workload.h"
#include "support/files.h"
#include "support/interrupt.h"

/* In percent. Whole processes, and runs in sequence, are noisier than resident workers. */
#define FINE_THRESHOLD 2.5
#define COARSE_THRESHOLD 5

typedef struct settings {
    method_options options;
    comparison result;
    bool builds;
    bool programs;
    const char *json;
    const char *markdown;
} settings;

static pg_status parse_metric(const char *word, void *target, pg_error *error)
{
    if (strcmp(word, "cpu") != 0 && strcmp(word, "real") != 0)
        return PG_FAIL(error, PG_BAD_INPUT, "found '%.64s', expected cpu or real", word);
    *(metric *)target = word[0] == 'c' ? METRIC_CPU : METRIC_REAL;
    return PG_OK;
}

static pg_status parse_rounds(const char *word, void *target, pg_error *error)
{
    uint64_t rounds;
    PG_TRY(parse_number(word, 2, 1000000, &rounds, error));
    *(unsigned *)target = (unsigned)rounds;
    return PG_OK;
}

static pg_status parse_cases(const char *word, void *target, pg_error *error)
{
    return parse_number(word, 1, WORKLOAD_MAX_CASES, target, error);
}

static pg_status check_usage(const settings *s, const command_line *line, pg_error *error)
{
    const method_options *o = &s->options;
    const bool runs = s->builds || s->programs;
    const struct {
        bool holds;
        const char *fault;
    } faults[] = {
        {line->operand_count != SIDES, "expected two things to compare, the old and the new"},
        {s->builds && s->programs, "expected --builds or --programs, not both"},
        {!runs && (o->instructions || o->rounds || o->seed.given),
         "--instructions, --rounds and --seed need --builds or --programs"},
        {!s->builds && (o->benchmarks || o->confirm), "--benchmarks and --confirm need --builds"},
        {!s->programs && (o->sizes.min || o->family || o->cases || o->time_limit > 0),
         "--n, --family, --cases and --time-limit need --programs"},
        {s->builds && o->metric == METRIC_REAL, "--builds measures CPU time only"},
        {o->instructions && (o->rounds || o->metric), "--instructions has no --rounds or --metric"},
    };
    for (size_t i = 0; i < PG_COUNT(faults); i++)
        if (faults[i].holds)
            return PG_FAIL(error, PG_BAD_INPUT, "%s; see 'permgame compare --help'",
                           faults[i].fault);
    return PG_OK;
}

static pg_status check_output(const char *path, const command_line *line, pg_error *error)
{
    if (!path)
        return PG_OK;
    for (int side = OLD; side < SIDES; side++)
        if (file_is_same(path, line->operands[side]))
            return PG_FAIL(error, PG_BAD_INPUT,
                           "found the %s side as an output, expected another file",
                           side_names[side]);
    return file_check_writable(path, error);
}

typedef void writer(const comparison *result, text *out);

/* To stdout if `path` is NULL. */
static pg_status deliver(const comparison *result, writer *write, const char *path, pg_error *error)
{
    text out = {0};
    write(result, &out);
    pg_status status = text_status(&out, error);
    if (status == PG_OK)
        status = path ? file_replace(path, &out, error) : write_results(out.bytes, out.size, error);
    text_free(&out);
    return status;
}

static pg_status compare(settings *s, const command_line *line, pg_error *error)
{
    PG_TRY(check_usage(s, line, error));
    PG_TRY(check_output(s->json, line, error));
    PG_TRY(check_output(s->markdown, line, error));
    if (s->json && s->markdown && file_is_same(s->json, s->markdown))
        return PG_FAIL(error, PG_BAD_INPUT,
                       "found one file for --json and --markdown, expected two");

    comparison *result = &s->result;
    result->method = s->builds ? "builds" : s->programs ? "programs" : "files";
    result->sides[OLD] = line->operands[OLD];
    result->sides[NEW] = line->operands[NEW];
    if (result->threshold == 0)
        result->threshold =
            s->builds || s->options.instructions ? FINE_THRESHOLD : COARSE_THRESHOLD;
    method *measure = s->builds ? compare_builds : s->programs ? compare_programs : compare_files;
    if (measure != compare_files)
        interrupt_catch();
    PG_TRY(measure(&s->options, result, error));
    PG_TRY(comparison_judge(result, error));

    if (s->json)
        PG_TRY(deliver(result, comparison_write_json, s->json, error));
    if (s->markdown)
        PG_TRY(deliver(result, comparison_write_markdown, s->markdown, error));
    const bool taken =
        (s->json && file_is_stdout(s->json)) || (s->markdown && file_is_stdout(s->markdown));
    return taken ? PG_OK : deliver(result, comparison_write_plain, NULL, error);
}

static int run(void *user, const command_line *line)
{
    settings *s = user;
    pg_error error;
    const int code = compare(s, line, &error) == PG_OK ? (int)comparison_exit_code(&s->result)
                                                       : say_error(&error);
    comparison_free(&s->result);
    return code;
}

static const char description[] =
    "Tells whether the new side is slower than the old, with a change and an interval\n"
    "for each benchmark. The sides are stored Google Benchmark results, or two builds\n"
    "of permgame, or two programs that solve the judge's input. Builds and programs\n"
    "are run interleaved, which stored results cannot be.\n"
    "\n"
    "Exits with 0 for no regression; 1 for a regression, a failure or different\n"
    "answers; 2 for bad input; 3 for no verdict.\n";

int compare_command(const char *const *argv)
{
    settings s = {0};
    method_options *o = &s.options;
    const option options[] = {
        {"builds", NULL, NULL, &s.builds, "the sides are directories that hold permgame-bench"},
        {"programs", NULL, NULL, &s.programs, "the sides are commands"},
        {"threshold", "PERCENT", parse_positive, &s.result.threshold,
         "the smallest change that counts (default: 2.5 for builds and instructions, otherwise 5)"},
        {"allow", "PATTERN,...", parse_string, &s.result.allowed,
         "benchmarks that may be slower, such as 'solve/*/uniform/15'"},
        {"json", "FILE", parse_string, &s.json, "also write the result as JSON"},
        {"markdown", "FILE", parse_string, &s.markdown, "also write it for a pull request"},
        {"metric", "cpu|real", parse_metric, &o->metric, "the clock to go by"},
        {"instructions", NULL, NULL, &o->instructions, "count instructions with callgrind instead"},
        {"rounds", "N", parse_rounds, &o->rounds, "samples of each benchmark"},
        {"seed", "S", parse_seed, &o->seed, "draw other cases"},
        {"benchmarks", "NAME,...", parse_string, &o->benchmarks, "builds: what to measure"},
        {"confirm", NULL, NULL, &o->confirm, "builds: a regression must show in a second run"},
        {"n", "N|A-B", parse_sizes, &o->sizes, "programs: a row for each size (default: 15)"},
        {"family", "NAME", parse_family, &o->family, "programs: the kind of input"},
        {"cases", "T", parse_cases, &o->cases, "programs: cases in a run (default: 100)"},
        {"time-limit", "SECONDS", parse_positive, &o->time_limit,
         "programs: CPU time for a run (default: 30)"},
        {0},
    };
    const command_syntax syntax = {
        "compare OLD.json NEW.json [OPTION...]\n"
        "       permgame compare --builds OLD_BIN_DIR NEW_BIN_DIR [OPTION...]\n"
        "       permgame compare --programs 'OLD COMMAND' 'NEW COMMAND' [OPTION...]",
        description,
        {options},
        SIDES};
    return command_run(&syntax, argv, run, &s);
}
