#include "report/history.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "report/html.h"

pg_status history_add(history *past, json_t *document, pg_error *error)
{
    const char *commit = member_string(json_object_get(document, "context"), "commit");
    if (!commit[0] || json_object_get(document, "command"))
        return PG_OK;
    dated_run *runs = reallocate(past->runs, past->count + 1, sizeof *runs);
    past->runs = runs;
    runs[past->count] = (dated_run){.commit = commit, .given_at = past->count};
    past->several_commits |= strcmp(commit, runs[0].commit) != 0;
    return results_read(document, &runs[past->count++].results, error);
}

/* Sets the time of each run from a member such as 2026-01-31T12:00:00+01:00, if all have one. */
static bool read_times(history *past, const char *key)
{
    for (dated_run *one = past->runs; one < past->runs + past->count; one++) {
        struct tm parts = {0};
        if (!strptime(member_string(one->results.context, key), "%Y-%m-%dT%H:%M:%S%z", &parts))
            return false;
        const long offset = parts.tm_gmtoff; /* timegm() clears it */
        one->time = (int64_t)timegm(&parts) - offset;
    }
    return true;
}

static int earlier_first(const void *left, const void *right)
{
    const dated_run *a = left;
    const dated_run *b = right;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    return (a->given_at > b->given_at) - (a->given_at < b->given_at);
}

/* Returns the order, in words. */
static const char *sort_runs(history *past)
{
    const bool by_commit = read_times(past, "commit_date");
    if (!by_commit && !read_times(past, "date"))
        return "in the order given";
    qsort(past->runs, past->count, sizeof *past->runs, earlier_first);
    return by_commit ? "by the date of the commit" : "by the date of the run";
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

/* The newest run's benchmarks come first, in its order. */
static void add_trends(const history *past, text *out)
{
    text_add(out, "<div class=\"trends\">\n");
    const size_t start = out->size;
    for (size_t run = past->count - 1; run > 0; run--) {
        const results *all = &past->runs[run].results;
        for (const series *one = all->series; one < all->series + all->count; one++)
            if (!is_in_later_run(past, run, one->name))
                trend_write(past->runs, past->count, one->name, out);
    }
    text_add(out, out->size > start ? "</div>\n" : "No benchmark was timed twice.</div>\n");
}

void history_write(history *past, text *out)
{
    if (!past->several_commits)
        return;
    text_format(
        out,
        "<details class=\"section\" open><summary><h2>History <small>%zu runs, %s</small>"
        "</h2></summary>\n<p>A point is a run's mean time, on a bar from its fastest "
        "repetition to its slowest. Times across a dashed line do not compare: the machine, "
        "the compiler or the cases changed there.</p>\n",
        past->count, sort_runs(past));
    add_changes(past, out);
    add_trends(past, out);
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
