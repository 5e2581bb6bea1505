#include "verify/plan/plan_json.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "game/random.h"
#include "pool/pool.h"
#include "system/cpu.h"
#include "text/list.h"
#include "verify/plan/planner.h"

static const char *const kinds[SEGMENT_KINDS] = {"ranks", "random", "listed", "batches",
                                                 "few-runs"};

/* ---- Writing ------------------------------------------------------------------------------ */

json_t *families_json(uint64_t families)
{
    json_t *names = json_array();
    for (size_t i = 0; i < pg_family_count(); i++)
        if (families >> i & 1)
            json_array_append_new(names, json_string(pg_family_name(pg_family_at(i))));
    return names;
}

/* A line for each size: the stride of each subject, then "facts STRIDE by SUBJECT". */
static json_t *shares_json(const plan *p, const segment *s)
{
    json_t *shares = json_array();
    CLEANUP(text_free) text line = {0};
    for (unsigned n = s->sizes.min; n <= s->sizes.max; n++) {
        const share *shared = &s->shares[n];
        text_clear(&line);
        for (size_t who = 0; who < p->subjects.count; who++)
            text_format(&line, "%" PRIu64 " ", shared->strides[who]);
        text_format(&line, "facts %" PRIu64 " by %zu", shared->facts_stride, shared->facts_subject);
        json_array_append_new(shares, string_of(text_string(&line)));
    }
    return shares;
}

static json_t *segment_json(const plan *p, const segment *s)
{
    json_t *json = json_pack("{s:s, s:i, s:i, s:I, s:I, s:I}", "kind", kinds[s->kind], "min_n",
                             s->sizes.min, "max_n", s->sizes.max, "first", (json_int_t)s->first,
                             "cases", (json_int_t)s->count, "chunk", (json_int_t)s->chunk_size);
    if (s->kind == SEGMENT_RANDOM)
        json_object_set_new(json, "families", families_json(s->families));
    if (s->kind == SEGMENT_BATCHES) {
        json_object_set_new(json, "content", json_string(batch_content_name(s->recipe.content)));
        json_object_set_new(json, "order", json_string(batch_order_name(s->recipe.order)));
    }
    if (s->kind == SEGMENT_FEW_RUNS)
        json_object_set_new(json, "core_n", json_integer(s->core_n));
    if (s->scattered)
        json_object_set_new(json, "scattered", json_true());
    json_object_set_new(json, "strides", shares_json(p, s));
    return json;
}

static json_t *listed_hash(const plan *p)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < p->listed.count; i++)
        hash = pg_hash_bytes(hash, p->listed.cases[i].entries, p->listed.cases[i].n) + 1;
    return string_of_number(hash);
}

json_t *plan_json(const plan *p)
{
    json_t *subjects = json_array();
    json_auto_t *details = json_array();
    bool detailed = false;
    for (size_t i = 0; i < p->subjects.count; i++) {
        const subject_traits *about = subject_about(p->subjects.items[i]);
        json_array_append_new(subjects,
                              json_pack("s++", about->name, "/", pg_isa_name(about->settings.isa)));
        json_t *own = json_pack("{s:i, s:o}", "threads", about->settings.threads, "file",
                                string_of_number(about->identity));
        if (about->built_code != 0)
            json_object_set_new(own, "code", string_of_number(about->built_code));
        json_array_append_new(details, own);
        detailed |= about->settings.threads > 1 || about->identity != 0;
    }
    json_t *segments = json_array();
    for (size_t i = 0; i < p->segment_count; i++)
        json_array_append_new(segments, segment_json(p, &p->segments[i]));

    json_t *json = json_pack("{s:o, s:o, s:o, s:I, s:o}", "seed", string_of_number(p->seed),
                             "subjects", subjects, "segments", segments, "repeated",
                             (json_int_t)p->repeated, "listed_hash", listed_hash(p));
    if (p->thorough)
        json_object_set_new(json, "thorough", json_true());
    if (detailed)
        json_object_set_new(json, "subject_details", json_incref(details));
    return json;
}

/* ---- Reading ------------------------------------------------------------------------------ */

