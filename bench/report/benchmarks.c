#include "report/benchmarks.h"

#include <math.h>
#include <stdio.h>

#include "process/words.h"
#include "profile/costs.h"
#include "report/conclusions.h"
#include "report/measurements.h"

#define SPREAD_REACH 20    /* percent, at either end of a track */
#define MOST_TABLE_ROWS 20 /* that leave room for the conclusions on one screen */

/* ---- Our own benchmarks, by solver and by size or thread count ---------------------------- */

#define MATRIX_MAX_LINES OVERVIEW_MAX_NAMES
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

/* Seconds a case, by solver and n. */
static void matrix_of_times(const overview *timed, const char *family, matrix *out)
{
    *out = (matrix){.task = TASK_SOLVE};
    snprintf(out->title, sizeof out->title, "CPU time per case, %s input", family);
    for (size_t i = 0; i < timed->solvers.count; i++)
        for (unsigned n = 1; n <= PG_MAX_N; n++)
            put(out, timed->solvers.names[i], n,
                measurement_of(timed->all, timed->solvers.names[i], family, n).seconds);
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
    matrix times = {0};
    for (const series *one = all->series; one < all->series + all->count; one++) {
        name_parts parts;
        if (name_parse(one->name, &parts) && parts.task == TASK_POOL)
            put(&times, parts.solver, parts.threads, series_seconds(one, one->clock));
    }
    *out = (matrix){"Speed-up over one thread", TASK_POOL};
    for (const matrix_line *line = times.lines; line < times.lines + times.count; line++)
        for (unsigned x = 1; x <= MATRIX_MAX_X; x++)
            if (line->points[x].value > 0)
                put(out, line->name, x, line->points[1].value / line->points[x].value);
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

/* A row for each x and a column for each line. */
static table speedups_table(const matrix *values)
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
            table_add(&grid, value > 0 ? format_speedup(value).chars : "-");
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

typedef document *part_maker(document *doc, const char *format, ...);

static void add_speedups(const matrix *values, part_maker *add_part, document *doc)
{
    if (values->count == 0)
        return;
    document *part = add_part(doc, "%s", values->title);
    chart_line lines[MATRIX_MAX_LINES];
    const line_chart plot = matrix_chart(values, format_ratio, lines);
    document_lines(part, &plot);
    table grid = speedups_table(values);
    document_table(part, &grid);
}

/* A solution goes by its path, as in the sentences, and not by its name in the benchmarks. */
static const char *column_heading(const overview *timed, const char *name)
{
    for (size_t i = 0; i < json_array_size(timed->solutions); i++) {
        const json_t *solution = json_array_get(timed->solutions, i);
        if (member_is(solution, "name", name))
            return member_string(solution, "path");
    }
    return name;
}

/* A column for each solver, after one with that heading. */
static table start_times(const overview *timed, const char *heading)
{
    table grid = {.columns = timed->solvers.count + 1};
    table_add(&grid, heading);
    for (size_t i = 0; i < timed->solvers.count; i++)
        table_add(&grid, column_heading(timed, timed->solvers.names[i]));
    return grid;
}

static void add_row_of_times(const overview *timed, const char *family, unsigned n, table *grid)
{
    for (size_t i = 0; i < timed->solvers.count; i++) {
        const measurement one = measurement_of(timed->all, timed->solvers.names[i], family, n);
        table_add(grid, measurement_format(&one).chars);
    }
}

static void add_times_by_size(const overview *timed, size_t family, part_maker *add_part,
                              document *doc)
{
    matrix times;
    matrix_of_times(timed, timed->families.names[family], &times);
    document *part = add_part(doc, "%s", times.title);
    chart_line lines[MATRIX_MAX_LINES];
    const line_chart plot = matrix_chart(&times, format_seconds, lines);
    if (times.count > 0)
        document_lines(part, &plot);
    table grid = start_times(timed, "n");
    for (unsigned n = 1; n <= PG_MAX_N; n++) {
        if (!(timed->sizes[family] >> n & 1))
            continue;
        table_format(&grid, "%u", n);
        add_row_of_times(timed, timed->families.names[family], n, &grid);
    }
    document_table(part, &grid);
}

static void add_times_by_family(const overview *timed, document *doc)
{
    const unsigned n = overview_common_size(timed, timed->solvers.names[0]);
    table grid = start_times(timed, "family");
    grid.left = 1;
    for (size_t i = 0; i < timed->families.count; i++) {
        table_add(&grid, timed->families.names[i]);
        add_row_of_times(timed, timed->families.names[i], n, &grid);
    }
    document_table(document_section(doc, "CPU time per case, n = %u", n), &grid);
}

/* Beside a user's solutions, what does not fit on one screen is folded. */
static void add_times(const overview *timed, document *doc)
{
    const size_t families = timed->families.count, main = timed->main_family;
    const bool has_users = json_array_size(timed->solutions) > 0;
    const bool fits =
        families == 1 ||
        families + (size_t)__builtin_popcountll(timed->sizes[main]) <= MOST_TABLE_ROWS;
    add_times_by_size(timed, main, fits || !has_users ? document_section : document_fold, doc);
    matrix times, ratios;
    matrix_of_times(timed, timed->families.names[main], &times);
    matrix_of_speedups(&times, &ratios);
    add_speedups(&ratios, has_users ? document_fold : document_section, doc);
    if (families > 1)
        add_times_by_family(timed, doc);
    for (size_t i = 0; i < families; i++)
        if (i != main && __builtin_popcountll(timed->sizes[i]) > 1)
            add_times_by_size(timed, i, document_fold, doc);
}

bool benchmarks_write_svg(const results *all, text *out)
{
    CLEANUP(overview_free) overview timed = {0};
    overview_read(all, &timed);
    matrix times;
    matrix_of_times(&timed, timed.families.names[timed.main_family], &times);
    chart_line lines[MATRIX_MAX_LINES];
    const line_chart plot = matrix_chart(&times, format_seconds, lines);
    return line_chart_write_svg(&plot, out);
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

/* Our own results have their tables, so there it starts folded. */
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

/* ---- The whole ---------------------------------------------------------------------------- */

void benchmarks_describe(const results *all, document *doc)
{
    const char *program = member_string(all->context, "program");
    const size_t given = json_array_size(json_object_get(all->document, RESULTS_SOLUTIONS));
    if (given > 1) /* "program" names only those that were timed */
        document_title(doc, "Benchmarks of %zu solutions", given);
    else
        document_title(doc, "Benchmarks%s%s", program[0] ? " of " : "", program);
    text_format(&doc->subtitle, "%.10s", member_string(all->context, "date"));

    CLEANUP(overview_free) overview timed = {0};
    overview_read(all, &timed);
    matrix scaling;
    matrix_of_scaling(all, &scaling);
    add_speedups(&scaling, document_section, doc);
    if (timed.families.count > 0)
        add_times(&timed, doc);
    profile_describe(all->document, doc);
    conclusions_add(&timed, doc);
    add_listing(all, doc);
}
