#include "report/benchmarks.h"

#include <math.h>
#include <stdio.h>

#include "process/words.h"
#include "profile/costs.h"
#include "results/name.h"
#include "subject/language.h"
#include "subject/subject.h"
#include "text/growth.h"

#define SPREAD_REACH 20 /* percent, at either end of a track */

/* ---- Our own benchmarks, by solver and by size or thread count ---------------------------- */

#define MATRIX_MAX_LINES 32
#define MATRIX_MAX_X 64

typedef struct matrix_line {
    char name[NAME_PART_SIZE];
    chart_point points[MATRIX_MAX_X + 1]; /* by x; the value is 0 where there is none */
} matrix_line;

typedef struct matrix {
    char title[NAME_SIZE];
    task task; /* x is the number of threads for TASK_POOL, and otherwise n */
    matrix_line lines[MATRIX_MAX_LINES];
    size_t count;
} matrix;

/* Whether a line of that name is one of our solvers, and not a user's solution or plug-in. */
static bool is_our_solver(const char *name)
{
    return pg_solver_find(name) || strcmp(name, SUBJECT_AUTOMATIC) == 0;
}

static size_t find_line(const matrix *values, const char *name)
{
    size_t index = 0;
    while (index < values->count && strcmp(values->lines[index].name, name) != 0)
        index++;
    return index;
}

/* Leaves out what is no measurement or does not fit. */
static void put(matrix *values, const char *name, unsigned x, double value)
{
    const size_t index = find_line(values, name);
    if (!is_drawable(value) || x > MATRIX_MAX_X || index == MATRIX_MAX_LINES)
        return;
    if (index == values->count)
        snprintf(values->lines[values->count++].name, NAME_PART_SIZE, "%.*s", NAME_PART_SIZE - 1,
                 name);
    values->lines[index].points[x].value = value;
}

/* `family` may be NULL, for any. */
static void collect(const results *all, task wanted, const char *family, matrix *out)
{
    *out = (matrix){.task = wanted};
    for (size_t i = 0; i < all->count; i++) {
        const series *one = &all->series[i];
        name_parts parts;
        if (name_parse(one->name, &parts) && parts.task == wanted &&
            (!family || strcmp(parts.family, family) == 0))
            put(out, parts.solver, wanted == TASK_POOL ? parts.threads : parts.n,
                series_seconds(one, one->clock));
    }
}

/* Seconds a case, by solver and n. */
static void matrix_of_times(const results *all, const char *family, matrix *out)
{
    collect(all, TASK_SOLVE, family, out);
    snprintf(out->title, sizeof out->title, "CPU time per case, %s input", family);
}

/* The family of the most sizes, which is the one to show. */
static pg_label results_main_family(const results *all)
{
    pg_label family = {DEFAULT_FAMILY};
    json_auto_t *sizes = json_object(); /* by family, a bit for each n that has a time */
    int most = 0;
    for (const series *one = all->series; one < all->series + all->count; one++) {
        name_parts parts;
        if (!name_parse(one->name, &parts) || parts.task != TASK_SOLVE ||
            !is_drawable(series_seconds(one, one->clock)))
            continue;
        const uint64_t bits = (uint64_t)json_integer_value(json_object_get(sizes, parts.family)) |
                              UINT64_C(1) << parts.n;
        json_object_set_new(sizes, parts.family, json_integer((json_int_t)bits));
        if (__builtin_popcountll(bits) > most) {
            most = __builtin_popcountll(bits);
            snprintf(family.chars, sizeof family.chars, "%.*s", (int)sizeof family.chars - 1,
                     parts.family);
        }
    }
    return family;
}

/* How many times faster than the baseline, from the above. Empty without the baseline. */
static void matrix_of_speedups(const matrix *times, matrix *out)
{
    *out = (matrix){"Speed-up over " BASELINE_SOLVER, times->task};
    const size_t baseline = find_line(times, BASELINE_SOLVER);
    if (baseline == times->count || times->count == 1)
        return;
    out->count = times->count; /* every line keeps its place, and so its colour */
    memcpy(out->lines, times->lines, sizeof out->lines);
    for (size_t i = 0; i < times->count; i++) {
        for (unsigned x = 1; x <= MATRIX_MAX_X; x++) {
            const double own = times->lines[i].points[x].value;
            out->lines[i].points[x].value =
                own > 0 ? times->lines[baseline].points[x].value / own : 0;
        }
    }
}

