#include "report/page.h"

#include <string.h>

#include "compare/comparison.h"
#include "report/benchmarks.h"
#include "report/describe.h"
#include "report/history.h"

/* Google Benchmark names no command. */
static bool holds_benchmarks(const json_t *stored)
{
    return !member_string(stored, "command")[0] && json_object_get(stored, "benchmarks");
}

/* `run` is what read_runs() made of it. */
static pg_status describe(json_t *stored, const results *run, document *doc, pg_error *error)
{
    if (holds_benchmarks(stored)) {
        benchmarks_describe(run, doc);
        return PG_OK;
    }
    if (report_is_known(stored))
        return report_describe(stored, doc, error);
    if (strcmp(member_string(stored, "command"), "compare") != 0)
        return PG_FAIL(error, PG_BAD_INPUT,
                       "found JSON of another kind, expected that of check, fuzz, verify, "
                       "merge, census, bench or compare");
    CLEANUP(comparison_free) comparison result = {0};
    PG_TRY(comparison_read(stored, &result, error));
    comparison_describe(&result, doc);
    return PG_OK;
}

/* An element for each input, which stays empty unless that holds benchmarks. */
typedef struct run_list {
    results *items;
    size_t count;
} run_list;

static void run_list_free(run_list *runs)
{
    for (size_t i = 0; i < runs->count; i++)
        results_free(&runs->items[i]);
    free(runs->items);
}

static pg_status read_run(json_t *stored, results *run, pg_error *error)
{
    if (!holds_benchmarks(stored))
        return PG_OK;
    PG_TRY(results_read(stored, run, error));
    return run->count > 0
               ? PG_OK
               : PG_FAIL(error, PG_BAD_INPUT, "found no benchmarks, expected at least one");
}

/* A later run of other solutions says nothing of this one's. */
static bool supersedes(const results *newest, const results *run)
{
    return run != newest && member_string(run->context, "commit")[0] &&
           strcmp(member_string(run->context, "program"),
                  member_string(newest->context, "program")) == 0;
}

static pg_status in_input(const page_input *input, pg_status status, pg_error *error)
{
    if (status != PG_OK)
        error_in_file(error, input->name);
    return status;
}

pg_status page_describe(const page_input *inputs, size_t count, document *page, pg_error *error)
{
    CLEANUP(run_list_free) run_list runs = {allocate(count, sizeof(results)), count};
    for (size_t i = 0; i < count; i++)
        PG_TRY(in_input(&inputs[i], read_run(inputs[i].document, &runs.items[i], error), error));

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
        PG_TRY(in_input(&inputs[i], describe(inputs[i].document, run, part, error), error));
        if (superseded)
            document_drop_outcomes(part);
        if (page->title.size == 0)
            document_title(page, "%s, and %zu more report%s", text_string(&part->title), count - 1,
                           plural(count - 1));
        text_add(&part->file, inputs[i].name);
    }
    return PG_OK;
}