pg_status families_parse(const json_t *names, uint64_t *families, pg_error *error)
{
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (!name || !pg_family_find(name))
            return malformed("families", "names of families", error);
        *families |= family_bit(pg_family_find(name));
    }
    return PG_OK;
}

/* The request's name for a plug-in that a plan stores in printable form; else the stored name. */
static pg_status find_name(const request *asked, const char *stored, const char **name,
                           pg_error *error)
{
    *name = stored;
    if (!strchr(stored, '/'))
        return PG_OK;
    CLEANUP(text_free) text printable = {0};
    for (*name = NULL; (*name = text_next_item(&asked->solvers, *name));) {
        text_clear(&printable);
        text_add_printable(&printable, *name, strlen(*name));
        if (strcmp(text_string(&printable), stored) == 0)
            break;
    }
    return *name ? PG_OK
                 : PG_FAIL(error, PG_BAD_INPUT, "its plan has a plug-in: name it with --solvers");
}

/* `stored` is "NAME/ISA", and is cut at the last slash. */
static pg_status restore_subject(const request *asked, char *stored, const json_t *details, plan *p,
                                 pg_error *error)
{
    subject_settings settings = solver_settings(asked, p);
    char *slash = strrchr(stored, '/');
    if (!slash || !pg_isa_parse(slash + 1, &settings.isa))
        return malformed("subjects", "a solver and an instruction set for each", error);
    if (!pg_isa_available(settings.isa))
        return PG_FAIL(error, PG_BAD_INPUT,
                       "its plan needs %s, which this processor lacks or PERMGAME_ISA rules out",
                       pg_isa_name(settings.isa));
    *slash = '\0';
    uint64_t threads = 0;
    uint64_t identity = 0;
    if (details) {
        PG_TRY(member_count(details, "threads", PG_MAX_THREADS, &threads, error));
        PG_TRY(parse_number(member_string(details, "file"), 0, UINT64_MAX, &identity, error));
    }
    settings.threads = (unsigned)threads;

    const char *name;
    PG_TRY(find_name(asked, stored, &name, error));
    PG_TRY(subject_list_open(&p->subjects, name, &settings, error));
    const subject_traits *about = subject_about(p->subjects.items[p->subjects.count - 1]);
    if (about->identity != identity)
        return PG_FAIL(error, PG_BAD_INPUT, "%.200s has changed since this was written", stored);
    const json_t *stored_code = json_object_get(details, "code"); /* older plans lack it */
    json_auto_t *code = string_of_number(about->built_code);
    if (stored_code && !json_equal(stored_code, code))
        return PG_FAIL(error, PG_BAD_INPUT,
                       "%.200s has changed since this was written: it builds to other code, so a "
                       "header, the compiler or its flags differ",
                       stored);
    return PG_OK;
}

static pg_status restore_subjects(const request *asked, const json_t *stored, plan *p,
                                  pg_error *error)
{
    const json_t *names = json_object_get(stored, "subjects");
    const json_t *details = json_object_get(stored, "subject_details");
    subject_list_close(&p->subjects);
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        CLEANUP(free_pointer) char *copy = allocated(strdup(name ? name : ""));
        PG_TRY(restore_subject(asked, copy, json_array_get(details, i), p, error));
    }
    return PG_OK;
}

static bool take_number(const char **line, const char *before, uint64_t *number)
{
    const size_t skipped = strlen(before);
    if (strncmp(*line, before, skipped) != 0)
        return false;
    char *end;
    *number = strtoull(*line + skipped, &end, 10);
    const bool found = end > *line + skipped;
    *line = end;
    return found;
}

/* False unless the line is complete, and a solver that takes that size sees every case. */
static bool read_share(const plan *p, const char *line, unsigned n, share *shared)
{
    bool covered = false;
    for (size_t who = 0; who < p->subjects.count; who++) {
        uint64_t *stride = &shared->strides[who];
        if (!take_number(&line, "", stride) ||
            (*stride > 0 && n > subject_about(p->subjects.items[who])->max_n))
            return false;
        covered |= *stride == 1;
    }
    uint64_t by;
    if (!take_number(&line, " facts", &shared->facts_stride) || !take_number(&line, " by", &by) ||
        by >= p->subjects.count)
        return false;
    shared->facts_subject = (size_t)by;
    return covered && n <= subject_about(p->subjects.items[by])->max_n;
}

