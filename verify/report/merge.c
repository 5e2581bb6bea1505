#include "verify/report/merge.h"

#include <inttypes.h>
#include <stdlib.h>

#include "support/files.h"
#include "support/messages.h"
#include "verify/report/report_json.h"

static pg_status load(const char *path, report *r, pg_error *error)
{
    text content = {0};
    pg_status status = file_read(path, REPORT_SIZE_LIMIT, &content, error);
    if (status == PG_OK) {
        status = report_parse(text_string(&content), content.size, r, error);
        if (status != PG_OK)
            error_in_file(error, path);
    }
    text_free(&content);
    return status;
}

/* `sources` holds the path that each shard came from. */
static pg_status admit(const report *whole, const report *part, const char *first_path,
                       const char *const *sources, pg_error *error)
{
    const char *difference = plan_difference(whole->plan, part->plan);
    if (difference)
        return PG_FAIL(error, PG_BAD_INPUT,
                       "found a different plan from that of %s: they differ in the %s", first_path,
                       difference);
    if (part->shard.count != whole->shard.count)
        return PG_FAIL(error, PG_BAD_INPUT,
                       "found one of %" PRIu64 " shards, expected one of %" PRIu64
                       " as in %s: they would overlap",
                       part->shard.count, whole->shard.count, first_path);
    if (sources[part->shard.index - 1])
        return PG_FAIL(error, PG_BAD_INPUT, "found shard %" PRIu64 " again: it overlaps with %s",
                       part->shard.index, sources[part->shard.index - 1]);
    if (tally_cases(&part->tally) > INT64_MAX - tally_cases(&whole->tally))
        return PG_FAIL(error, PG_BAD_INPUT, "found more cases than any plan has");
    return PG_OK;
}

static void absorb(report *whole, report *part)
{
    tally_add(&whole->tally, &part->tally);
    whole->chunks_done += part->chunks_done;
    whole->complete &= part->complete;
    whole->seconds += part->seconds;
    if (part->finding && (!whole->finding || part->finding_index < whole->finding_index)) {
        json_decref(whole->finding);
        text_free(&whole->story);
        whole->verdict = part->verdict;
        whole->finding = json_incref(part->finding);
        whole->finding_index = part->finding_index;
        whole->story = part->story;
        part->story = (text){0};
    }
}

static pg_status add_the_rest(const char *const *paths, report *whole, const char **sources,
                              pg_error *error)
{
    sources[whole->shard.index - 1] = paths[0];
    for (const char *const *path = paths + 1; *path; path++) {
        report part = {0};
        pg_status status = load(*path, &part, error);
        if (status == PG_OK) {
            status = admit(whole, &part, paths[0], sources, error);
            if (status != PG_OK)
                error_in_file(error, *path);
        }
        if (status == PG_OK) {
            sources[part.shard.index - 1] = *path;
            absorb(whole, &part);
        }
        report_free(&part);
        PG_TRY(status);
    }
    for (uint64_t i = 0; i < whole->shard.count; i++)
        if (!sources[i])
            return PG_FAIL(error, PG_BAD_INPUT,
                           "found a gap: shard %" PRIu64 "/%" PRIu64 " is missing", i + 1,
                           whole->shard.count);
    return PG_OK;
}

pg_status merge_reports(const char *const *paths, report *whole, pg_error *error)
{
    if (!paths[0])
        return PG_FAIL(error, PG_BAD_INPUT, "expected the JSON reports of the shards");
    PG_TRY(load(paths[0], whole, error));
    const char **sources = calloc((size_t)whole->shard.count, sizeof *sources);
    if (!sources)
        return PG_FAIL_MEMORY(error);
    const pg_status status = add_the_rest(paths, whole, sources, error);
    free(sources);
    whole->shard = (shard){1, 1};
    return status;
}
