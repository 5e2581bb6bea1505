#include "results/matrix.h"

#include <stdio.h>
#include <string.h>

#include "subject/subject.h"

bool is_our_solver(const char *name)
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

void matrix_of_times(const results *all, const char *family, matrix *out)
{
    collect(all, TASK_SOLVE, family, out);
    snprintf(out->title, sizeof out->title, "CPU time per case, %s input", family);
}

pg_label results_main_family(const results *all)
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

void matrix_of_speedups(const matrix *times, matrix *out)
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

void matrix_of_scaling(const results *all, matrix *out)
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

void matrix_name_fastest(const matrix *times, text *sentences)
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

table matrix_table(const matrix *values, value_format *format)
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
line_chart matrix_chart(const matrix *values, value_format *format,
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