/* How many times faster than one thread, by solver and threads. */
static void matrix_of_scaling(const results *all, matrix *out)
{
    matrix times;
    collect(all, TASK_POOL, NULL, &times);
    *out = (matrix){"Speed-up over one thread", TASK_POOL};
    for (const matrix_line *line = times.lines; line < times.lines + times.count; line++)
        for (unsigned x = 1; x <= MATRIX_MAX_X; x++)
            if (line->points[x].value > 0)
                put(out, line->name, x, line->points[1].value / line->points[x].value);
}

/* NULL unless at least two of the lines that count have a time at that size. */
static const matrix_line *fastest_at(const matrix *times, unsigned n, bool counts_ours)
{
    const matrix_line *fastest = NULL;
    size_t timed = 0;
    for (const matrix_line *line = times->lines; line < times->lines + times->count; line++) {
        if (line->points[n].value > 0 && (counts_ours || !is_our_solver(line->name)) &&
            (timed++ == 0 || line->points[n].value < fastest->points[n].value))
            fastest = line;
    }
    return timed > 1 ? fastest : NULL;
}

/* Adds an item such as "sliced at n = 6 to 12" for each run of sizes with the same fastest line. */
static void list_fastest(const matrix *times, bool counts_ours, text *items)
{
    for (unsigned first = 1; first <= MATRIX_MAX_X; first++) {
        const matrix_line *line = fastest_at(times, first, counts_ours);
        unsigned last = first;
        for (unsigned n = first; line && n <= MATRIX_MAX_X; n++) {
            const matrix_line *there = fastest_at(times, n, counts_ours);
            if (there && there != line)
                break;
            last = there ? n : last;
        }
        if (!line)
            continue;
        text_format(items, "%s at n = %u", line->name, first);
        if (last > first)
            text_format(items, " to %u", last);
        text_add_item(items, "");
        first = last;
    }
}

/*
 * Adds sentences to a list, on which line is the fastest at each n: one for all the lines, and one
 * for the user's alone. A sentence is left out if there is nothing to compare.
 */
static void matrix_name_fastest(const matrix *times, text *sentences)
{
    static const char *const openings[] = {"Among yours, the fastest is ", "The fastest is "};
    for (size_t counts_ours = 0; counts_ours < PG_COUNT(openings); counts_ours++) {
        CLEANUP(text_free) text items = {0};
        list_fastest(times, counts_ours, &items);
        if (items.size > 0) {
            text_add(sentences, openings[counts_ours]);
            text_add_joined(sentences, &items, NULL);
            text_add_item(sentences, ".");
        }
    }
}

static const char *x_name(const matrix *values)
{
    return values->task == TASK_POOL ? "threads" : "n";
}

static bool has_x(const matrix *values, unsigned x)
{
    for (size_t i = 0; i < values->count; i++)
        if (values->lines[i].points[x].value > 0)
            return true;
    return false;
}

/* A row for each x and a column for each line. */
static table matrix_table(const matrix *values, value_format *format)
{
    table grid = {.columns = values->count + 1};
    table_add(&grid, x_name(values));
    for (size_t i = 0; i < values->count; i++)
        table_add(&grid, values->lines[i].name);
    for (unsigned x = 1; x <= MATRIX_MAX_X; x++) {
        if (!has_x(values, x))
            continue;
        table_format(&grid, "%u", x);
        for (size_t i = 0; i < values->count; i++) {
            const double value = values->lines[i].points[x].value;
            table_add(&grid, value > 0 ? format(value).chars : "-");
        }
    }
    return grid;
}

