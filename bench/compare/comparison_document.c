/* A comparison for people: its document, and JUnit's test cases in the same words. */
#include "compare/comparison.h"

#include <math.h>
#include <stdio.h>

#include "document/charts.h"
#include "process/words.h"
#include "text/junit.h"

#define LEAST_SHOWN 0.05 /* percent: anything less rounds to zero */
#define MOST_UNFOLDED 20 /* of a longer table, the rows that are the same start folded */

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
    [ROW_NO_BASE] = {"no-base", "with nothing to compare with"},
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

static bool is_exact_count(const row *one)
{
    return one->quantity == QUANTITY_INSTRUCTIONS && !(one->low < one->high);
}

/* "+5.1% to +7.8%", or "-" if the row has none. */
static pg_label row_interval(const row *one)
{
    pg_label label = {"-"};
    if (isfinite(one->low) && !is_exact_count(one))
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

/* ---- Benchmarks --------------------------------------------------------------------------- */

static outcome_kind row_outcome(const row *one)
{
    if (one->status >= ROW_MORE_MEMORY)
        return OUTCOME_BAD;
    if (one->status >= ROW_NOISY || one->status == ROW_ALLOWED)
        return OUTCOME_UNSURE;
    return one->status == ROW_FASTER ? OUTCOME_GOOD : OUTCOME_NONE;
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
        if (has_memory(one))
            add_memory(one, &grid->cells);
        table_add(grid, has_memory(one) ? "" : "-");
    }
    table_add(grid, row_status_words(one));
    table_mark(grid, row_outcome(one));
}

static void add_table(const row *rows, size_t count, document *doc)
{
    const bool counted = rows[0].quantity == QUANTITY_INSTRUCTIONS;
    bool with_interval = false, with_memory = false;
    for (size_t i = 0; i < count; i++) {
        with_interval |= !is_exact_count(&rows[i]);
        with_memory |= has_memory(&rows[i]);
    }
    const char *headings[8] = {"Benchmark", "Old", "New", counted ? "Change" : "Time change"};
    size_t last = 4;
    if (with_interval)
        headings[last++] = "Interval";
    if (with_memory)
        headings[last++] = "Memory";
    headings[last] = "Result";
    table grid = table_start(1U | 1U << last, headings);
    for (size_t i = 0; i < count; i++)
        add_row(&grid, &rows[i], with_interval, with_memory);
    document_table(doc, &grid);
}

/* Past 100%, an interval is cut off rather than shrink all the others. */
static void add_intervals(const row *rows, size_t count, double threshold, document *doc)
{
    CLEANUP(free_pointer) interval_row *drawn = allocate(count, sizeof *drawn);
    interval_chart plot = {
        "Left of the line is faster, and right is slower. The band is the threshold.",
        2 * threshold, threshold, .rows = drawn};
    for (const row *one = rows; one < rows + count; one++) {
        if (!isfinite(one->change))
            continue;
        drawn[plot.count++] = (interval_row){
            text_string(&one->name),   row_outcome(one), one->low, one->change, one->high,
            format_change(one->change)};
        plot.reach = fmax(plot.reach, fmax(fabs(one->change), fmax(-one->low, one->high)));
    }
    plot.reach = fmin(1.1 * plot.reach, 100);
    if (plot.count > 0)
        document_intervals(doc, &plot);
}

/* Why a side failed is a finding. Any other detail is a remark. */
static void add_detail(const char *name, const row *one, document *doc)
{
    if (one->detail.size > 0)
        document_alert(doc, row_is_broken(one) ? OUTCOME_BAD : OUTCOME_NONE, "%s: %s", name,
                       one->detail.bytes);
    document_command(doc, "Replay", text_string(&one->replay));
}

/* A row for a further kind of input. The rows of builds have such a threshold for their noise. */
static bool is_secondary(const comparison *result, const row *one)
{
    return one->least_threshold > 0 && one->least_threshold != SEARCH_THRESHOLD &&
           strcmp(result->method, "builds") != 0;
}

static bool starts_folded(const comparison *result, const row *one)
{
    return one->status == ROW_SAME && one->file.size == 0 &&
           (result->count > MOST_UNFOLDED || (result->count > 1 && is_secondary(result, one)));
}

static void sum_up_folded(const comparison *result, document *doc)
{
    size_t count = 0;
    double least = INFINITY, most = -INFINITY;
    for (const row *one = result->rows; one < result->rows + result->count; one++) {
        if (!starts_folded(result, one) || !is_secondary(result, one))
            continue;
        count++;
        least = fmin(least, one->change);
        most = fmax(most, one->change);
    }
    if (count == 1)
        document_sentence(doc, "1 other row is the same: %s.", format_change(most).chars);
    else if (count > 1)
        document_sentence(doc, "%zu other rows are the same: %s to %s.", count,
                          format_change(least).chars, format_change(most).chars);
}

