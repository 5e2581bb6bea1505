#include "report/history.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "compare/comparison.h"
#include "report/html.h"
#include "report/trend.h"

/* The indices of dated_run.order. */
enum {
    COMMIT_DATE,
    COMMIT_COUNT,
    RUN_DATE,
    GIVEN_AT
};

pg_status history_add(history *past, json_t *document, pg_error *error)
{
    const char *commit = member_string(json_object_get(document, "context"), "commit");
    if (!commit[0] || json_object_get(document, "command"))
        return PG_OK;
    dated_run *runs = reallocate(past->runs, past->count + 1, sizeof *runs);
    past->runs = runs;
    runs[past->count] =
        (dated_run){.commit = commit, .order[GIVEN_AT] = (int64_t)past->count, .change = NAN};
    past->several_commits |= strcmp(commit, runs[0].commit) != 0;
    return results_read(document, &runs[past->count++].results, error);
}

/* Reads a time such as 2026-01-31T12:00:00+01:00, or else a count. 0 if it is neither. */
static int64_t read_order(const char *value)
{
    struct tm parts = {0};
    char *end;
    const long long count = strtoll(value, &end, 10);
    if (!strptime(value, "%Y-%m-%dT%H:%M:%S%z", &parts))
        return *end ? 0 : count;
    const long offset = parts.tm_gmtoff; /* timegm() clears it */
    return (int64_t)timegm(&parts) - offset;
}

/* The runs are ordered by that member of their contexts only if all have it. */
static bool order_by(history *past, size_t index, const char *key)
{
    for (size_t i = 0; i < past->count; i++)
        if (read_order(member_string(past->runs[i].results.context, key)) == 0)
            return false;
    for (size_t i = 0; i < past->count; i++)
        past->runs[i].order[index] = read_order(member_string(past->runs[i].results.context, key));
    return true;
}

static int earlier_first(const void *left, const void *right)
{
    const dated_run *a = left, *b = right;
    size_t i = 0;
    while (i < GIVEN_AT && a->order[i] == b->order[i])
        i++;
    return (a->order[i] > b->order[i]) - (a->order[i] < b->order[i]);
}

/* Returns the order, in words. A rebase gives many commits one date, so the others break ties. */
static const char *sort_runs(history *past)
{
    const bool by_commit = order_by(past, COMMIT_DATE, "commit_date");
    const bool by_history = order_by(past, COMMIT_COUNT, "commit_count");
    const bool by_run = order_by(past, RUN_DATE, "date");
    qsort(past->runs, past->count, sizeof *past->runs, earlier_first);
    return by_commit    ? "by the date of the commit"
           : by_history ? "by the place of the commit in the history"
           : by_run     ? "by the date of the run"
                        : "in the order given";
}

static void add_value(text *out, const json_t *context, const char *key)
{
    const char *string = member_string(context, key);
    if (json_is_integer(json_object_get(context, key)))
        text_add(out, count_label(context, key).chars);
    else
        text_add(out, string[0] ? string : "unknown");
}

static void describe_changes(const json_t *before, const json_t *after, text *out)
{
    static const char *const facts[][2] = {
        {"host_name", "machine"},   {"cpu", "CPU"},           {"num_cpus", "cores"},
        {"isa", "instruction set"}, {"compiler", "compiler"}, {"flags", "flags"},
        {"program", "program"},
    };
    for (size_t i = 0; i < PG_COUNT(facts); i++) {
        const json_t *old_value = json_object_get(before, facts[i][0]);
        const json_t *new_value = json_object_get(after, facts[i][0]);
        if (old_value == new_value || json_equal(old_value, new_value))
            continue;
        text_format(out, "%s%s changed from ", out->size > 0 ? "; " : "", facts[i][1]);
        add_value(out, before, facts[i][0]);
        text_add(out, " to ");
        add_value(out, after, facts[i][0]);
    }
}

static void add_changes(history *past, text *out)
{
    text_add(out, "<dl class=\"unsure\">\n");
    for (dated_run *one = past->runs + 1; one < past->runs + past->count; one++) {
        describe_changes(one[-1].results.context, one->results.context, &one->changes);
        if (results_were_timed_differently(&one[-1].results, &one->results))
            text_format(&one->changes, "%spermgame 0.3.0 changed how solvers are timed",
                        one->changes.size > 0 ? "; " : "");
        add_fact(out, one->commit, text_string(&one->changes));
    }
    text_add(out, "</dl>\n");
}

static bool is_in_later_run(const history *past, size_t run, const char *benchmark)
{
    while (++run < past->count)
        if (results_find(&past->runs[run].results, benchmark))
            return true;
    return false;
}