/* A solver keeps its style from chart to chart, and any other line comes after the solvers. */
static line_chart matrix_chart(const matrix *values, value_format *format,
                               chart_line lines[MATRIX_MAX_LINES])
{
    for (size_t i = 0, others = 0; i < values->count; i++) {
        const matrix_line *line = &values->lines[i];
        size_t style = 0;
        while (pg_solver_at(style) != pg_solver_find(line->name))
            style++;
        lines[i] =
            (chart_line){line->name, pg_solver_at(style) ? style : style + others++, line->points};
    }
    return (line_chart){
        values->title, x_name(values), NULL, MATRIX_MAX_X + 1, format, values->task != TASK_POOL,
        lines,         values->count};
}

static pg_label format_ratio(double value)
{
    pg_label label;
    if (value >= 99.95 && value < 1e15)
        snprintf(label.chars, sizeof label.chars, "%.30sx",
                 format_count((uint64_t)round(value)).chars);
    else
        snprintf(label.chars, sizeof label.chars, value < 1 ? "%.2gx" : "%.3gx", value);
    return label;
}

static pg_label format_speedup(double ratio)
{
    if (ratio >= 0.995)
        return format_ratio(ratio);
    pg_label label;
    snprintf(label.chars, sizeof label.chars, "%.24s slower", format_ratio(1 / ratio).chars);
    return label;
}

static void add_matrix(const matrix *values, value_format *cell_format, document *doc)
{
    if (values->count == 0)
        return;
    document *part = document_section(doc, "%s", values->title);
    chart_line lines[MATRIX_MAX_LINES];
    const line_chart plot =
        matrix_chart(values, cell_format == format_speedup ? format_ratio : cell_format, lines);
    document_lines(part, &plot);
    table grid = matrix_table(values, cell_format);
    document_table(part, &grid);
}

bool benchmarks_write_svg(const results *all, text *out)
{
    matrix times;
    matrix_of_times(all, results_main_family(all).chars, &times);
    chart_line lines[MATRIX_MAX_LINES];
    const line_chart plot = matrix_chart(&times, format_seconds, lines);
    return line_chart_write_svg(&plot, out);
}

/* ---- Sentences on each of the user's solutions -------------------------------------------- */

/* The results, the family that the report is about, and the times of that family. */
typedef struct summary {
    const results *all;
    const char *family;
    const matrix *times;
} summary;

/* NaN if the benchmark did not run. */
static double seconds_of(const results *all, const char *prefix, const char *rest)
{
    static const char *const clocks[] = {"", "/manual_time"};
    for (size_t i = 0; i < PG_COUNT(clocks); i++) {
        char name[2 * NAME_SIZE];
        snprintf(name, sizeof name, "%s%s%s", prefix, rest, clocks[i]);
        const series *found = results_find(all, name);
        if (found)
            return series_seconds(found, found->clock);
    }
    return NAN;
}

static double case_seconds(const results *all, const char *solver, const char *family, unsigned n)
{
    char rest[NAME_SIZE];
    snprintf(rest, sizeof rest, "%s/%s/%u", solver, family, n);
    return seconds_of(all, "solve/", rest);
}

/* The largest size up to `n` at which the solver was timed, or 0. */
static unsigned largest_timed(const results *all, const char *solver, const char *family,
                              unsigned n)
{
    while (n > 0 && !is_drawable(case_seconds(all, solver, family, n)))
        n--;
    return n;
}

static void list_ratio(double own, double other, const char *other_name, text *list)
{
    const double ratio = fmax(own / other, other / own);
    const char *direction = own > other ? "slower" : "faster";
    if (ratio < 1.05)
        WORDS_FORMAT(list, "about as fast as %s", other_name);
    else if (ratio < 9.95)
        WORDS_FORMAT(list, "%.1f times %s than %s", ratio, direction, other_name);
    else if (ratio < 1e18)
        WORDS_FORMAT(list, "%s times %s than %s", format_count((uint64_t)round(ratio)).chars,
                     direction, other_name);
}