/* Adds either the rows that start folded, or the others. */
static void add_benchmarks(const comparison *result, bool folded, document *doc)
{
    CLEANUP(free_pointer) row *rows = allocate(result->count, sizeof *rows);
    size_t count = 0;
    for (const row *one = result->rows; one < result->rows + result->count; one++)
        if (folded == starts_folded(result, one))
            rows[count++] = *one;
    if (count == 0)
        return;
    document *part = folded ? document_fold(doc, "The benchmarks that are the same") : doc;
    add_intervals(rows, count, result->threshold, part);
    add_table(rows, count, part);
}

/* ---- The commits of a range --------------------------------------------------------------- */

static pg_label short_hash(const char *commit)
{
    pg_label label;
    snprintf(label.chars, sizeof label.chars, "%.*s", SHORT_HASH, commit);
    return label;
}

/* The changes add up only if they are all of one benchmark. */
static bool has_trend(const comparison *result)
{
    const char *name = NULL;
    for (size_t i = 0; i < result->commit_count; i++) {
        const row *one = &result->commits[i].row;
        if (!isfinite(one->change))
            continue;
        if (one->quantity != QUANTITY_SECONDS || (name && strcmp(name, one->name.bytes) != 0))
            return false;
        name = one->name.bytes;
    }
    return name != NULL;
}

/* Each point is the one before times its commit's change. The first is the start of the range. */
static void add_trend(const comparison *result, document *doc)
{
    const size_t size = result->commit_count + 1;
    CLEANUP(free_pointer) chart_point *points = allocate(size, sizeof *points);
    CLEANUP(free_pointer) pg_label *labels = allocate(size, sizeof *labels);
    labels[0] = short_hash(result->sides[OLD]);
    double seconds = NAN;
    size_t working = 0; /* the point that the next commit was compared with */
    for (size_t x = 1; x < size; x++) {
        const row *one = &result->commits[x - 1].row;
        labels[x] = short_hash(text_string(&result->commits[x - 1].commit));
        if (!is_drawable(seconds))
            seconds = points[working].value = one->values[OLD];
        points[x] =
            (chart_point){seconds * (1 + one->change / 100), seconds * (1 + one->low / 100),
                          seconds * (1 + one->high / 100),
                          .outcome = row_outcome(one) == OUTCOME_BAD ? OUTCOME_BAD : OUTCOME_NONE};
        seconds = is_drawable(points[x].value) ? points[x].value : seconds;
        working = row_is_broken(one) ? working : x;
    }
    document_lines(doc, &(line_chart){"The time of a run, from adding up the commits' changes. A "
                                      "ring marks a regression, and a cross a broken commit.",
                                      "commit", labels, size, format_seconds, false,
                                      &(chart_line){.points = points}, 1});
}

static void add_commits(const comparison *result, document *doc)
{
    if (has_trend(result))
        add_trend(result, doc);
    table grid =
        TABLE_OF(1 << 0 | 1 << 3 | 1 << 4, "Commit", "Change", "Interval", "Result", "Subject");
    grid.wrap = true;
    for (size_t i = 0; i < result->commit_count; i++) {
        const commit_row *one = &result->commits[i];
        WORDS_ADD(&grid.cells, short_hash(text_string(&one->commit)).chars,
                  format_change(one->row.change).chars, row_interval(&one->row).chars,
                  row_status_words(&one->row));
        table_mark(&grid, row_outcome(&one->row));
        table_add(&grid, text_string(&one->subject));
    }
    document_table(doc, &grid);
    for (size_t i = 0; i < result->commit_count; i++)
        add_detail(short_hash(text_string(&result->commits[i].commit)).chars,
                   &result->commits[i].row, doc);
    document_paragraph(doc);
    document_sentence(doc, "The whole range, from its start to its end:");
}

/*
 * Names the commits that regressed, and counts the broken ones. Those just before a regression may
 * be its cause. Returns whether there are any of either.
 */
static bool name_bad_commits(const comparison *result, text *out)
{
    CLEANUP(text_free) text names = {0};
    size_t broken = 0;
    for (size_t i = 0, first = 0; i < result->commit_count; i++) {
        const row *one = &result->commits[i].row;
        if (row_is_regression(one) && first < i)
            text_format(&names, "one of the commits from %.*s to ", SHORT_HASH,
                        text_string(&result->commits[first].commit));
        if (row_is_regression(one))
            text_add_item(&names, short_hash(text_string(&result->commits[i].commit)).chars);
        first = row_is_broken(one) ? first : i + 1;
        broken += row_is_broken(one);
    }
    if (names.size > 0)
        text_add(out, "; it got worse at ");
    else if (result->commit_count > 0 && strcmp(comparison_verdict(result), "regression") == 0)
        text_add(out, "; no single commit was shown to be the cause");
    text_add_joined(out, &names, NULL);
    if (broken > 0)
        text_format(out, "; %zu commit%s broken", broken, broken == 1 ? " is" : "s are");
    return names.size + broken > 0;
}