static bool holds_real_cases(const plan *p, const segment *s)
{
    if (s->sizes.min < 1 || s->sizes.min > s->sizes.max || s->count == 0 || s->chunk_size == 0)
        return false;
    if (s->kind == SEGMENT_RANDOM)
        return families_at(s->families, s->sizes.min) != 0;
    if (s->kind == SEGMENT_FEW_RUNS)
        return s->core_n > 0;
    if (s->kind == SEGMENT_RANKS)
        return s->sizes.min == s->sizes.max && s->first + s->count <= pg_factorial(s->sizes.min);
    if (s->kind != SEGMENT_LISTED || s->first + s->count > p->listed.count)
        return false;
    for (const pg_perm *c = p->listed.cases + s->first; c < p->listed.cases + s->first + s->count;
         c++)
        if (c->n < s->sizes.min || c->n > s->sizes.max)
            return false;
    return true;
}

static bool lists_size(const plan *p, const segment *s, unsigned n)
{
    for (uint64_t i = 0; s->kind == SEGMENT_LISTED && i < s->count; i++)
        if (p->listed.cases[s->first + i].n == n)
            return true;
    return s->kind != SEGMENT_LISTED;
}

static pg_status restore_segment(const json_t *json, plan *p, pg_error *error)
{
    segment s = {.path_at = SIZE_MAX};
    while (s.kind < SEGMENT_KINDS && strcmp(member_string(json, "kind"), kinds[s.kind]) != 0)
        s.kind++;
    uint64_t min_n;
    uint64_t max_n;
    uint64_t core_n = 0;
    PG_TRY(member_count(json, "min_n", PG_MAX_N, &min_n, error));
    PG_TRY(member_count(json, "max_n", PG_MAX_N, &max_n, error));
    PG_TRY(member_count(json, "first", INT64_MAX, &s.first, error));
    PG_TRY(member_count(json, "cases", INT64_MAX, &s.count, error));
    PG_TRY(member_count(json, "chunk", MAX_CHUNK, &s.chunk_size, error));
    PG_TRY(families_parse(json_object_get(json, "families"), &s.families, error));
    if (s.kind == SEGMENT_FEW_RUNS)
        PG_TRY(member_count(json, "core_n", PG_MAX_N, &core_n, error));
    s.core_n = (unsigned)core_n;
    s.sizes = (size_range){(unsigned)min_n, (unsigned)max_n};
    if (s.kind == SEGMENT_KINDS || !holds_real_cases(p, &s))
        return malformed("segments", "cases that exist", error);

    share *shares = plan_add(p, s)->shares;
    const json_t *lines = json_object_get(json, "strides");
    for (unsigned n = s.sizes.min; n <= s.sizes.max; n++) {
        const char *line = json_string_value(json_array_get(lines, n - s.sizes.min));
        if (lists_size(p, &s, n) && !read_share(p, line ? line : "", n, &shares[n]))
            return malformed("strides", "a solver for every case", error);
    }
    return PG_OK;
}

pg_status plan_restore(const request *asked, const json_t *stored, plan *p, pg_error *error)
{
    json_auto_t *hash = listed_hash(p);
    const bool same_listed = json_equal(hash, json_object_get(stored, "listed_hash"));
    if (!same_listed)
        return PG_FAIL(error, PG_BAD_INPUT, "its plan has other --input files");
    PG_TRY(parse_number(member_string(stored, "seed"), 0, UINT64_MAX, &p->seed, error));
    p->thorough = member_is_true(stored, "thorough");
    PG_TRY(restore_subjects(asked, stored, p, error));

    const json_t *segments = json_object_get(stored, "segments");
    plan_drop_segments(p);
    for (size_t i = 0; i < json_array_size(segments); i++)
        PG_TRY(restore_segment(json_array_get(segments, i), p, error));
    uint64_t repeated;
    PG_TRY(member_count(stored, "repeated", p->segment_count, &repeated, error));
    p->repeated = (size_t)repeated;
    if (repeated > 0 && p->seconds == 0)
        return PG_FAIL(error, PG_BAD_INPUT, "its plan has no end: add --time SECONDS");
    p->required_chunks = repeated > 0 ? 0 : plan_chunk_count(p);
    return PG_OK;
}

