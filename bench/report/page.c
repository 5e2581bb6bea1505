#include "report/page.h"

#include <math.h>
#include <time.h>

#include "compare/comparison.h"
#include "process/process.h"
#include "process/words.h"
#include "report/benchmarks.h"
#include "report/describe.h"
#include "results/name.h"
#include "results/solutions.h"
#include "subject/source.h"
#include "support/values.h"

/* ---- The history: a trend for each benchmark ------------------------------------------------- */

/* The indices of dated_run.order. */
enum {
    COMMIT_DATE,
    COMMIT_COUNT,
    RUN_DATE,
    GIVEN_AT
};

/* One file of results, as a point in time. */
typedef struct dated_run {
    results *results;
    const char *commit;
    int64_t order[GIVEN_AT + 1];
    text solutions; /* a list of the user's; if it has any, its other benchmarks are passed over */
    text changes; /* how its machine and compiler differ from the run before; empty if not at all */

    /* Of its benchmarks, the one that fared worst against the run before; or NULL. */
    const char *worst;
    double change;
} dated_run;

typedef struct history {
    dated_run *runs;
    pg_label *labels; /* the short name of each run's commit */
    size_t count;
} history;

static void history_free(history *past)
{
    for (size_t i = 0; i < past->count; i++) {
        text_free(&past->runs[i].solutions);
        text_free(&past->runs[i].changes);
    }
    free(past->runs);
    free(past->labels);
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
        if (read_order(member_string(past->runs[i].results->context, key)) == 0)
            return false;
    for (size_t i = 0; i < past->count; i++)
        past->runs[i].order[index] = read_order(member_string(past->runs[i].results->context, key));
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
                        : "as they were given";
}