/* Against the baseline, and against the fastest of our other solvers if that is faster still. */
static void add_speed(const summary *s, const char *name, document *doc)
{
    const unsigned n = largest_timed(s->all, name, s->family, PG_MAX_N);
    if (n == 0)
        return;
    const double own = case_seconds(s->all, name, s->family, n);
    const double baseline = case_seconds(s->all, BASELINE_SOLVER, s->family, n);
    const char *fastest = NULL;
    double least = is_time(baseline) ? baseline : HUGE_VAL;
    for (const matrix_line *line = s->times->lines; line < s->times->lines + s->times->count;
         line++) {
        const double seconds = line->points[n].value;
        if (is_our_solver(line->name) && seconds > 0 && seconds < least) {
            fastest = strcmp(line->name, SUBJECT_AUTOMATIC) == 0 ? "our fastest" : line->name;
            least = seconds;
        }
    }
    CLEANUP(text_free) text ratios = {0}, words = {0};
    if (is_time(baseline))
        list_ratio(own, baseline, BASELINE_SOLVER, &ratios);
    if (fastest)
        list_ratio(own, least, fastest, &ratios);
    text_add_joined(&words, &ratios, ", and ");
    if (words.size > 0)
        document_sentence(doc, "At n = %u it is %s.", n, words.bytes);
    else
        document_sentence(doc, "At n = %u none of our solvers was timed beside it.", n);
}

static void add_growth(const summary *s, const char *name, document *doc)
{
    double seconds[PG_MAX_N + 1];
    for (unsigned n = 0; n <= PG_MAX_N; n++)
        seconds[n] = case_seconds(s->all, name, s->family, n);
    CLEANUP(text_free) text words = {0};
    growth_describe(growth_of(seconds), &words);
    document_sentence(doc, "%s", text_string(&words));
}

/*
 * A solution that was too slow for the file itself gets an estimate, or a lower bound. Returns
 * whether it is over its limit.
 */
static bool add_largest_file(const results *all, const json_t *solution, document *doc)
{
    const char *name = member_string(solution, "name");
    const double judged = member_number(solution, "judge_seconds");
    const double limit = judged > 0 ? judged : member_number(solution, "limit_seconds");
    double seconds = seconds_of(all, LARGEST_PREFIX, name);
    const char *verb = "takes";
    if (!is_drawable(seconds)) {
        const unsigned n = largest_timed(all, name, DEFAULT_FAMILY, PG_JUDGE_MAX_N);
        seconds = PG_JUDGE_MAX_CASES * case_seconds(all, name, DEFAULT_FAMILY, n);
        verb = n == PG_JUDGE_MAX_N ? "would take about" : "would take more than";
        if (n == 0 || !(limit > 0) || (n < PG_JUDGE_MAX_N && seconds < limit))
            return false;
    }
    const bool over = limit > 0 && seconds > limit;
    CLEANUP(text_free) text share = {0};
    if (over)
        text_format(&share, ": %.1f times", seconds / limit);
    else if (limit > 0)
        text_format(&share, seconds < limit / 10 ? ": %.2g%% of" : ": %.0f%% of",
                    100 * seconds / limit);
    if (limit > 0)
        text_format(&share, " %s limit of %g s", judged > 0 ? "the judge's" : "the", limit);
    document_alert(doc, over ? OUTCOME_UNSURE : OUTCOME_NONE,
                   "The judge's largest file, of %d random cases with n = %d, %s %s%s.",
                   PG_JUDGE_MAX_CASES, PG_JUDGE_MAX_N, verb, format_seconds(seconds).chars,
                   text_string(&share));
    return over;
}

/* Adds its path to the list `too_slow` if it is over its limit. */
static void add_solution(const summary *s, const json_t *solution, text *too_slow, document *doc)
{
    const char *name = member_string(solution, "name"), *path = member_string(solution, "path");
    const double startup = seconds_of(s->all, STARTUP_PREFIX, name);
    if (!is_drawable(startup) && !largest_timed(s->all, name, s->family, PG_MAX_N) &&
        !is_drawable(seconds_of(s->all, LARGEST_PREFIX, name)))
        return;
    document *part = document_section(doc, "%s", path);
    if (is_drawable(startup))
        document_sentence(part, "The program's start-up, which the tables leave out, takes %s.",
                          format_seconds(startup).chars);
    if (member_is_true(solution, "driven"))
        document_sentence(part, "Only its function was run, through our driver.");
    add_speed(s, name, part);
    add_growth(s, name, part);
    if (add_largest_file(s->all, solution, part))
        text_add_item(too_slow, path);
}