/* ---- Comparing ------------------------------------------------------------------------------- */

/* Release 0.1.0 had so many. None is ever removed, so a plan with as many may mean all of them. */
#define FIRST_SOLVER_COUNT 7
#define FIRST_FAMILY_COUNT 11

static bool same_member(const json_t *a, const json_t *b, const char *key)
{
    const json_t *in_a = json_object_get(a, key);
    const json_t *in_b = json_object_get(b, key);
    return in_a == in_b || json_equal(in_a, in_b);
}

const char *plan_difference(const json_t *a, const json_t *b)
{
    if (!same_member(a, b, "seed"))
        return "seed";
    if (!same_member(a, b, "subjects"))
        return "solvers or their instruction sets";
    if (!same_member(a, b, "subject_details"))
        return "solvers' threads, or in a plug-in's file or built code";
    return json_equal(a, b) ? NULL : "cases";
}

/* An endless plan may go on for another --time than it had. */
static bool same_options(const request *asked, const char *stored)
{
    request same_time = *asked;
    const char *time = strstr(stored, " --time ");
    if (time && request_is_endless(asked))
        same_time.seconds = strtod(time + strlen(" --time "), NULL);
    CLEANUP(text_free) text typed = {0};
    CLEANUP(text_free) text printable = {0};
    request_describe(&same_time, &typed);
    text_add_plain(&printable, text_string(&typed));
    return strcmp(text_string(&printable), stored) == 0;
}

/* Without --random, the planner gives each size a power of two. */
static bool is_sized_by_cost(const json_t *part)
{
    const double sizes = member_number(part, "max_n") - member_number(part, "min_n") + 1;
    return exp2(floor(log2(member_number(part, "cases") / sizes))) * sizes ==
           member_number(part, "cases");
}

static bool same_segment(const request *asked, const json_t *fresh, const json_t *stored)
{
    if (!same_member(fresh, stored, "kind") || !same_member(fresh, stored, "min_n") ||
        !same_member(fresh, stored, "max_n"))
        return false;
    const json_t *families = json_object_get(stored, "families");
    if (!families)
        return same_member(fresh, stored, "cases");
    return (asked->families ? same_member(fresh, stored, "families")
                            : json_array_size(families) >= FIRST_FAMILY_COUNT) &&
           (asked->random.given ? same_member(fresh, stored, "cases") : is_sized_by_cost(stored));
}

/* Release 0.1.0 stored no options. Its default plan has no few runs, and may end sooner. */
static bool same_as_in_first_release(const request *asked, const json_t *fresh,
                                     const json_t *stored)
{
    const bool same_solvers =
        asked->solvers.size > 0 || asked->isa.given
            ? same_member(fresh, stored, "subjects")
            : json_array_size(json_object_get(stored, "subjects")) >= FIRST_SOLVER_COUNT;
    const bool repeats = member_number(stored, "repeated") > 0;
    if (!same_solvers || asked->thorough || asked->solver_threads > 1 ||
        repeats != request_is_endless(asked))
        return false;

    const json_t *ours = json_object_get(fresh, "segments");
    const json_t *theirs = json_object_get(stored, "segments");
    size_t matched = 0;
    for (size_t i = 0; i < json_array_size(ours); i++) {
        const json_t *part = json_array_get(ours, i);
        if (strcmp(member_string(part, "kind"), kinds[SEGMENT_FEW_RUNS]) == 0)
            continue;
        if (matched == json_array_size(theirs))
            return request_is_default(asked) && asked->sizes.min == 0 &&
                   member_number(part, "min_n") > PG_JUDGE_MAX_N;
        if (!same_segment(asked, part, json_array_get(theirs, matched++)))
            return false;
    }
    return matched == json_array_size(theirs);
}

const char *plan_mismatch(const request *asked, const json_t *fresh, const json_t *stored,
                          const char *stored_options)
{
    const bool asked_alike = stored_options ? same_options(asked, stored_options)
                                            : same_as_in_first_release(asked, fresh, stored);
    return asked_alike && same_member(fresh, stored, "seed") ? NULL
                                                             : plan_difference(fresh, stored);
}
