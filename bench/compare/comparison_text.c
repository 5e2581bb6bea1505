/* A comparison for people: a table, remarks and a headline. */
#include "compare/comparison.h"

#include <math.h>
#include <stdio.h>

#include "process/words.h"
#include "profile/profile_rows.h"

#define LEAST_SHOWN 0.05 /* percent: anything less rounds to zero */
#define SHOWN_SUBJECT 50 /* bytes of a commit's subject, in a table */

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

const char *row_status_words(const row *one)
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

pg_label row_interval(const row *one)
{
    pg_label label = {"-"};
    if (isfinite(one->low) && one->quantity != QUANTITY_INSTRUCTIONS)
        snprintf(label.chars, sizeof label.chars, "%.13s to %.13s", format_change(one->low).chars,
                 format_change(one->high).chars);
    return label;
}

void row_describe(const row *one, text *out)
{
    text_add(out, row_status_words(one));
    if (isfinite(one->low))
        text_format(out, ": %s", format_change(one->change).chars);
    if (strcmp(row_interval(one).chars, "-") != 0)
        text_format(out, " (%s)", row_interval(one).chars);
    if (has_memory(one)) {
        text_add(out, "; memory ");
        add_memory(one, out);
    }
    if (one->detail.size > 0)
        text_format(out, "; %s", text_string(&one->detail));
}

static void add_row(table *grid, const row *one, bool with_interval, bool with_memory)
{
    table_add(grid, text_string(&one->name));
    for (int side = OLD; side < SIDES; side++)
        add_value(grid, one->quantity, one->values[side]);
    table_add(grid, format_change(one->change).chars);
    if (with_interval)
        table_add(grid, row_interval(one).chars);
    if (with_memory) {
        text cell = {0};
        if (has_memory(one))
            add_memory(one, &cell);
        else
            text_add(&cell, "-");
        table_add_text(grid, &cell);
        text_free(&cell);
    }
    table_add(grid, row_status_words(one));
}

table comparison_table(const comparison *result)
{
    const bool counted = result->count > 0 && result->rows[0].quantity == QUANTITY_INSTRUCTIONS;
    bool with_memory = false;
    for (size_t i = 0; i < result->count; i++)
        with_memory |= has_memory(&result->rows[i]);
    const char *headings[8] = {"Benchmark", "Old", "New", counted ? "Change" : "Time change"};
    size_t last = 4;
    if (!counted) /* a count of instructions is exact */
        headings[last++] = "Interval";
    if (with_memory)
        headings[last++] = "Memory";
    headings[last] = "Result";
    table grid = table_start(1U | 1U << last, headings);
    for (size_t i = 0; i < result->count; i++)
        add_row(&grid, &result->rows[i], !counted, with_memory);
    return grid;
}

static void add_commit_row(table *grid, const char *commit, const char *words, const row *one)
{
    table_format(grid, "%.*s", SHORT_HASH, commit);
    size_t length = strnlen(words, SHOWN_SUBJECT);
    while (length > 0 && (words[length] & 0xc0) == 0x80) /* within a UTF-8 character */
        length--;
    table_format(grid, "%.*s%s", (int)length, words, words[length] ? "..." : "");
    table_add(grid, format_change(one->change).chars);
    table_add(grid, row_interval(one).chars);
    table_add(grid, row_status_words(one));
}

table comparison_commit_table(const comparison *result)
{
    table grid =
        TABLE_OF(1 << 0 | 1 << 1 | 1 << 4, "Commit", "Subject", "Change", "Interval", "Result");
    for (size_t i = 0; i < result->commit_count; i++) {
        const commit_row *one = &result->commits[i];
        add_commit_row(&grid, text_string(&one->commit), text_string(&one->subject), &one->row);
    }
    text words = {0};
    for (size_t i = 0; i < result->count; i++) {
        text_clear(&words);
        text_format(&words, "The whole range%s%s", result->count > 1 ? ", on " : "",
                    result->count > 1 ? text_string(&result->rows[i].name) : "");
        add_commit_row(&grid, "", words.bytes, &result->rows[i]);
    }
    text_free(&words);
    return grid;
}

/* Names the commits of a range that regressed. Failed commits just before one may be the cause. */
static void name_slower_commits(const comparison *result, text *out)
{
    text names = {0};
    for (size_t i = 0, first = 0; i < result->commit_count; i++) {
        const row *one = &result->commits[i].row;
        if (row_is_regression(one) && first < i)
            text_format(&names, "one of the commits from %.*s to ", SHORT_HASH,
                        text_string(&result->commits[first].commit));
        if (row_is_regression(one))
            WORDS_FORMAT(&names, "%.*s", SHORT_HASH, text_string(&result->commits[i].commit));
        first = row_is_broken(one) ? first : i + 1;
    }
    if (names.size > 0)
        text_add(out, "; it got worse at ");
    else if (result->commit_count > 0 && strcmp(comparison_verdict(result), "regression") == 0)
        text_add(out, "; no single commit was shown to be the cause");
    text_add_joined(out, &names, NULL);
    text_free(&names);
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
    const char *separator = result->commits ? " over the whole range: " : ": ";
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
    name_slower_commits(result, out);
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
    for (size_t i = 0; result->commits && i < result->commit_count; i++) {
        const commit_row *one = &result->commits[i];
        if (one->row.detail.size > 0)
            WORDS_FORMAT(out, "%.*s: %s", SHORT_HASH, text_string(&one->commit),
                         one->row.detail.bytes);
    }
    for (const row *one = result->rows; one < result->rows + result->count; one++)
        if (one->detail.size > 0)
            WORDS_FORMAT(out, "%s: %s",
                         result->commits ? "The whole range" : text_string(&one->name),
                         one->detail.bytes);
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

static table main_table(const comparison *result)
{
    return result->commits ? comparison_commit_table(result) : comparison_table(result);
}

void comparison_write_plain(const comparison *result, text *out)
{
    static const colour colours[] = {
        [EXIT_PASS] = COLOUR_GOOD, [EXIT_FINDING] = COLOUR_BAD, [EXIT_NO_VERDICT] = COLOUR_UNSURE};
    table grid = main_table(result);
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
    table grid = main_table(result);
    table_finish_markdown(&grid, out);
    add_lines(result, "- ", text_add_markdown, out);
    profile_write(result->profile, PROFILE_MARKDOWN, out);
}