/* Results of 0.3.0 and before do not list them, but their names show their languages. */
static json_t *solutions_of(const summary *s)
{
    json_t *stored = json_object_get(s->all->document, RESULTS_SOLUTIONS);
    if (stored)
        return json_incref(stored);
    json_t *solutions = json_array();
    for (size_t i = 0; i < s->times->count; i++) {
        const char *name = s->times->lines[i].name;
        const language *known =
            is_time(seconds_of(s->all, STARTUP_PREFIX, name)) ? language_of(name) : NULL;
        if (!is_our_solver(name))
            json_array_append_new(solutions, json_pack("{s:o, s:o, s:f}", "name", string_of(name),
                                                       "path", string_of(name), "judge_seconds",
                                                       known ? known->judge_seconds : 0));
    }
    return solutions;
}

/* ---- Anyone's benchmarks ------------------------------------------------------------------ */

static void add_context(const json_t *context, document *doc)
{
    static const char *const facts[][2] = {
        {"cpu", "CPU"},     {"isa", "Instruction set"}, {"compiler", "Compiler"},
        {"flags", "Flags"}, {"commit", "Commit"},
    };
    for (size_t i = 0; i < PG_COUNT(facts); i++)
        document_fact(doc, facts[i][1], member_string(context, facts[i][0]));
}

/* The repetitions round their mean, in percent. */
static interval_row spread_of(const series *one)
{
    const chart_point time = series_point(one);
    interval_row spread = {one->name, .point = NAN, .value = {"-"}};
    if (one->count < 2 || !is_drawable(time.low) || !is_drawable(time.high))
        return spread;
    spread.low = 100 * (time.low / time.value - 1);
    spread.high = 100 * (time.high / time.value - 1);
    spread.point = 0;
    snprintf(spread.value.chars, sizeof spread.value.chars, "-%.1f%% +%.1f%%", fabs(spread.low),
             spread.high);
    return spread;
}

/* `bench` has printed these rows already, so ours start folded. */
static void add_listing(const results *all, document *doc)
{
    const bool ours = json_object_get(all->context, RESULTS_FORMAT_KEY);
    document *part = (ours ? document_fold : document_section)(doc, "Every benchmark");
    add_context(all->context, part);
    CLEANUP(free_pointer) interval_row *spreads = allocate(all->count, sizeof *spreads);
    interval_chart plot = {"The spread runs from the fastest repetition to the slowest. Its track "
                           "reaches 20% to either side of the mean.",
                           SPREAD_REACH, .rows = spreads};
    table grid = TABLE_OF(1 << 0, "Benchmark", "Time", "Spread", "Samples", "Memory");
    for (const series *one = all->series; one < all->series + all->count; one++) {
        const double seconds = series_seconds(one, one->clock);
        spreads[plot.count] = spread_of(one);
        WORDS_ADD(&grid.cells, one->name,
                  is_drawable(seconds) ? format_seconds(seconds).chars : "-",
                  spreads[plot.count].value.chars, format_count(one->count).chars,
                  is_drawable(one->memory) ? pg_format_bytes((uint64_t)one->memory).chars : "-");
        plot.count += isfinite(spreads[plot.count].point) != 0;
    }
    document_table(part, &grid);
    if (plot.count > 0)
        document_intervals(part, &plot);
}

/* Returns how many failed. */
static size_t add_errors(const results *all, document *doc)
{
    size_t failed = 0;
    for (const series *one = all->series; one < all->series + all->count; one++) {
        if (one->error)
            document_alert(doc, OUTCOME_BAD, "%s failed: %s", one->name, one->error);
        else if (one->skipped)
            document_sentence(doc, "%s was skipped: %s", one->name, one->skipped);
        failed += one->error != NULL;
    }
    return failed;
}

