/* Reading back the JSON report of verify: for merge, and inside a checkpoint. */
#include <stdlib.h>
#include <string.h>

#include "support/messages.h"
#include "support/values.h"
#include "system/cpu.h"
#include "verify/report/report_json.h"

static pg_status malformed(const char *field, const char *expected, pg_error *error)
{
    return PG_FAIL(error, PG_BAD_INPUT, "in the field \"%s\", expected %s", field, expected);
}

static pg_status get_count(const json_t *object, const char *key, uint64_t most, uint64_t *count,
                           pg_error *error)
{
    const json_t *value = json_object_get(object, key);
    *count = (uint64_t)json_integer_value(value);
    if (!json_is_integer(value) || *count > most)
        return PG_FAIL(error, PG_BAD_INPUT, "in the field \"%s\", expected a count from 0 to %s",
                       key, format_count(most).chars);
    return PG_OK;
}

/* "" for anything but a string. */
static const char *get_string(const json_t *object, const char *key)
{
    const char *string = json_string_value(json_object_get(object, key));
    return string ? string : "";
}

static pg_status parse_size(const json_t *json, uint64_t *room, tally *t, pg_error *error)
{
    uint64_t n;
    uint64_t bob;
    PG_TRY(get_count(json, "n", PG_MAX_N, &n, error));
    size_tally *size = &t->sizes[n];
    if (n == 0 || size->cases != 0)
        return malformed("sizes", "each n from 1 on at most once", error);
    PG_TRY(get_count(json, "cases", *room, &size->cases, error));
    PG_TRY(get_count(json, "alice", size->cases, &size->alice, error));
    PG_TRY(get_count(json, "bob", size->cases, &bob, error));
    PG_TRY(get_count(json, "ranked", size->cases, &size->ranked, error));
    PG_TRY(get_count(json, "cross_checked", size->cases, &size->crossed, error));
    PG_TRY(get_count(json, "facts_checked", size->cases, &size->facts, error));
    *room -= size->cases;
    return size->alice + bob == size->cases ? PG_OK : malformed("bob", "cases less alice", error);
}

static pg_status parse_subject(const json_t *json, report *r, pg_error *error)
{
    uint64_t *seen = r->tally.seen[r->subject_count];
    report_subject *who = &r->subjects[r->subject_count++];
    const char *name = get_string(json, "name");
    text_add_printable(&who->name, name, strlen(name));
    const json_t *sizes = json_object_get(json, "sizes");
    if (!name[0] || !pg_isa_parse(get_string(json, "isa"), &who->isa) || !json_is_array(sizes))
        return malformed("subjects", "a name, an isa and sizes for each", error);
    for (size_t i = 0; i < json_array_size(sizes); i++) {
        uint64_t n;
        PG_TRY(get_count(json_array_get(sizes, i), "n", PG_MAX_N, &n, error));
        PG_TRY(
            get_count(json_array_get(sizes, i), "cases", r->tally.sizes[n].cases, &seen[n], error));
    }
    return text_status(&who->name, error);
}

static pg_status parse_coverage(const json_t *json, report *r, pg_error *error)
{
    const json_t *sizes = json_object_get(json, "sizes");
    const json_t *subjects = json_object_get(json, "subjects");
    const json_t *families = json_object_get(json, "families");
    uint64_t room;
    PG_TRY(get_count(json, "cases", INT64_MAX, &room, error));
    for (size_t i = 0; i < json_array_size(sizes); i++)
        PG_TRY(parse_size(json_array_get(sizes, i), &room, &r->tally, error));
    if (!json_is_array(sizes) || room != 0)
        return malformed("sizes", "a list that adds up to \"cases\"", error);

    if (json_array_size(subjects) < 1 || json_array_size(subjects) > MAX_SUBJECTS)
        return malformed("subjects", "a list of solvers", error);
    for (size_t i = 0; i < json_array_size(subjects); i++)
        PG_TRY(parse_subject(json_array_get(subjects, i), r, error));

    for (size_t i = 0; i < json_array_size(families); i++) {
        const char *name = json_string_value(json_array_get(families, i));
        if (!name || !pg_family_find(name))
            return malformed("families", "names of families", error);
        r->tally.families |= family_bit(pg_family_find(name));
    }
    return PG_OK;
}

static pg_status parse_shard(const json_t *json, report *r, pg_error *error)
{
    PG_TRY(get_count(json, "count", MAX_SHARDS, &r->shard.count, error));
    PG_TRY(get_count(json, "index", r->shard.count, &r->shard.index, error));
    PG_TRY(get_count(json, "chunks_done", INT64_MAX, &r->chunks_done, error));
    r->complete = json_is_true(json_object_get(json, "complete"));
    return r->shard.index > 0 ? PG_OK : malformed("index", "a shard from 1 on", error);
}

/* The message will be printed, so it must be as harmless as one of our own. */
static pg_status parse_outcome(const json_t *json, report *r, pg_error *error)
{
    if (!verdict_parse(get_string(json, "verdict"), &r->verdict))
        return malformed("verdict", "a verdict such as \"pass\"", error);
    for (const char *line = get_string(json, "message"); *line;) {
        const size_t length = strcspn(line, "\n");
        text_add_printable(&r->story, line, length);
        text_add(&r->story, "\n");
        line += length + (line[length] == '\n');
    }
    json_t *finding = json_object_get(json, "finding");
    if (json_is_object(finding) != verdict_is_finding(r->verdict))
        return malformed("finding", "an object exactly when the verdict is a finding", error);
    if (json_is_object(finding)) {
        r->finding = json_incref(finding);
        PG_TRY(get_count(finding, "index", INT64_MAX, &r->finding_index, error));
    }
    return text_status(&r->story, error);
}

static pg_status parse_report(const json_t *json, report *r, pg_error *error)
{
    const json_int_t format = json_integer_value(json_object_get(json, "format"));
    if (format > REPORT_FORMAT)
        return PG_FAIL(error, PG_BAD_INPUT,
                       "found format %lld, expected %d: a newer permgame wrote this",
                       (long long)format, REPORT_FORMAT);
    if (format < 1 || strcmp(get_string(json, "command"), "verify") != 0)
        return PG_FAIL(error, PG_BAD_INPUT,
                       "found other JSON, expected a report of 'permgame verify --json'");
    snprintf(r->command, sizeof r->command, "verify");
    if (parse_number(get_string(json, "seed"), 0, UINT64_MAX, &r->seed, NULL) != PG_OK)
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
    const size_t mark = size >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    json_error_t fault;
    /* Without memory, jansson's parser drops characters and then blames the input. */
    json_set_alloc_funcs(malloc_or_exit, free);
    json_t *json =
        json_loadb((const char *)bytes + mark, size - mark, JSON_REJECT_DUPLICATES, &fault);
    json_set_alloc_funcs(malloc, free);
    if (!json) {
        text cause = {0};
        text_add_printable(&cause, fault.text, strlen(fault.text));
        pg_error_set(error, PG_BAD_INPUT, 0, "expected a JSON report in UTF-8: %s",
                     text_string(&cause));
        text_free(&cause);
        if (error && fault.line > 0) {
            error->line = (uint64_t)fault.line;
            error->column = fault.column > 0 ? (uint64_t)fault.column : 1;
        }
        return PG_BAD_INPUT;
    }
    const pg_status status = parse_report(json, r, error);
    json_decref(json);
    return status;
}
