#include "verify/report/merge.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "support/messages.h"
#include "text/list.h"
#include "verify/plan/plan_json.h"
#include "verify/report/report_json.h"

/*
 * The same options give another plan in a release whose table of solvers differs. That release
 * can still run any shard of the stored plan.
 */
static pg_status refuse_plan(const report *whole, const report *part, const char *first_path,
                             const char *difference, pg_error *error)
{
    CLEANUP(text_free) text path = {0}, advice = {0};
    text_add_shell_word(&path, first_path);
    const bool same_release = strcmp(whole->version, part->version) == 0;
    pg_error_set(error, PG_BAD_INPUT, 0,
                 "found a different plan from that of %.100s: they differ in the %s. ", first_path,
                 difference);
    if (same_release)
        text_add(&advice, "The options differed, or the builds' tables of solvers");
    else
        text_format(&advice, "Releases %s and %s divide the work differently", whole->version,
                    part->version);
    text_format(&advice,
                ". To run this shard on that plan: permgame verify --plan %s --shard %" PRIu64
                "/%" PRIu64 " --json FILE, with any --input or plug-in as before",
                text_string(&path), part->shard.index, part->shard.count);
    pg_error_append(error, text_string(&advice));
    return PG_BAD_INPUT;
}

/* `sources` holds the path that each shard came from. */
static pg_status admit(const report *whole, const report *part, const char *first_path,
                       const char *const *sources, pg_error *error)
{
    const char *difference = plan_difference(whole->plan, part->plan);
    if (difference)
        return refuse_plan(whole, part, first_path, difference, error);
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
    for (const char *warning = NULL; (warning = text_next_item(&part->warnings, warning));)
        text_add_new_item(&whole->warnings, warning);
    if (part->stored_finding &&
        (!whole->stored_finding || part->finding_index < whole->finding_index)) {
        json_decref(whole->stored_finding);
        text_free(&whole->message);
        whole->verdict = part->verdict;
        whole->stored_finding = json_incref(part->stored_finding);
        whole->finding_index = part->finding_index;
        whole->message = part->message;
        part->message = (text){0};
    }
}

static pg_status add_the_rest(const char *const *paths, report *whole, const char **sources,
                              pg_error *error)
{
    sources[whole->shard.index - 1] = paths[0];
    for (const char *const *path = paths + 1; *path; path++) {
        CLEANUP(report_free) report part = {0};
        PG_TRY(report_load(*path, &part, error));
        if (admit(whole, &part, paths[0], sources, error) != PG_OK) {
            error_in_file(error, *path);
            return PG_BAD_INPUT;
        }
        sources[part.shard.index - 1] = *path;
        absorb(whole, &part);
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
    PG_TRY(report_load(paths[0], whole, error));
    CLEANUP(free_pointer)
    const char **sources = allocate((size_t)whole->shard.count, sizeof *sources);
    PG_TRY(add_the_rest(paths, whole, sources, error));
    whole->shard = (shard){1, 1};
    snprintf(whole->version, sizeof whole->version, "%s", pg_version());
    return PG_OK;
}
