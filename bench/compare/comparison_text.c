/* A comparison for people: a table, remarks and a headline. */
#include "compare/comparison.h"

#include <math.h>
#include <stdio.h>

#include "profile/profile_rows.h"

#define LEAST_SHOWN 0.05 /* percent: anything less rounds to zero */

static const struct {
    const char *name;  /* in JSON */
    const char *words; /* after a count, or in a row */
} statuses[ROW_STATUS_COUNT] = {
    [ROW_MEASURED] = {"measured", "measured"},
    [ROW_SAME] = {"same", "same"},
    [ROW_FASTER] = {"faster", "faster"},
    [ROW_ALLOWED] = {"allowed", "worse as declared"},
    [ROW_ADDED] = {"added", "added"},
    [ROW_REMOVED] = {"removed", "removed"},
    [ROW_SKIPPED] = {"skipped", "skipped on both sides"},
    [ROW_NOISY] = {"noisy", "too noisy to tell"},
    [ROW_UNCONFIRMED] = {"unconfirmed", "worse in one run of two"},
    [ROW_BUSY] = {"busy", "not timed on a busy machine"},
    [ROW_TOO_FEW] = {"too-few-samples", "with too few samples"},
    [ROW_NOT_COMPARABLE] = {"not-comparable", "not comparable"},
    [ROW_INVALID] = {"invalid", "not measured"},
    [ROW_MORE_MEMORY] = {"more-memory", "with more memory"},
    [ROW_SLOWER] = {"slower", "slower"},
    [ROW_FAILED] = {"failed", "failed"},
    [ROW_ANSWERS_DIFFER] = {"answers-differ", "with different answers"},
};

const char *row_status_name(row_status status)
{
    return statuses[status].name;
}

pg_label format_change(double percent)
{
    pg_label label = {"-"};
    if (isfinite(percent))
        snprintf(label.chars, sizeof label.chars, fabs(percent) < 1e9 ? "%+.1f%%" : "%+.2g%%",
                 fabs(percent) < LEAST_SHOWN ? 0 : percent);
    return label;
}

static void add_value(table *grid, quantity kind, double value)
{
    static const char *const units[] = {[QUANTITY_INSTRUCTIONS] = "instr",
                                        [QUANTITY_ITEM_RATE] = "items/s",
                                        [QUANTITY_BYTE_RATE] = "B/s"};
    static const char *const prefixes[] = {"", "k", "M", "G", "T"};
    size_t prefix = 0;
    if (!isfinite(value)) {
        table_add(grid, "-");
    } else if (kind == QUANTITY_SECONDS) {
        table_add(grid, format_seconds(value).chars);
    } else {
        for (; value >= 999.95 && prefix + 1 < PG_COUNT(prefixes); prefix++)
            value /= 1000;
        table_format(grid, "%.4g%s %s", value, prefixes[prefix], units[kind]);
    }
}

static const char *status_words(const row *one)
{
    const char *words = statuses[one->status].words;
    return strncmp(words, "with ", 5) == 0 ? words + 5 : words;
}

static bool has_memory(const row *one)
{
    for (int side = OLD; side < SIDES; side++)
        if (!(one->memory[side] >= 1 && one->memory[side] < 1e18))
            return false;
    return true;
}

/* The new side's, and its change if there is any: "8.0 KiB (+100.0%)". */
static void add_memory(const row *one, text *out)
{
    text_add(out, pg_format_bytes((uint64_t)one->memory[NEW]).chars);
    const double percent = 100 * (one->memory[NEW] / one->memory[OLD] - 1);
    if (fabs(percent) >= LEAST_SHOWN)
        text_format(out, " (%s)", format_change(percent).chars);
}

void row_describe(const row *one, text *out)
{
    text_add(out, status_words(one));
    if (isfinite(one->low))
        text_format(out, ": %s (%s to %s)", format_change(one->change).chars,
                    format_change(one->low).chars, format_change(one->high).chars);
    if (has_memory(one)) {
        text_add(out, "; memory ");
        add_memory(one, out);
    }
    if (one->detail.size > 0)
        text_format(out, "; %s", text_string(&one->detail));
}

static void add_row(table *grid, const row *one, bool with_memory)
{
    table_add(grid, text_string(&one->name));
    for (int side = OLD; side < SIDES; side++)
        add_value(grid, one->quantity, one->values[side]);
    table_add(grid, format_change(one->change).chars);
    if (isfinite(one->low))
        table_format(grid, "%s to %s", format_change(one->low).chars,
                     format_change(one->high).chars);
    else
        table_add(grid, "-");
    if (with_memory) {
        text cell = {0};
        if (has_memory(one))
            add_memory(one, &cell);
        else
            text_add(&cell, "-");
        table_add_text(grid, &cell);
        text_free(&cell);
    }
    table_add(grid, status_words(one));
}

