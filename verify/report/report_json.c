#include "verify/report/report_json.h"

#include <inttypes.h>

#include "game/random.h"

#define EXCERPT_SIZE 4096

void json_put(json_t **object, const char *key, json_t *value)
{
    if (json_object_set_new(*object, key, value) != 0) {
        json_decref(*object);
        *object = NULL;
    }
}

void json_push(json_t **array, json_t *value)
{
    if (json_array_append_new(*array, value) != 0) {
        json_decref(*array);
        *array = NULL;
    }
}

json_t *json_text(const text *printable)
{
    return printable->failed ? NULL : json_string(text_string(printable));
}

json_t *json_excerpt(const text *raw)
{
    text escaped = {.failed = raw->failed};
    text_add_printable(&escaped, raw->bytes, raw->size < EXCERPT_SIZE ? raw->size : EXCERPT_SIZE);
    json_t *string = json_text(&escaped);
    text_free(&escaped);
    return string;
}

static json_t *count_json(uint64_t count)
{
    return json_integer((json_int_t)count);
}

/* As a string: many readers of JSON keep only 53 bits of a number. */
static json_t *digits_json(uint64_t value)
{
    char digits[21];
    snprintf(digits, sizeof digits, "%" PRIu64, value);
    return json_string(digits);
}

static json_t *families_json(uint64_t families)
{
    json_t *names = json_array();
    for (size_t i = 0; i < pg_family_count(); i++)
        if (families >> i & 1)
            json_push(&names, json_string(pg_family_name(pg_family_at(i))));
    return names;
}

/* One line of text for each size: who sees one case in how many. */
static json_t *shares_json(const plan *p, const segment *s)
{
    json_t *shares = json_array();
    text line = {0};
    for (unsigned n = s->sizes.min; n <= s->sizes.max; n++) {
        const share *shared = &p->shares[s->kind][n];
        text_clear(&line);
        for (size_t who = 0; who < p->subject_count; who++)
            text_format(&line, "%" PRIu64 " ", shared->strides[who]);
        text_format(&line, "facts %" PRIu64 " by %zu", shared->facts_stride, shared->facts_subject);
        json_push(&shares, json_text(&line));
    }
    text_free(&line);
    return shares;
}

static json_t *segment_json(const plan *p, const segment *s)
{
    static const char *const kinds[] = {"ranks", "random", "listed"};
    json_t *json = json_object();
    json_put(&json, "kind", json_string(kinds[s->kind]));
    json_put(&json, "min_n", count_json(s->sizes.min));
    json_put(&json, "max_n", count_json(s->sizes.max));
    json_put(&json, "first", count_json(s->first));
    json_put(&json, "cases", count_json(s->count));
    json_put(&json, "chunk", count_json(s->chunk_size));
    if (s->kind == SEGMENT_RANDOM)
        json_put(&json, "families", families_json(s->families));
    json_put(&json, "strides", shares_json(p, s));
    return json;
}

json_t *plan_json(const plan *p)
{
    json_t *subjects = json_array();
    text name = {0};
    for (const subject *who = p->subjects; who < p->subjects + p->subject_count; who++) {
        text_clear(&name);
        subject_name(who, &name);
        text_format(&name, "/%s", pg_isa_name(who->isa));
        json_push(&subjects, json_text(&name));
    }
    text_free(&name);
    json_t *segments = json_array();
    for (size_t i = 0; i < p->segment_count; i++)
        json_push(&segments, segment_json(p, &p->segments[i]));
    uint64_t listed = 0;
    for (size_t i = 0; i < p->listed_count; i++)
        listed = pg_hash_bytes(listed, p->listed[i].entries, p->listed[i].n) + 1;

    json_t *json = json_object();
    json_put(&json, "seed", digits_json(p->seed));
    json_put(&json, "subjects", subjects);
    json_put(&json, "segments", segments);
    json_put(&json, "repeated", count_json(p->repeated));
    json_put(&json, "listed_hash", digits_json(listed));
    return json;
}

const char *plan_difference(const json_t *a, const json_t *b)
{
    if (!json_equal(json_object_get(a, "seed"), json_object_get(b, "seed")))
        return "seed";
    if (!json_equal(json_object_get(a, "subjects"), json_object_get(b, "subjects")))
        return "solvers or their instruction sets";
    return json_equal(a, b) ? NULL : "cases";
}

