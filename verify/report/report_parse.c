/* Reading back the JSON report of verify: inside a checkpoint, and to join those of shards. */
#include <inttypes.h>
#include <string.h>

#include "pool/pool.h"
#include "support/files.h"
#include "support/messages.h"
#include "support/values.h"
#include "system/cpu.h"
#include "verify/plan/plan_json.h"
#include "verify/report/report.h"

static pg_status parse_size(const json_t *json, uint64_t *room, tally *t, pg_error *error)
{
    uint64_t n;
    uint64_t bob;
    PG_TRY(member_count(json, "n", PG_MAX_N, &n, error));
    size_tally *size = &t->sizes[n];
    if (n == 0 || size->cases != 0)
        return malformed("sizes", "each n from 1 on at most once", error);
    PG_TRY(member_count(json, "cases", *room, &size->cases, error));
    PG_TRY(member_count(json, "alice", size->cases, &size->alice, error));
    PG_TRY(member_count(json, "bob", size->cases, &bob, error));
    PG_TRY(member_count(json, "ranked", size->cases, &size->ranked, error));
    PG_TRY(member_count(json, "cross_checked", size->cases, &size->crossed, error));
    PG_TRY(member_count(json, "facts_checked", size->cases, &size->facts, error));
    *room -= size->cases;
    return size->alice + bob == size->cases ? PG_OK : malformed("bob", "cases less alice", error);
}

static pg_status parse_subject(const json_t *json, report *r, pg_error *error)
{
    uint64_t *seen = r->tally.seen[r->subject_count];
    report_subject *who = &r->subjects[r->subject_count++];
    const char *name = member_string(json, "name");
    text_add_plain(&who->name, name);
    const json_t *sizes = json_object_get(json, "sizes");
    if (!name[0] || !pg_isa_parse(member_string(json, "isa"), &who->settings.isa) ||
        !json_is_array(sizes))
        return malformed("subjects", "a name, an isa and sizes for each", error);
    for (size_t i = 0; i < json_array_size(sizes); i++) {
        uint64_t n;
        PG_TRY(member_count(json_array_get(sizes, i), "n", PG_MAX_N, &n, error));
        PG_TRY(member_count(json_array_get(sizes, i), "cases", r->tally.sizes[n].cases, &seen[n],
                            error));
    }
    uint64_t threads = 0;
    if (json_object_get(json, "threads"))
        PG_TRY(member_count(json, "threads", PG_MAX_THREADS, &threads, error));
    who->settings.threads = (unsigned)threads;
    return json_object_get(json, "max_n")
               ? member_count(json, "max_n", PG_MAX_N, &who->max_n, error)
               : PG_OK;
}

static pg_status parse_coverage(const json_t *json, report *r, pg_error *error)
{
    const json_t *sizes = json_object_get(json, "sizes");
    const json_t *subjects = json_object_get(json, "subjects");
    const json_t *families = json_object_get(json, "families");
    uint64_t room;
    PG_TRY(member_count(json, "cases", INT64_MAX, &room, error));
    for (size_t i = 0; i < json_array_size(sizes); i++)
        PG_TRY(parse_size(json_array_get(sizes, i), &room, &r->tally, error));
    if (!json_is_array(sizes) || room != 0)
        return malformed("sizes", "a list that adds up to \"cases\"", error);

    if (json_array_size(subjects) < 1 || json_array_size(subjects) > MAX_SUBJECTS)
        return malformed("subjects", "a list of solvers", error);
    for (size_t i = 0; i < json_array_size(subjects); i++)
        PG_TRY(parse_subject(json_array_get(subjects, i), r, error));

    return families_parse(families, &r->tally.families, error);
}

static pg_status parse_shard(const json_t *json, report *r, pg_error *error)
{
    PG_TRY(member_count(json, "count", MAX_SHARDS, &r->shard.count, error));
    PG_TRY(member_count(json, "index", r->shard.count, &r->shard.index, error));
    PG_TRY(member_count(json, "chunks_done", INT64_MAX, &r->chunks_done, error));
    r->complete = member_is_true(json, "complete");
    return r->shard.index > 0 ? PG_OK : malformed("index", "a shard from 1 on", error);
}

static pg_status parse_outcome(const json_t *json, report *r, pg_error *error)
{
    if (!verdict_parse(member_string(json, "verdict"), &r->verdict))
        return malformed("verdict", "a verdict such as \"pass\"", error);
    text_add(&r->message, member_string(json, "message"));
    list_member(json, "warnings", &r->warnings);
    json_t *stored = json_object_get(json, "finding");
    if (json_is_object(stored) != verdict_is_finding(r->verdict))
        return malformed("finding", "an object exactly when the verdict is a finding", error);
    if (json_is_object(stored)) {
        r->stored_finding = json_incref(stored);
        PG_TRY(member_count(stored, "index", INT64_MAX, &(uint64_t){0}, error));
    }
    return PG_OK;
}

static pg_status parse_report(const json_t *json, report *r, pg_error *error)
{
    const json_int_t format = json_integer_value(json_object_get(json, "format"));
    if (format > REPORT_FORMAT)
        return PG_FAIL(error, PG_BAD_INPUT,
                       "found format %lld, expected %d: a newer permgame wrote this",
                       (long long)format, REPORT_FORMAT);
    if (format < 1 || !member_is(json, "command", "verify"))
        return PG_FAIL(error, PG_BAD_INPUT,
                       "found other JSON, expected a report of 'permgame verify --json'");
    snprintf(r->command, sizeof r->command, "verify");
    const char *version = member_string(json, "version");
    snprintf(r->version, sizeof r->version, "%.*s", (int)strspn(version, "0123456789."), version);
    const char *options = member_string(json, "options");
    text_add(&r->options, options[0] ? " " : "");
    text_add_plain(&r->options, options);
    if (parse_number(member_string(json, "seed"), 0, UINT64_MAX, &r->seed, NULL) != PG_OK)
        return malformed("seed", "a whole number in a string", error);
    r->seconds = json_number_value(json_object_get(json, "seconds"));
    if (r->seconds < 0 || r->seconds > 1e12)
        return malformed("seconds", "a duration", error);
    r->plan = json_incref(json_object_get(json, "plan"));
    if (!json_object_get(r->plan, "seed") || !json_object_get(r->plan, "subjects"))
        return malformed("plan", "an object with a seed and subjects", error);
    PG_TRY(parse_shard(json_object_get(json, "shard"), r, error));
    PG_TRY(parse_coverage(json, r, error));
    return parse_outcome(json, r, error);
}

pg_status report_parse(const void *bytes, size_t size, report *r, pg_error *error)
{
    json_auto_t *json = NULL;
    PG_TRY(parse_strict_json(bytes, size, &json, error));
    return parse_report(json, r, error);
}

pg_status report_load(const char *path, report *r, pg_error *error)
{
    CLEANUP(text_free) text content = {0};
    PG_TRY(file_read(path, REPORT_SIZE_LIMIT, &content, error));
    const pg_status status = report_parse(text_string(&content), content.size, r, error);
    if (status != PG_OK)
        error_in_file(error, path);
    return status;
}

/* ---- Joining shards ----------------------------------------------------------------------- */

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
        (!whole->stored_finding ||
         count_in(part->stored_finding, "index") < count_in(whole->stored_finding, "index"))) {
        json_decref(whole->stored_finding);
        text_free(&whole->message);
        whole->verdict = part->verdict;
        whole->stored_finding = json_incref(part->stored_finding);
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