table comparison_table(const comparison *result)
{
    const bool counted = result->count > 0 && result->rows[0].quantity == QUANTITY_INSTRUCTIONS;
    const char *change = counted ? "Change" : "Time change";
    bool with_memory = false;
    for (size_t i = 0; i < result->count; i++)
        with_memory |= has_memory(&result->rows[i]);
    table grid = with_memory ? TABLE_OF(1 << 0 | 1 << 6, "Benchmark", "Old", "New", change,
                                        "Interval", "Memory", "Result")
                             : TABLE_OF(1 << 0 | 1 << 5, "Benchmark", "Old", "New", change,
                                        "Interval", "Result");
    for (size_t i = 0; i < result->count; i++)
        add_row(&grid, &result->rows[i], with_memory);
    return grid;
}

void comparison_headline(const comparison *result, text *out)
{
    size_t counts[ROW_STATUS_COUNT] = {0};
    for (size_t i = 0; i < result->count; i++)
        counts[result->rows[i].status]++;
    const exit_code code = comparison_exit_code(result);
    text_add(out, counts[ROW_ANSWERS_DIFFER] ? "Different answers"
                  : counts[ROW_FAILED]       ? "Failure"
                  : code == EXIT_FINDING     ? "Regression"
                  : code == EXIT_PASS        ? "No regression"
                                             : "No verdict");
    const char *separator = ": ";
    for (size_t status = ROW_STATUS_COUNT; status-- > 0;) {
        if (counts[status] == 0)
            continue;
        text_format(out, "%s%zu %s", separator, counts[status], statuses[status].words);
        separator = ", ";
    }
    text_format(out, " (threshold %g%%", result->threshold);
    if (result->memory_threshold > 0)
        text_format(out, ", for memory %g%%", result->memory_threshold);
    text_add(out, ")");
}

static void remark_on_missing_memory(const comparison *result, text *out)
{
    size_t missing = 0;
    for (const row *one = result->rows; one < result->rows + result->count; one++)
        missing += isfinite(one->change) && !has_memory(one);
    if (result->memory_threshold == 0 || missing == 0)
        return;
    text_format(out, "Memory is not compared for %zu benchmark%s, where a side reports none.",
                missing, plural(missing));
    text_add_item(out, "");
}

void comparison_remarks(const comparison *result, text *out)
{
    for (int side = OLD; side < SIDES; side++) {
        text_add(out, side == OLD ? "Old: " : "New: ");
        text_add_item(out, result->sides[side]);
    }
    for (const row *one = result->rows; one < result->rows + result->count; one++) {
        if (one->detail.size == 0)
            continue;
        text_format(out, "%s: ", text_string(&one->name));
        text_add_item(out, text_string(&one->detail));
    }
    remark_on_missing_memory(result, out);
    text_add_bytes(out, result->notes.bytes, result->notes.size);
}

typedef void escape(text *out, const char *string);

static void add_lines(const comparison *result, const char *bullet, escape *add, text *out)
{
    text lines = {0};
    comparison_remarks(result, &lines);
    text_add(out, "\n");
    for (const char *line = NULL; (line = text_next_item(&lines, line));) {
        text_add(out, bullet);
        add(out, line);
        text_add(out, "\n");
    }
    text_free(&lines);
}

void comparison_write_plain(const comparison *result, text *out)
{
    static const colour colours[] = {
        [EXIT_PASS] = COLOUR_GOOD, [EXIT_FINDING] = COLOUR_BAD, [EXIT_NO_VERDICT] = COLOUR_UNSURE};
    table grid = comparison_table(result);
    table_finish_plain(&grid, out);
    add_lines(result, "", text_add_plain, out);
    profile_write(result->profile, PROFILE_PLAIN, out);
    text_format(out, "\n%s", colour_code(colours[comparison_exit_code(result)]));
    comparison_headline(result, out);
    text_format(out, "%s\n", colour_code(COLOUR_PLAIN));
}

void comparison_write_markdown(const comparison *result, text *out)
{
    text_add(out, "**");
    comparison_headline(result, out);
    text_add(out, "**\n\n");
    table grid = comparison_table(result);
    table_finish_markdown(&grid, out);
    add_lines(result, "- ", text_add_markdown, out);
    profile_write(result->profile, PROFILE_MARKDOWN, out);
}
