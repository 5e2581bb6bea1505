/* permgame compare. */
#include <stdlib.h>
#include <wordexp.h>

#include "commands.h"
#include "compare/methods.h"
#include "compare/protocol.h"
#include "process/words.h"
#include "subject/subject.h"
#include "subject/variant.h"
#include "support/files.h"
#include "support/interrupt.h"
#include "timing/shape.h"

/* In percent. Whole processes, and runs in sequence, are noisier than resident workers. */
#define FINE_THRESHOLD 2.5
#define COARSE_THRESHOLD 5

/* We cannot align the code of a user's own build; docs/own-gate.md has the measurement. */
#define OWN_BUILD_THRESHOLD 20

#define USUAL_SECONDS 6
#define OWN_BUILD_SECONDS 600

typedef enum output_form {
    OUTPUT_JSON,
    OUTPUT_MARKDOWN,
    OUTPUT_JUNIT,
    OUTPUTS,
} output_form;

typedef struct settings {
    method_options options;
    comparison result;
    bool builds;
    bool programs;
    bool profiles;
    bool solutions; /* found from the operands */
    const char *rev;
    const char *since;
    const char *outputs[OUTPUTS];

    text allowed; /* the patterns, each after a comma */
    git_checkout checkout;
    text commits[SIDES];
    roster found[SIDES];
    wordexp_t words[SIDES];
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

/* Whether the sides are two variants of one solution. */
static bool varies_sides(const settings *s, const command_line *line)
{
    const subject_settings *given = &s->options.settings;
    const size_t count = line->operand_count;
    const bool two_sides =
        count == SIDES && (is_folder(line->operands[OLD]) || is_folder(line->operands[NEW]));
    return !s->rev && given->variants[0] &&
           (count == 1 || (count > 1 && given->together && !two_sides));
}

static pg_status check_usage(const settings *s, const command_line *line, pg_error *error)
{
    const method_options *o = &s->options;
    const bool whole_runs = s->programs || s->solutions;
    const bool draws = o->sizes.min || o->families || o->cases;
    const subject_settings *given = &o->settings;
    const bool limited =
        given->time_rule || given->limits.memory > 0 || given->entry || given->together;
    const bool names_one = line->operand_count == 1 || (line->operand_count > 1 && given->together);
    const struct {
        bool holds;
        const char *fault;
    } faults[] = {
        {o->own_build && (!s->rev || line->operand_count != 1 || given->together),
         "expected --rev REV --build COMMAND FILE, with COMMAND in quotes and the one FILE that it "
         "makes"},
        {!o->own_build && o->build_seconds > 0, "--build-time-limit needs --build"},
        {given->variants[0] && !s->solutions,
         "--variant needs solutions, and no --builds or --programs"},
        {varies_sides(s, line) && (!given->variants[1] || given->variants[SIDES]),
         "expected two variants of one solution, the old and the new; --variant '' is the usual "
         "build"},
        {s->rev && strstr(s->rev, "..") && given->variants[1],
         "a range of commits takes one --variant"},
        {!s->rev && !varies_sides(s, line) && line->operand_count != SIDES,
         "expected two things to compare, the old and the new"},
        {s->rev && (!names_one || !s->solutions || s->since),
         "--rev takes one solution, and no --builds, --programs or --since"},
        {s->builds && s->programs, "expected --builds or --programs, not both"},
        {!whole_runs && !s->builds && (o->instructions || o->rounds || o->seed.given || o->confirm),
         "--instructions, --rounds, --seed and --confirm need solutions, --builds or --programs"},
        {!whole_runs && !s->builds && s->profiles,
         "--profile needs solutions, --builds or --programs"},
        {!s->builds && o->benchmarks, "--benchmarks needs --builds"},
        {!whole_runs && (draws || o->input || limited),
         "--n, --family, --cases, --input, --entry, --together and the limits need solutions or "
         "--programs"},
        {o->input && (draws || o->seed.given), "--input has no --n, --family, --cases or --seed"},
        {s->builds && o->metric == METRIC_REAL, "--builds chooses the clock for each benchmark"},
        {o->instructions && (o->rounds || o->metric), "--instructions has no --rounds or --metric"},
        {o->search_seconds > 0 && (!whole_runs || o->instructions),
         "--search times solutions or --programs, and has no --instructions"},
        {o->search_seconds > 0 && s->rev && strstr(s->rev, ".."),
         "--search needs two sides and not a range; give --rev one commit"},
    };
    for (size_t i = 0; i < PG_COUNT(faults); i++)
        if (faults[i].holds)
            return PG_FAIL(error, PG_BAD_INPUT, "%s; see 'permgame compare --help'",
                           faults[i].fault);
    return PG_OK;
}

/* Without an option that says what the sides are, they are solutions if either is one. */
static bool names_solutions(const settings *s, const command_line *line)
{
    bool found = s->rev || s->options.settings.together || s->options.settings.variants[0];
    for (size_t i = 0; i < line->operand_count; i++)
        found |=
            solution_check_path(line->operands[i], NULL) == PG_OK || is_folder(line->operands[i]);
    return found && !s->builds && !s->programs;
}

static pg_status split_command(const char *line, wordexp_t *words, pg_error *error)
{
    wordexp_t split;
    if (wordexp(line, &split, WRDE_NOCMD) == 0) {
        *words = split;
        if (split.we_wordc > 0)
            return PG_OK;
    }
    return PG_FAIL(error, PG_BAD_INPUT,
                   "found '%.200s', expected a program and its arguments, quoted as in a shell; "
                   "put pipes and redirections inside sh -c \"...\"",
                   line);
}

static pg_status take_solution(settings *s, int side, const command_line *line, pg_error *error)
{
    const bool names_one = s->rev || varies_sides(s, line);
    command_line named = {line->operands + (names_one ? 0 : side),
                          names_one ? line->operand_count : 1};
    roster *found = &s->found[side];
    subject_settings own = s->options.settings;
    if (varies_sides(s, line)) {
        own.variants[0] = own.variants[side];
        own.variants[1] = NULL;
    }
    if (s->options.own_build) { /* the file is not built yet */
        roster_add(found, named.operands[0]);
        named.operand_count = 0;
    }
    PG_TRY(roster_list(found, &named, &own, error));
    s->options.settings.members = &found->members;
    for (const solution *one = found->solutions; one < found->solutions + found->count; one++)
        if (strcmp(basename(one->path), PROTOCOL_PROGRAM) == 0)
            return PG_FAIL(error, PG_BAD_INPUT,
                           "found %.300s, expected a solution; to compare our own builds, give "
                           "--builds",
                           one->path);
    s->result.sides[side] = found->has_folder ? named.operands[0] : found->solutions->path;
    return PG_OK;
}

/* Makes sure that no output would replace a file that this side reads or runs. */
static pg_status take_side(settings *s, int side, const command_line *line, pg_error *error)
{
    if (s->solutions)
        return take_solution(s, side, line, error);
    const char *operand = line->operands[side];
    s->result.sides[side] = operand;
    if (s->programs) {
        PG_TRY(split_command(operand, &s->words[side], error));
        s->options.commands[side] = (const char *const *)s->words[side].we_wordv;
        return outputs_check(s->outputs, OUTPUTS, s->options.commands[side], error);
    }
    CLEANUP(text_free) text file = {0};
    text_format(&file, "%s%s", operand, s->builds ? "/" PROTOCOL_PROGRAM : "");
    return outputs_check(s->outputs, OUTPUTS, (const char *const[]){file.bytes, NULL}, error);
}

static bool is_range(const settings *s)
{
    return s->rev && strstr(s->rev, "..");
}

/* Two folders are compared solution by solution, unless each stands for just one. */
static pg_status match_sides(settings *s, const command_line *line, pg_error *error)
{
    method_options *o = &s->options;
    const roster *earlier = &s->found[OLD], *later = &s->found[NEW];
    const char *takes_one = is_range(s)             ? "a range of commits takes one"
                            : varies_sides(s, line) ? "two variants take one"
                                                    : NULL;
    const size_t total = roster_solution_count(earlier) + roster_solution_count(later);
    o->folders =
        later->has_folder && !takes_one && (s->rev || (earlier->has_folder && total > SIDES));
    o->several = o->folders || later->count > 1;
    for (int side = s->rev ? NEW : OLD; side < SIDES && !o->folders; side++) {
        const size_t count = roster_solution_count(&s->found[side]);
        if (count > 1)
            return PG_FAIL(error, PG_BAD_INPUT,
                           "%.200s holds %zu solutions, and %s: name one of them, or give "
                           "--together if they are one",
                           s->result.sides[side], count,
                           takes_one ? takes_one : "the other side is one");
        s->result.sides[side] = s->found[side].solutions->path;
    }
    if (!o->several) {
        o->old_variant = s->rev ? NULL : &earlier->solutions->variant;
        o->settings.variant = &later->solutions->variant;
    }
    if (is_range(s) && later->variant_count > 0)
        comparison_note(&s->result, "Each commit is built as %s.", later->solutions->label.bytes);
    if (o->own_build)
        return PG_OK; /* which may read any variable */
    PG_TRY(roster_check_variants(later, earlier, error));
    return roster_check_variants(earlier, later, error);
}

/* As in git, an end that is left out of A..B is HEAD. */
static pg_status find_range(settings *s, pg_error *error)
{
    const char *dots = strstr(s->rev, ".."), *top = s->checkout.top.bytes;
    if (dots[2] == '.')
        return PG_FAIL(error, PG_BAD_INPUT, "found three dots, expected A..B");
    CLEANUP(text_free) text first = {0};
    text_add_bytes(&first, s->rev, (size_t)(dots - s->rev));
    PG_TRY(git_commit_find(top, first.size ? first.bytes : "HEAD", &s->commits[OLD], error));
    return git_commit_find(top, dots[2] ? dots + 2 : "HEAD", &s->commits[NEW], error);
}

static pg_status read_history(settings *s, pg_error *error)
{
    if (s->rev) {
        PG_TRY((s->options.own_build ? git_checkout_find_here : git_checkout_find)(
            s->result.sides[NEW], &s->checkout, error));
        s->result.solution = s->checkout.path.bytes;
    }
    if (is_range(s))
        return find_range(s, error);
    const char *directory = s->rev ? s->checkout.top.bytes : ".";
    PG_TRY(git_commit_find(directory, s->rev ? s->rev : s->since, &s->commits[OLD], error));
    return git_allowed_regressions(directory, s->commits[OLD].bytes, "HEAD", &s->allowed, error);
}

static int deliver_result(const settings *s, int code)
{
    CLEANUP(document_free) document doc = {0};
    comparison_describe(&s->result, &doc);
    output files[] = {{s->outputs[OUTPUT_JSON]}, {s->outputs[OUTPUT_JUNIT]}};
    comparison_write_json(&s->result, &files[0].content);
    comparison_write_junit(&s->result, &files[1].content);
    return document_deliver(&doc, s->outputs[OUTPUT_MARKDOWN], files, PG_COUNT(files), code);
}

typedef struct named_method {
    const char *name;
    method *run;
} named_method;

static named_method method_of(const settings *s)
{
    if (s->builds)
        return (named_method){"builds", compare_builds};
    if (s->programs)
        return (named_method){"programs", compare_programs};
    if (s->solutions)
        return (named_method){"solutions", is_range(s) ? compare_range : compare_solutions};
    return (named_method){"files", compare_files};
}

static pg_status complete_options(settings *s, pg_error *error)
{
    method_options *o = &s->options;
    process_limits *limits = &o->settings.limits;
    limits->cpu_seconds = limits->cpu_seconds > 0 ? limits->cpu_seconds : DEFAULT_TIMED_CPU_SECONDS;
    limits->memory = limits->memory > 0 ? limits->memory : DEFAULT_MEMORY;
    if (o->settings.time_rule == TIME_BY_DEFAULT)
        o->settings.time_rule = TIME_AS_GIVEN;
    o->seconds = USUAL_SECONDS;
    o->build_seconds = o->build_seconds > 0 ? o->build_seconds : OWN_BUILD_SECONDS;
    o->solutions = &s->found[NEW];
    o->checkout = &s->checkout;
    o->rev = s->rev;
    if (s->rev)
        PG_TRY(git_checkout_survey(&s->checkout, s->commits[OLD].bytes, error));
    for (int side = OLD; side < SIDES && s->rev; side++)
        o->commits[side] = s->commits[side].bytes;
    if (!o->input)
        return PG_OK;
    PG_TRY(read_cases(o->input, WORKLOAD_MAX_CASES, &o->input_cases, NULL, error));
    return o->input_cases.count > 0
               ? PG_OK
               : PG_FAIL(error, PG_BAD_INPUT, "%.300s: expected at least one case", o->input);
}

/* For the command that repeats the comparison on the file that a search found. */
static void list_side_words(const settings *s, const command_line *line, text *words)
{
    if (s->options.metric)
        WORDS_ADD(words, "--metric", s->options.metric == METRIC_REAL ? "real" : "cpu");
    if (s->rev)
        WORDS_ADD(words, "--rev", s->commits[OLD].bytes);
    if (s->options.own_build)
        WORDS_ADD(words, "--build", s->options.own_build);
    WORDS_ADD(words, s->programs ? "--programs" : NULL);
    WORDS_ADD(words, s->options.settings.together ? "--together" : NULL);
    for (int side = varies_sides(s, line) ? OLD : NEW; side < SIDES; side++)
        for (size_t i = 0; i < s->found[side].variant_count; i++) {
            WORDS_ADD(words, "--variant");
            variant_add_text(&s->found[side].variants[i], words);
            text_add_item(words, "");
        }
    for (size_t i = 0; i < line->operand_count; i++)
        WORDS_FORMAT(words, "%s%s", line->operands[i][0] == '-' ? "./" : "", line->operands[i]);
}

static pg_status measure(settings *s, pg_error *error)
{
    comparison *result = &s->result;
    if (result->threshold == 0)
        result->threshold = s->builds || s->options.instructions ? FINE_THRESHOLD
                            : s->options.own_build               ? OWN_BUILD_THRESHOLD
                                                                 : COARSE_THRESHOLD;
    result->allowed = text_string(&s->allowed);
    result->profile = s->profiles ? json_pack("{s:[]}", "profile") : NULL;
    const named_method chosen = method_of(s);
    result->method = chosen.name;
    if (chosen.run != compare_files)
        interrupt_catch();
    PG_TRY(chosen.run(&s->options, result, error));
    return comparison_judge(result, error);
}

static pg_status compare(settings *s, const command_line *line, pg_error *error)
{
    s->solutions = names_solutions(s, line);
    PG_TRY(check_usage(s, line, error));
    PG_TRY(
        outputs_check(s->outputs, OUTPUTS, (const char *const[]){s->options.input, NULL}, error));
    if (!s->rev)
        PG_TRY(take_side(s, OLD, line, error));
    PG_TRY(take_side(s, NEW, line, error));
    if (s->solutions)
        PG_TRY(match_sides(s, line, error));
    s->result.solution = s->solutions ? s->found[NEW].solutions->name : NULL;
    if ((s->rev || s->since) && read_history(s, error) != PG_OK) {
        pg_error_prefix(error, s->rev ? "--rev: " : "--since: ");
        return error->status;
    }
    PG_TRY(complete_options(s, error));
    list_side_words(s, line, &s->options.side_words);
    return measure(s, error);
}

/* Prints a workflow command, which GitHub shows on the page of a job even if the job passes. */
static void annotate(const comparison *result, bool fails, const char *words)
{
    if (!result->ci || !getenv("GITHUB_ACTIONS"))
        return;
    CLEANUP(text_free) text line = {0};
    text_add_plain(&line, words);
    fprintf(stderr, "::%s::permgame compare has no verdict", fails ? "error" : "warning");
    for (const char *c = line.bytes; *c; c++)
        fprintf(stderr, *c == '%' ? "%c25" : "%c", *c);
    fputs("\n", stderr);
}

static void annotate_missing_verdicts(const comparison *result)
{
    CLEANUP(text_free) text words = {0};
    for (size_t i = 0; i < result->count; i++) {
        const row *one = &result->rows[i];
        text_clear(&words);
        text_format(&words, " on %s, %s: ", result->sides[NEW], text_string(&one->name));
        row_describe(one, &words);
        if (row_lacks_verdict(one))
            annotate(result, one->status > ROW_NO_BASE, words.bytes);
    }
}

static int run(void *user, const command_line *line)
{
    settings *s = user;
    pg_error error;
    if (compare(s, line, &error) != PG_OK) {
        const int failed = say_error(&error);
        pg_error_prefix(&error, ": ");
        if (failed == EXIT_NO_VERDICT)
            annotate(&s->result, true, error.message);
        return failed;
    }
    annotate_missing_verdicts(&s->result);
    if (!comparison_is_excused(&s->result))
        return deliver_result(s, (int)comparison_exit_code(&s->result));
    say("warning: there is no verdict, which --ci lets pass");
    return deliver_result(s, EXIT_PASS);
}

static void free_settings(settings *s)
{
    json_decref(s->result.profile);
    comparison_free(&s->result);
    text_free(&s->allowed);
    text_free(&s->options.side_words);
    git_checkout_free(&s->checkout);
    free(s->options.input_cases.cases);
    for (int side = OLD; side < SIDES; side++) {
        text_free(&s->commits[side]);
        roster_free(&s->found[side]);
        if (s->words[side].we_wordv)
            wordfree(&s->words[side]);
    }
}

static const char usage[] =
    "compare OLD_SOLUTION NEW_SOLUTION [OPTION...]\n"
    "       permgame compare SOLUTION --variant OLD --variant NEW [OPTION...]\n"
    "       permgame compare --rev REV SOLUTION [OPTION...]\n"
    "       permgame compare --rev A..B SOLUTION [OPTION...]\n"
    "       permgame compare --rev REV --build COMMAND FILE [OPTION...]\n"
    "       permgame compare --programs 'OLD COMMAND' 'NEW COMMAND' [OPTION...]\n"
    "       permgame compare --builds OLD_BIN_DIR NEW_BIN_DIR [OPTION...]\n"
    "       permgame compare OLD.json NEW.json [OPTION...]";

static const char description[] =
    "Tells whether the new side is slower than the old, with a change and an interval\n"
    "for each benchmark. A SOLUTION is a source file, an executable, or a folder, whose\n"
    "solutions are paired by name. A .json file holds Google Benchmark results. In CI,\n"
    "give --confirm and --ci.\n"
    "\n"
    "Exits with 0 for no regression; 1 for a regression, a failure or a wrong\n"
    "answer; 2 for bad input; 3 for no verdict.\n";

int compare_command(const char *const *argv)
{
    CLEANUP(free_settings) settings s = {0};
    method_options *o = &s.options;
    const option options[] = {
        {"rev", "REV", parse_string, &s.rev,
         "the old side is SOLUTION as of this git commit; A..B compares each commit of that range "
         "with the one before"},
        {"build", "COMMAND", parse_string, &o->own_build,
         "with --rev, run this shell command in a copy of each side, and compare the FILE that it "
         "makes"},
        {"build-time-limit", "SECONDS", parse_positive, &o->build_seconds,
         "stop that command after this long (default: 600)"},
        {"programs", NULL, NULL, &s.programs, "the sides are commands"},
        {"builds", NULL, NULL, &s.builds, "the sides are folders that hold permgame-bench"},
        {"threshold", "PERCENT", parse_positive, &s.result.threshold,
         "the smallest change that counts (default: 2.5 for builds and instructions, 20 with "
         "--build, otherwise 5)"},
        {"memory-threshold", "PERCENT", parse_positive, &s.result.memory_threshold,
         "more growth of memory than this is a regression too"},
        {"confirm", NULL, NULL, &o->confirm, "a regression must show in a second run"},
        {"ci", NULL, NULL, &s.result.ci,
         "warn and exit with 0 if noise, or an old side that is missing or broken, leaves no "
         "verdict"},
        {"allow", "PATTERN,...", parse_appended, &s.allowed,
         "benchmarks that may regress, such as 'solve/*/uniform/15'"},
        {"since", "REV", parse_string, &s.since,
         "obey the Allow-Regression lines of the commits after REV, as --rev does"},
        {"json", "FILE", parse_string, &s.outputs[OUTPUT_JSON], "also write the result as JSON"},
        {"markdown", "FILE", parse_string, &s.outputs[OUTPUT_MARKDOWN],
         "also write it as Markdown, for a pull request"},
        {"junit", "FILE", parse_string, &s.outputs[OUTPUT_JUNIT], "also write it as JUnit XML"},
        {"metric", "cpu|real", parse_metric, &o->metric,
         "compare CPU time alone, or the time on the clock"},
        {"instructions", NULL, NULL, &o->instructions,
         "compare counts of instructions, not times (needs Valgrind)"},
        {"profile", NULL, NULL, &s.profiles,
         "also list the functions and lines that changed most (needs Valgrind)"},
        {"rounds", "N", parse_rounds, &o->rounds,
         "take exactly this many samples of each benchmark"},
        {"seed", "S", parse_seed, &o->seed, "the seed of the random cases (default: 1)"},
        {"n", "N|A-B", parse_sizes, &o->sizes,
         "the sizes of the cases (default: 15, or less for a slow solution)"},
        {"family", "A,B", parse_family_mask, &o->families,
         "only these kinds of random cases (default: every kind of input)"},
        {"cases", "T", parse_cases, &o->cases,
         "time whole runs of this many cases (default: up to 100, without the start-up)"},
        {"input", "FILE", parse_string, &o->input,
         "run on the cases of this file, not on random ones"},
        {"search", "SECONDS", parse_positive, &o->search_seconds,
         "also look for the legal input on which the new side loses most; twice as slow is a "
         "regression"},
        {"benchmarks", "NAME,...", parse_string, &o->benchmarks,
         "with --builds, the benchmarks to measure"},
        {0},
    };
    const option_group limits =
        solution_option_group(&o->settings, "CPU time for a run (default: 30)");
    const command_syntax syntax = {usage,
                                   description,
                                   {options, limits.rows, detail_options},
                                   SIZE_MAX,
                                   .examples = {"compare old.cpp new.cpp",
                                                "compare --rev main solution.cpp --confirm --ci",
                                                "compare --rev HEAD~20..HEAD solution.cpp"}};
    return command_run(&syntax, argv, run, &s);
}