/* Our label starts with a hash of the cases. */
static bool inputs_differ(const series *a, const series *b)
{
    return a && b && strncmp(a->label, LABEL_INPUT, strlen(LABEL_INPUT)) == 0 &&
           strncmp(a->label, b->label, strcspn(a->label, " ")) != 0;
}

/* Returns how many of the runs have a time for the benchmark. */
static size_t find_points(const history *past, const char *benchmark, trend_point *points)
{
    size_t timed = 0;
    const series *before = NULL;
    for (size_t i = 0; i < past->count; i++) {
        const series *one = results_find(&past->runs[i].results, benchmark);
        points[i].barrier = past->runs[i].changes.size > 0 ? past->runs[i].changes.bytes
                            : inputs_differ(before, one)   ? "the cases changed"
                                                           : NULL;
        timed += points[i].timed = spread_of(one, &points[i].time);
        before = one ? one : before;
    }
    return timed;
}

static void add_trend(history *past, const char *benchmark, const trend_point *points, text *out)
{
    text_add(out, "<figure><figcaption><b>");
    text_add_html(out, benchmark);
    text_add(out, "</b></figcaption>\n");
    trend_write(benchmark, points, past->count, out);
    table grid = TABLE_OF(1 << 1, "No.", "Commit", "Time", "Change");
    for (size_t i = 0; i < past->count; i++) {
        dated_run *run = &past->runs[i];
        const double change = trend_change(points, i);
        table_format(&grid, "%zu", i + 1);
        table_format(&grid, "%.*s%s", SHORT_HASH, run->commit,
                     strstr(run->commit, "-dirty") ? "-dirty" : "");
        table_add(&grid, points[i].timed ? format_seconds(points[i].time.mean).chars : "-");
        table_add(&grid, format_change(change).chars);
        if (isfinite(change) && !(change <= run->change)) {
            run->worst = benchmark;
            run->change = change;
        }
    }
    text_add(out, "<details><summary>Its times</summary>\n");
    table_finish_html(&grid, out);
    text_add(out, "</details></figure>\n");
}

/* The newest run's benchmarks come first, in its order. */
static void add_trends(history *past, text *out)
{
    text_add(out, "<div class=\"trends\">\n");
    const size_t start = out->size;
    trend_point *points = allocate(past->count, sizeof *points);
    for (size_t run = past->count - 1; run > 0; run--) {
        const results *all = &past->runs[run].results;
        for (const series *one = all->series; one < all->series + all->count; one++)
            if (!is_in_later_run(past, run, one->name) && find_points(past, one->name, points) >= 2)
                add_trend(past, one->name, points, out);
    }
    free(points);
    text_add(out, out->size > start ? "</div>\n" : "No benchmark was timed twice.</div>\n");
}

static void add_commits(const history *past, text *out)
{
    table grid = TABLE_OF(1 << 0 | 1 << 1 | 1 << 3, "Commit", "Subject", "Worst change", "In");
    for (size_t i = 0; i < past->count; i++) {
        const dated_run *run = &past->runs[i];
        table_format(&grid, "%zu. %s", i + 1, run->commit);
        table_add(&grid, member_string(run->results.context, "commit_subject"));
        table_add(&grid, format_change(run->change).chars);
        table_add(&grid, run->worst ? run->worst : "");
    }
    table_finish_html(&grid, out);
}

void history_write(history *past, text *out)
{
    if (!past->several_commits)
        return;
    text_format(
        out,
        "<details class=\"section\" open><summary><h2>History <small>%zu runs, %s</small>"
        "</h2></summary>\n<p>The charts number the commits as the table does. "
        "A point is a run's mean time, on a bar from its fastest repetition to its slowest. "
        "Times across a dashed line cannot be compared, "
        "because the machine, the compiler or the cases changed there.</p>\n",
        past->count, sort_runs(past));
    add_changes(past, out);
    text trends = {0};
    add_trends(past, &trends);
    add_commits(past, out);
    text_add(out, trends.bytes);
    text_free(&trends);
    text_add(out, "</details>\n");
}

bool history_supersedes(const history *past, const json_t *document)
{
    for (size_t i = 0; past->several_commits && i + 1 < past->count; i++)
        if (past->runs[i].results.document == document)
            return true;
    return false;
}

void history_free(history *past)
{
    for (size_t i = 0; i < past->count; i++) {
        results_free(&past->runs[i].results);
        text_free(&past->runs[i].changes);
    }
    free(past->runs);
}
