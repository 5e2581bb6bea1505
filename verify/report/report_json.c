#include "verify/report/report_json.h"

#include "verify/plan/plan_json.h"
#include <math.h>

static json_t *sizes_json(const report *r)
{
    json_t *sizes = json_array();
    for (unsigned n = 1; n <= PG_MAX_N; n++) {
        const size_tally *size = &r->tally.sizes[n];
        if (size->cases == 0)
            continue;
        /* clang-format off */
        json_array_append_new(sizes, json_pack("{s:i, s:I, s:I, s:I, s:b, s:I, s:I, s:I, s:I}",
            "n", n,
            "cases", (json_int_t)size->cases,
            "alice", (json_int_t)size->alice,
            "bob", (json_int_t)(size->cases - size->alice),
            "exhaustive", report_is_exhaustive(r, n),
            "distinct_at_most", (json_int_t)report_distinct(r, n),
            "ranked", (json_int_t)size->ranked,
            "cross_checked", (json_int_t)size->crossed,
            "facts_checked", (json_int_t)size->facts));
        /* clang-format on */
    }
    return sizes;
}

static json_t *subject_json(const report *r, size_t index)
{
    const report_subject *who = &r->subjects[index];
    const uint64_t *seen = r->tally.seen[index];
    json_t *sizes = json_array();
    for (unsigned n = 1; n <= PG_MAX_N; n++)
        if (seen[n] > 0)
            json_array_append_new(sizes,
                                  json_pack("{s:i, s:I}", "n", n, "cases", (json_int_t)seen[n]));
    json_t *json = json_pack("{s:o, s:s, s:I, s:o}", "name", string_of(text_string(&who->name)),
                             "isa", pg_isa_name(who->settings.isa), "cases",
                             (json_int_t)tally_seen(&r->tally, index), "sizes", sizes);
    if (who->settings.threads > 1)
        json_object_set_new(json, "threads", json_integer(who->settings.threads));
    if (who->sanitized)
        json_object_set_new(json, "sanitized", json_true());
    return json;
}

static json_t *program_json(const report *r)
{
    /* clang-format off */
    return json_pack("{s:s?, s:s?, s:I, s:I, s:I, s:f, s:f, s:f, s:I, s:I}",
        "language", r->language,
        "entry", r->entry,
        "launches", (json_int_t)r->tally.launches,
        "full_batches", (json_int_t)r->tally.full_batches,
        "saved_cases", (json_int_t)r->tally.saved,
        "cpu_seconds", r->tally.cpu_seconds,
        "slowest_batch_seconds", r->tally.slowest,
        "time_limit_seconds", fmax(r->limits.cpu_seconds, r->tally.slowest_limit),
        "peak_memory_bytes", (json_int_t)r->tally.peak_memory,
        "memory_limit_bytes", (json_int_t)r->limits.memory);
    /* clang-format on */
}

static json_t *shard_json(const report *r)
{
    return json_pack("{s:I, s:I, s:I, s:b}", "index", (json_int_t)r->shard.index, "count",
                     (json_int_t)r->shard.count, "chunks_done", (json_int_t)r->chunks_done,
                     "complete", r->complete);
}

static json_t *inputs_json(const report *r)
{
    json_t *inputs = r->input_count > 0 ? json_array() : NULL;
    for (const report_input *input = r->inputs; inputs && input < r->inputs + r->input_count;
         input++)
        json_array_append_new(inputs,
                              json_pack("{s:o, s:I, s:b, s:s}", "file",
                                        string_of_bytes(input->file.bytes, input->file.size),
                                        "cases", (json_int_t)input->cases, "exact", input->exact,
                                        "result", input->result));
    return inputs;
}

json_t *report_as_json(const report *r)
{
    json_t *subjects = json_array();
    for (size_t who = 0; who < r->subject_count; who++)
        json_array_append_new(subjects, subject_json(r, who));
    /* clang-format off */
    json_t *json = json_pack("{s:i, s:s, s:s, s:s, s:s, s:o, s:I, s:f, s:b, s:o, s:o, s:o, s:o*}",
        "format", REPORT_FORMAT,
        "command", r->command,
        "version", r->version,
        "options", text_string(&r->options) + (r->options.size > 0),
        "verdict", verdict_name(r->verdict),
        "seed", string_of_number(r->seed),
        "cases", (json_int_t)tally_cases(&r->tally),
        "seconds", r->seconds,
        "legal_only", r->legal_only,
        "sizes", sizes_json(r),
        "families", families_json(r->tally.families),
        "subjects", subjects,
        "inputs", inputs_json(r));
    /* clang-format on */
    if (r->of_solution)
        json_object_set_new(json, "program", program_json(r));
    const char *key;
    json_t *value;
    json_object_foreach(r->extra, key, value) json_object_set_new(json, key, json_incref(value));
    CLEANUP(text_free) text notes = {0};
    text_add_lines(&notes, text_string(&r->remarks));
    json_object_set_new(json, "notes", array_of_list(&notes));
    json_object_set_new(json, "warnings", array_of_list(&r->warnings));
    json_object_set_new(json, "finding",
                        r->stored_finding ? json_incref(r->stored_finding) : json_null());
    json_object_set_new(json, "message", string_of(text_string(&r->message)));
    json_object_set_new(json, "shard", shard_json(r));
    json_object_set_new(json, "plan", r->plan ? json_incref(r->plan) : json_null());
    return json;
}

void report_json(const report *r, text *out)
{
    json_auto_t *json = report_as_json(r);
    write_json(json, out);
}

/* Without `printed`, only the files are written. */
static int deliver_forms(json_t *json, const request *asked, bool printed, int code)
{
    json_object_set_new(json, "date", today_json());
    CLEANUP(document_free) document doc = {0};
    pg_error error;
    if (report_describe(json, &doc, &error) != PG_OK)
        return say_error(&error);
    output files[] = {{asked->json}, {asked->junit}, {asked->csv}, {asked->markdown}};
    if (asked->json)
        write_json(json, &files[0].content);
    if (asked->junit)
        report_write_junit(json, &files[1].content);
    if (asked->csv)
        report_write_csv(json, &files[2].content);
    if (asked->markdown)
        document_write_markdown(&doc, &files[3].content);
    return document_deliver(printed ? &doc : &(document){0}, NULL, files, PG_COUNT(files), code);
}

int report_deliver(json_t *json, const request *asked, int code)
{
    return deliver_forms(json, asked, true, code);
}

int report_finish(report *r, const request *asked, const pg_error *trouble)
{
    if (!r->command[0])
        return say_error(trouble);
    report_settle(r, trouble);
    int code = verdict_exit_code(r->verdict);
    if (trouble->status != PG_OK) {
        const int troubled = say_error(trouble);
        code = r->stored_finding && trouble->status != PG_INTERRUPTED ? code : troubled;
    }
    /* A refusal has been told on stderr. The files are still written, lest they say "pass". */
    const bool refused = code == EXIT_USAGE && tally_cases(&r->tally) == 0;
    json_auto_t *json = report_as_json(r);
    return deliver_forms(json, asked, !refused, code);
}