static json_t *sizes_json(const report *r)
{
    json_t *sizes = json_array();
    for (unsigned n = 1; n <= PG_MAX_N; n++) {
        const size_tally *size = &r->tally.sizes[n];
        if (size->cases == 0)
            continue;
        json_t *json = json_object();
        json_put(&json, "n", count_json(n));
        json_put(&json, "cases", count_json(size->cases));
        json_put(&json, "alice", count_json(size->alice));
        json_put(&json, "bob", count_json(size->cases - size->alice));
        json_put(&json, "exhaustive", json_boolean(report_is_exhaustive(r, n)));
        json_put(&json, "distinct_at_most", count_json(report_distinct(r, n)));
        json_put(&json, "ranked", count_json(size->ranked));
        json_put(&json, "cross_checked", count_json(size->crossed));
        json_put(&json, "facts_checked", count_json(size->facts));
        json_push(&sizes, json);
    }
    return sizes;
}

static json_t *subject_json(const report *r, size_t who)
{
    json_t *sizes = json_array();
    for (unsigned n = 1; n <= PG_MAX_N; n++) {
        if (r->tally.seen[who][n] == 0)
            continue;
        json_t *size = json_object();
        json_put(&size, "n", count_json(n));
        json_put(&size, "cases", count_json(r->tally.seen[who][n]));
        json_push(&sizes, size);
    }
    json_t *json = json_object();
    json_put(&json, "name", json_text(&r->subjects[who].name));
    json_put(&json, "isa", json_string(pg_isa_name(r->subjects[who].isa)));
    json_put(&json, "cases", count_json(tally_seen(&r->tally, who)));
    json_put(&json, "sizes", sizes);
    return json;
}

static json_t *program_json(const report *r)
{
    json_t *json = json_object();
    json_put(&json, "launches", count_json(r->tally.launches));
    json_put(&json, "saved_cases", count_json(r->tally.saved));
    json_put(&json, "cpu_seconds", json_real(r->tally.cpu_seconds));
    json_put(&json, "slowest_batch_seconds", json_real(r->tally.slowest));
    json_put(&json, "time_limit_seconds", json_real(r->limits.cpu_seconds));
    json_put(&json, "peak_memory_bytes", count_json(r->tally.peak_memory));
    json_put(&json, "memory_limit_bytes", count_json(r->limits.memory));
    return json;
}

static json_t *shard_json(const report *r)
{
    json_t *json = json_object();
    json_put(&json, "index", count_json(r->shard.index));
    json_put(&json, "count", count_json(r->shard.count));
    json_put(&json, "chunks_done", count_json(r->chunks_done));
    json_put(&json, "complete", json_boolean(r->complete));
    return json;
}

static int add_dumped(const char *bytes, size_t size, void *out)
{
    text_add_bytes(out, bytes, size);
    return 0;
}

void report_json(const report *r, text *out)
{
    json_t *subjects = json_array();
    for (size_t who = 0; who < r->subject_count; who++)
        json_push(&subjects, subject_json(r, who));

    json_t *json = json_object();
    json_put(&json, "format", json_integer(REPORT_FORMAT));
    json_put(&json, "command", json_string(r->command));
    json_put(&json, "version", json_string(pg_version()));
    json_put(&json, "verdict", json_string(verdict_name(r->verdict)));
    json_put(&json, "seed", digits_json(r->seed));
    json_put(&json, "cases", count_json(tally_cases(&r->tally)));
    json_put(&json, "seconds", json_real(r->seconds));
    json_put(&json, "legal_only", json_boolean(r->legal_only));
    json_put(&json, "sizes", sizes_json(r));
    json_put(&json, "families", families_json(r->tally.families));
    json_put(&json, "subjects", subjects);
    if (r->limits.memory != 0)
        json_put(&json, "program", program_json(r));
    json_put(&json, "finding", r->finding ? json_incref(r->finding) : json_null());
    json_put(&json, "message", json_text(&r->story));
    json_put(&json, "shard", shard_json(r));
    json_put(&json, "plan", r->plan ? json_incref(r->plan) : json_null());
    if (json_dump_callback(json, add_dumped, out, JSON_INDENT(1) | JSON_REAL_PRECISION(6)) != 0)
        out->failed = true;
    text_add(out, "\n");
    json_decref(json);
}