/* Lists the solutions that could not be timed: those with a finding, and those with no verdict. */
static void add_untimed(const json_t *solutions, text *failed, text *untried, document *doc)
{
    for (size_t i = 0; i < json_array_size(solutions); i++) {
        const json_t *one = json_array_get(solutions, i);
        const char *word = member_string(one, "verdict"), *path = member_string(one, "path");
        if (!word[0])
            continue;
        const bool found = strcmp(word, "incomplete") != 0;
        text_add_item(found ? failed : untried, path);
        document_alert(doc, found ? OUTCOME_BAD : OUTCOME_UNSURE, "%s is not timed: %s", path,
                       member_string(one, "message"));
    }
}

/* ---- The whole ---------------------------------------------------------------------------- */

/* If all is well, the headline names the fastest of the user's solutions, or else of all. */
static void add_conclusion(const summary *s, const json_t *solutions, const text *too_slow,
                           document *doc)
{
    CLEANUP(text_free) text failed = {0}, untried = {0}, names = {0}, rankings = {0};
    add_untimed(solutions, &failed, &untried, doc);
    const size_t count = s->all->count, errors = add_errors(s->all, doc);
    if (errors > 0)
        WORDS_FORMAT(&failed, "%zu of %zu benchmark%s", errors, count, plural(count));
    const struct {
        const char *verdict, *later; /* how it opens the headline, and how it follows another */
        const text *names;
    } troubles[] = {{"Failure", "", &failed},
                    {"Not timed", "; not timed: ", &untried},
                    {"Over the time limit", "; over the time limit: ", too_slow}};
    const char *word = NULL;
    for (size_t i = 0; i < PG_COUNT(troubles); i++) {
        if (troubles[i].names->size == 0)
            continue;
        text_add(&names, word ? troubles[i].later : "");
        text_add_joined(&names, troubles[i].names, NULL);
        word = word ? word : troubles[i].verdict;
    }
    matrix_name_fastest(s->times, &rankings);
    const char *used = word ? NULL : text_next_item(&rankings, NULL);
    if (word)
        document_headline(doc, failed.size > 0 ? OUTCOME_BAD : OUTCOME_UNSURE, word, "%s",
                          text_string(&names));
    else
        document_headline(doc, OUTCOME_NONE, "Timed", "%zu benchmark%s.%s%s", count, plural(count),
                          used ? " " : "", used ? used : "");
    document_paragraph(doc);
    while ((used = text_next_item(&rankings, used)))
        document_sentence(doc, "%s", used);
}

void benchmarks_describe(const results *all, document *doc)
{
    const char *program = member_string(all->context, "program");
    const size_t given = json_array_size(json_object_get(all->document, RESULTS_SOLUTIONS));
    if (given > 1) /* "program" names only those that were timed */
        document_title(doc, "Benchmarks of %zu solutions", given);
    else
        document_title(doc, "Benchmarks%s%s", program[0] ? " of " : "", program);
    text_format(&doc->subtitle, "%.10s", member_string(all->context, "date"));

    const pg_label family = results_main_family(all);
    matrix times, ratios;
    matrix_of_scaling(all, &ratios);
    add_matrix(&ratios, format_speedup, doc);
    matrix_of_times(all, family.chars, &times);
    add_matrix(&times, format_seconds, doc);
    matrix_of_speedups(&times, &ratios);
    add_matrix(&ratios, format_speedup, doc);
    profile_describe(all->document, doc);

    const summary s = {all, family.chars, &times};
    json_auto_t *solutions = solutions_of(&s);
    CLEANUP(text_free) text too_slow = {0};
    for (size_t i = 0; i < json_array_size(solutions); i++)
        add_solution(&s, json_array_get(solutions, i), &too_slow, doc);
    const json_t *notes = json_object_get(all->document, "notes");
    for (size_t i = 0; json_is_string(json_array_get(notes, i)); i++)
        document_sentence(doc, "%s", json_string_value(json_array_get(notes, i)));
    add_conclusion(&s, solutions, &too_slow, doc);
    add_listing(all, doc);
}
