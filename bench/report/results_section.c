/* Benchmark results: charts of ours, and a table of anyone's. */
#include "report/page.h"

#include <stdio.h>

#include "report/chart.h"

static void add_context(const json_t *context, text *out)
{
    static const char *const facts[][2] = {
        {"date", "Date"},         {"cpu", "CPU"},     {"isa", "Instruction set"},
        {"compiler", "Compiler"}, {"flags", "Flags"}, {"commit", "Commit"},
        {"program", "Program"},
    };
    text_add(out, "<dl>\n");
    for (size_t i = 0; i < PG_COUNT(facts); i++) {
        const char *value = member_string(context, facts[i][0]);
        if (!value[0])
            continue;
        add_element(out, "dt", facts[i][1]);
        add_element(out, "dd", value);
    }
    text_add(out, "</dl>\n");
}

static void add_figure(const chart *plot, text *out)
{
    if (plot->values->count == 0)
        return;
    text_add(out, "<figure>\n");
    chart_write(plot, out);
    table grid = matrix_table(plot->values, plot->format);
    table_finish_html(&grid, out);
    text_add(out, "</figure>\n");
}

static bool find_times(const results *all, matrix *times, char title[NAME_SIZE])
{
    char family[NAME_PART_SIZE];
    if (!results_main_family(all, family))
        return false;
    matrix_of_times(all, family, times);
    snprintf(title, NAME_SIZE, "CPU time per case, %s input", family);
    return true;
}

bool write_main_chart(const results *all, text *out)
{
    matrix times;
    char title[NAME_SIZE];
    if (!find_times(all, &times, title))
        return false;
    chart_write(&(chart){title, &times, format_seconds, true}, out);
    return true;
}

/* Returns whether there were any. */
static bool add_figures(const results *all, text *out)
{
    const size_t before = out->size;
    matrix times, ratios;
    char title[NAME_SIZE];
    if (find_times(all, &times, title)) {
        add_figure(&(chart){title, &times, format_seconds, true}, out);
        matrix_of_speedups(&times, &ratios);
        add_figure(&(chart){"Speed-up over " BASELINE_SOLVER, &ratios, format_ratio, true}, out);
    }
    matrix_of_scaling(all, &ratios);
    add_figure(&(chart){"Speed-up over one thread", &ratios, format_ratio, false}, out);
    return out->size > before;
}

static void add_listing(const results *all, text *out)
{
    table grid = TABLE_OF(1 << 0 | 1 << 4, "Benchmark", "Time", "Memory", "Samples", "Fault");
    for (const series *one = all->series; one < all->series + all->count; one++) {
        const double seconds = series_seconds(one, one->clock);
        const bool has_memory = one->memory > 0 && one->memory < 1e18;
        table_add(&grid, one->name);
        table_add(&grid, is_time(seconds) ? format_seconds(seconds).chars : "-");
        table_add(&grid, has_memory ? pg_format_bytes((uint64_t)one->memory).chars : "-");
        table_format(&grid, "%zu", one->count);
        table_add(&grid, one->error ? one->error : one->skipped ? one->skipped : "");
    }
    table_finish_html(&grid, out);
}

pg_status results_section(json_t *document, text *out, pg_error *error)
{
    results all;
    pg_status status = results_read(document, &all, error);
    if (status == PG_OK && all.count == 0)
        status = PG_FAIL(error, PG_BAD_INPUT, "found no benchmarks, expected at least one");
    if (status == PG_OK) {
        add_context(all.context, out);
        const bool charted = add_figures(&all, out);
        text_format(out, "<details%s><summary>%zu benchmark%s</summary>\n", charted ? "" : " open",
                    all.count, plural(all.count));
        add_listing(&all, out);
        text_add(out, "</details>\n");
    }
    results_free(&all);
    return status;
}