/* ---- The whole ---------------------------------------------------------------------------- */

static void add_headline(const comparison *result, document *doc)
{
    size_t counts[ROW_STATUS_COUNT] = {0};
    for (size_t i = 0; i < result->count; i++)
        counts[result->rows[i].status]++;
    CLEANUP(text_free) text word = {0}, rest = {0};
    outcome_kind outcome = outcome_of_exit_code((int)comparison_exit_code(result));
    text_add(&word, result->unbuilt              ? "Build error"
                    : counts[ROW_ANSWERS_DIFFER] ? "Different answers"
                    : counts[ROW_FAILED]         ? "Failure"
                    : outcome == OUTCOME_BAD     ? "Regression"
                    : outcome == OUTCOME_GOOD    ? "No regression"
                                                 : "No verdict");
    text_add(&word, result->commits ? " over the whole range" : "");
    for (size_t status = ROW_STATUS_COUNT; status-- > 0;)
        if (counts[status] > 0)
            text_format(&rest, "%s%zu %s", rest.size > 0 ? ", " : "", counts[status],
                        statuses[status].words);
    text_format(&rest, " (threshold %g%%", result->threshold);
    double secondary = 0;
    for (const row *one = result->rows; one < result->rows + result->count; one++)
        secondary = fmax(secondary, is_secondary(result, one) ? one->least_threshold : 0);
    if (secondary > result->threshold)
        text_format(&rest, ", for other kinds of input %g%%", secondary);
    if (result->memory_threshold > 0)
        text_format(&rest, ", for memory %g%%", result->memory_threshold);
    text_add(&rest, ")");
    if (name_bad_commits(result, &rest) && outcome == OUTCOME_GOOD)
        outcome = OUTCOME_UNSURE;
    document_headline(doc, outcome, word.bytes, "%s", rest.bytes);
}

static void add_remarks(const comparison *result, document *doc)
{
    document_fact(doc, "Old", result->sides[OLD]);
    document_fact(doc, "New", result->sides[NEW]);
    size_t without_memory = 0;
    for (const row *one = result->rows; one < result->rows + result->count; one++) {
        add_detail(text_string(&one->name), one, doc);
        without_memory += isfinite(one->change) && !has_memory(one);
    }
    if (result->memory_threshold > 0 && without_memory > 0)
        document_sentence(doc,
                          "Memory is not compared for %zu benchmark%s, where a side reports none.",
                          without_memory, plural(without_memory));
    document_sentences(doc, &result->notes);
}

void comparison_describe(const comparison *result, document *doc)
{
    document_title(doc, "%s %s", result->commits ? "Commits up to" : "Comparison of",
                   result->sides[NEW]);
    text_add(&doc->subtitle, result->date ? result->date : "");
    add_headline(result, doc);
    if (result->commits && result->commit_count > 0)
        add_commits(result, doc);
    add_benchmarks(result, false, doc);
    sum_up_folded(result, doc);
    add_remarks(result, doc);
    add_benchmarks(result, true, doc);
    profile_describe(result->profile, doc);
}

/* CI servers take an "error" for a failed test, so what --ci excuses is none. */
static junit_outcome junit_outcome_of(const comparison *result, const row *one)
{
    if (one->status >= ROW_MORE_MEMORY)
        return JUNIT_FAILURE;
    if (one->status >= ROW_NOISY && !status_is_excused(result, one->status))
        return JUNIT_ERROR;
    return one->status >= ROW_ADDED ? JUNIT_SKIPPED : JUNIT_PASSED;
}

/* A test case for each benchmark, whose output is the document of that benchmark alone. */
void comparison_write_junit(const comparison *result, text *out)
{
    junit_suite suite = {0};
    for (row *one = result->rows; one < result->rows + result->count; one++) {
        comparison alone = *result;
        alone.rows = one;
        alone.count = 1;
        alone.profile = row_is_regression(one) ? result->profile : NULL;
        CLEANUP(document_free) document doc = {0};
        comparison_describe(&alone, &doc);
        if (!result->commits) /* the verdict is not one benchmark's to give */
            text_clear(&doc.verdict);

        CLEANUP(text_free) text name = {0}, summary = {0}, message = {0}, words = {0};
        text_format(&name, "compare %s %s", result->sides[NEW], text_string(&one->name));
        document_write_terminal(&doc, DETAIL_VERBOSE, false, &words);
        row_describe(one, &summary);
        text_format(&message, "%s\n\n%s", summary.bytes, words.bytes);
        junit_add(&suite, &(junit_case){name.bytes, junit_outcome_of(result, one),
                                        row_status_name(one->status), message.bytes, words.bytes,
                                        .summary = summary.bytes});
    }
    junit_finish(&suite, "permgame compare", out);
}