static void add_value(text *out, const json_t *context, const char *key)
{
    const char *string = member_string(context, key);
    if (json_is_integer(json_object_get(context, key)))
        text_format(out, "%g", member_number(context, key));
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

static bool is_command(const char *name)
{
    return source_matches(name, "^" PROGRAM_SOLVER "( |$)");
}

static bool has_command(const dated_run *run)
{
    for (const char *name = NULL; (name = text_next_item(&run->solutions, name));)
        if (is_command(name))
            return true;
    return false;
}

static void compare_with_run_before(dated_run *run)
{
    json_auto_t *before = results_shared_context(run[-1].results, run->results);
    json_auto_t *after = results_shared_context(run->results, run[-1].results);
    /* From 0.4.0 on, a file's name tells which it is. A command has no name of its own. */
    if (json_object_get(run->results->document, RESULTS_SOLUTIONS) && !has_command(run)) {
        json_object_del(before, "program");
        json_object_del(after, "program");
    }
    describe_changes(before, after, &run->changes);
    if (results_were_timed_differently(run[-1].results, run->results))
        text_format(&run->changes, "%spermgame 0.3.0 changed how solvers are timed",
                    run->changes.size > 0 ? "; " : "");
}

/* Our label starts with a hash of the cases. */
static bool inputs_differ(const series *a, const series *b)
{
    return a && b && strncmp(a->label, LABEL_INPUT, strlen(LABEL_INPUT)) == 0 &&
           strncmp(a->label, b->label, strcspn(a->label, " ")) != 0;
}

/* Beside a solution our solvers are only a yardstick, and the user's commits do not change them. */
static const series *find_trending(const dated_run *run, const char *benchmark)
{
    return run->solutions.size == 0 || is_benchmark_of_solution(run->results, benchmark)
               ? results_find(run->results, benchmark)
               : NULL;
}

/* Fills a point for each run. Returns how many of them have a time. */
static size_t find_points(const history *past, const char *benchmark, chart_point *points)
{
    size_t timed = 0;
    const series *before = NULL;
    for (size_t i = 0; i < past->count; i++) {
        const series *one = find_trending(&past->runs[i], benchmark);
        points[i] = one ? series_point(one) : (chart_point){0};
        points[i].barrier = past->runs[i].changes.size > 0 ? past->runs[i].changes.bytes
                            : inputs_differ(before, one)   ? "the cases changed"
                                                           : NULL;
        timed += points[i].value > 0;
        before = one ? one : before;
    }
    return timed;
}

/* Adds the benchmark's chart to `charts`, and its table to `tables`. */
static void add_trend(history *past, const char *benchmark, document *charts, document *tables)
{
    CLEANUP(free_pointer) chart_point *points = allocate(past->count, sizeof *points);
    if (find_points(past, benchmark, points) < 2)
        return;
    table grid = TABLE_OF(1 << 0, "Commit", "Time", "Change");
    double before = NAN, largest_rise = 0;
    size_t steepest = 0;
    for (size_t i = 0; i < past->count; i++) {
        dated_run *run = &past->runs[i];
        before = points[i].barrier ? (double)NAN : before;
        const double seconds = points[i].value;
        if (seconds == 0)
            continue;
        const double change = 100 * (seconds / before - 1);
        before = seconds;
        WORDS_ADD(&grid.cells, past->labels[i].chars, format_seconds(seconds).chars,
                  format_change(change).chars);
        if (isfinite(change) && !(change <= run->change)) {
            run->worst = benchmark;
            run->change = change;
        }
        steepest = change > largest_rise ? i : steepest;
        largest_rise = fmax(largest_rise, change);
    }
    points[steepest].notable = true;
    document_lines(charts,
                   &(line_chart){benchmark, "commit", past->labels, past->count, format_seconds,
                                 false, &(chart_line){.points = points}, 1});
    document_table(document_fold(tables, "%s", benchmark), &grid);
}

/* The newest run's benchmarks come first, in its order. */
static void add_trends(history *past, document *charts, document *tables)
{
    json_auto_t *seen = json_object();
    for (size_t run = past->count - 1; run > 0; run--) {
        const results *all = past->runs[run].results;
        for (const series *one = all->series; one < all->series + all->count; one++) {
            if (json_object_get(seen, one->later_name))
                continue;
            json_object_set_new(seen, one->later_name, json_true());
            add_trend(past, one->later_name, charts, tables);
        }
    }
}

static void add_commits(const history *past, document *doc)
{
    table grid = TABLE_OF(1 << 0 | 1 << 1 | 1 << 3, "Commit", "Subject", "Worst change", "In");
    for (const dated_run *run = past->runs; run < past->runs + past->count; run++)
        WORDS_ADD(&grid.cells, run->commit, member_string(run->results->context, "commit_subject"),
                  format_change(run->change).chars, run->worst ? run->worst : "");
    document_table(doc, &grid);
}

static void add_history(history *past, const char *order, document *doc)
{
    document_headline(doc, OUTCOME_NONE, "No verdict on speed",
                      "these are %zu separate runs, ordered %s. For a verdict, use compare.",
                      past->count, order);
    for (size_t i = 0; i < past->count; i++) {
        dated_run *run = &past->runs[i];
        snprintf(past->labels[i].chars, sizeof past->labels[i].chars, "%.*s%s", SHORT_HASH,
                 run->commit, strstr(run->commit, "-dirty") ? "-dirty" : "");
        if (i > 0)
            compare_with_run_before(run);
        document_fact(doc, past->labels[i].chars, text_string(&run->changes));
    }
    document *charts = document_section(doc, "Trends");
    document_sentence(charts, "A point is a run's mean time, on a bar from its fastest repetition "
                              "to its slowest. Times across a dashed line cannot be compared, "
                              "because the machine, the compiler or the cases changed there.");
    document *commits = document_section(doc, "Commits");
    document *tables = document_fold(doc, "The times of each benchmark");
    add_trends(past, charts, tables);
    if (tables->count == 0)
        document_sentence(charts, "No benchmark was timed twice.");
    add_commits(past, commits);
}

/*
 * If the results name more than one commit, gives the document a title and a section on those
 * that name any, and returns the newest. Otherwise returns NULL.
 */
static const results *history_describe(results *runs, size_t count, document *doc)
{
    CLEANUP(history_free)
    history past = {allocate(count, sizeof *past.runs), allocate(count, sizeof *past.labels)};
    bool several_commits = false;
    for (size_t i = 0; i < count; i++) {
        const char *commit = member_string(runs[i].context, "commit");
        if (!commit[0])
            continue;
        past.runs[past.count++] =
            (dated_run){&runs[i], commit, .order[GIVEN_AT] = (int64_t)i, .change = NAN};
        several_commits |= strcmp(commit, past.runs[0].commit) != 0;
    }
    if (!several_commits)
        return NULL;
    const char *order = sort_runs(&past);
    const results *newest = past.runs[past.count - 1].results;
    for (dated_run *run = past.runs; run < past.runs + past.count; run++) {
        results_match_names(run->results, newest);
        results_list_solutions(run->results, &run->solutions);
    }
    const char *program = member_string(newest->context, "program");
    document_title(doc, "Benchmarks%s%s over several commits", program[0] ? " of " : "", program);
    add_history(&past, order, document_section(doc, "History"));
    return newest;
}

/* ---- The page -------------------------------------------------------------------------------- */

/* Google Benchmark names no command. */
static bool holds_benchmarks(const json_t *stored)
{
    return !member_string(stored, "command")[0] && json_object_get(stored, "benchmarks");
}

/* `run` is what read_input() made of it. */
static pg_status describe(json_t *stored, const results *run, document *doc, pg_error *error)
{
    if (holds_benchmarks(stored)) {
        benchmarks_describe(run, doc);
        return PG_OK;
    }
    if (report_is_known(stored))
        return report_describe(stored, doc, error);
    if (!member_is(stored, "command", "compare"))
        return PG_FAIL(error, PG_BAD_INPUT,
                       "found JSON of another kind, expected that of check, fuzz, verify, "
                       "merge, census, bench or compare");
    CLEANUP(comparison_free) comparison result = {0};
    PG_TRY(comparison_read(stored, &result, error));
    comparison_describe(&result, doc);
    return PG_OK;
}

/* An element of each array for each input. The results stay empty unless it holds benchmarks. */
typedef struct run_list {
    const page_input *inputs;
    json_t **documents;
    results *items;
    size_t count;
} run_list;

static void run_list_free(run_list *runs)
{
    for (size_t i = 0; i < runs->count; i++) {
        results_free(&runs->items[i]);
        json_decref(runs->documents[i]);
    }
    free(runs->items);
    free(runs->documents);
}

static pg_status in_input(const page_input *input, pg_status status, pg_error *error)
{
    if (status != PG_OK)
        error_in_file(error, input->name);
    return status;
}

static pg_status read_input(void *user, uint64_t index, unsigned thread, pg_error *error)
{
    (void)thread;
    const run_list *runs = user;
    const page_input *input = &runs->inputs[index];
    json_t **stored = &runs->documents[index];
    *stored = json_incref(input->document);
    if (!*stored)
        PG_TRY(load_json(input->name, stored, error));
    if (!holds_benchmarks(*stored))
        return PG_OK;
    PG_TRY(in_input(input, results_read(*stored, &runs->items[index], error), error));
    if (runs->items[index].count == 0)
        return in_input(input,
                        PG_FAIL(error, PG_BAD_INPUT, "found no benchmarks, expected at least one"),
                        error);
    if (!input->document) /* the rows are most of the memory of a long history */
        json_array_clear(json_object_get(*stored, "benchmarks"));
    return PG_OK;
}

/* A later run of other solutions says nothing of this one's. */
static bool supersedes(const results *newest, const results *run)
{
    CLEANUP(text_free) text names = {0}, newest_names = {0};
    results_list_solutions(run, &names);
    results_list_solutions(newest, &newest_names);
    bool renewed = names.size > 0 && json_object_get(newest->document, RESULTS_SOLUTIONS);
    for (const char *name = NULL; (name = text_next_item(&names, name));)
        renewed &= text_has_item(&newest_names, name) && !is_command(name);
    return run != newest && member_string(run->context, "commit")[0] &&
           (renewed || strcmp(member_string(run->context, "program"),
                              member_string(newest->context, "program")) == 0);
}

pg_status page_describe(const page_input *inputs, size_t count, document *page, pg_error *error)
{
    CLEANUP(run_list_free)
    run_list runs = {inputs, allocate(count, sizeof(json_t *)), allocate(count, sizeof(results)),
                     count};
    PG_TRY(run_on_threads(count > 2 ? default_threads() : 1, count, read_input, &runs, error));

    const results *newest = history_describe(runs.items, count, page);
    document *earlier = NULL;
    for (size_t i = 0; i < count; i++) {
        const results *run = &runs.items[i];
        const bool superseded = newest && supersedes(newest, run);
        if (superseded && !earlier)
            earlier = document_fold(page, "The reports of the earlier runs");
        document *part = superseded  ? document_fold(earlier, "Report")
                         : count > 1 ? document_section(page, "Report")
                                     : page;
        PG_TRY(in_input(&inputs[i], describe(runs.documents[i], run, part, error), error));
        if (superseded)
            document_drop_outcomes(part);
        if (page->title.size == 0)
            document_title(page, "%s, and %zu more report%s", text_string(&part->title), count - 1,
                           plural(count - 1));
        text_add(&part->file, inputs[i].name);
    }
    return PG_OK;
}
