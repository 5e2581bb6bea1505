#include "verify/report/report.h"

#include <math.h>

#include "process/words.h"
#include "subject/error_line.h"
#include "verify/finding/record.h"
#include "verify/plan/plan_json.h"

#define LONGER_RUN_FACTOR 10
#define LONGER_RUN_SECONDS 600

void report_start(report *r, const request *asked)
{
    snprintf(r->command, sizeof r->command, "%s", asked->command);
    snprintf(r->version, sizeof r->version, "%s", pg_version());
    r->verdict = VERDICT_INCOMPLETE;
    r->seed = asked->seed.value;
    r->shard = asked->shard;
    request_describe(asked, &r->options);
}

void report_add_subject(report *r, const subject *who)
{
    const subject_traits *about = subject_about(who);
    report_subject *added = &r->subjects[r->subject_count++];
    *added = (report_subject){.settings = about->settings, .sanitized = about->sanitized};
    added->max_n = !about->reference && about->max_n < PG_JUDGE_MAX_N ? about->max_n : 0;
    text_add(&added->name, about->name);
}

void report_set_solution(report *r, const subject_traits *about)
{
    r->of_solution = true;
    r->limits = about->settings.limits;
    r->language = about->language;
    r->entry = !about->command ? NULL : about->driven ? "function" : "program";
}

void report_take_finding(report *r, finding *f)
{
    r->finding = allocate(1, sizeof *f);
    *r->finding = *f;
    *f = (finding){0};
    r->verdict = finding_verdict(r->finding);
    r->stored_finding = json_incref(r->finding->json);
    finding_write_words(r->stored_finding, &r->message);
}

void report_set_build_error(report *r, const text *printed, const text *sources)
{
    r->verdict = VERDICT_BUILD_ERROR;
    unsigned long line;
    const char *file = error_line_find_build_error(text_string(printed), sources, &line);
    report_set_field(r, "location", location_json(file, line));
    report_set_field(r, "build_output", string_of(text_string(printed)));
}

void report_set_field(report *r, const char *key, json_t *value)
{
    if (!r->extra)
        r->extra = json_object();
    json_object_set_new(r->extra, key, value);
}

void report_free(report *r)
{
    if (r->finding)
        finding_free(r->finding);
    free(r->finding);
    for (size_t i = 0; i < r->subject_count; i++)
        text_free(&r->subjects[i].name);
    json_decref(r->plan);
    json_decref(r->extra);
    json_decref(r->stored_finding);
    text_free(&r->options);
    text_free(&r->message);
    text_free(&r->notes);
    text_free(&r->warnings);
    memset(r, 0, sizeof *r);
}

static bool report_is_exhaustive(const report *r, unsigned n)
{
    return r->tally.sizes[n].ranked == population(n, r->legal_only);
}

unsigned report_exhaustive_size(const report *r)
{
    unsigned n = r->legal_only; /* n = 1 has no legal case */
    while (n < PG_MAX_RANK_N && report_is_exhaustive(r, n + 1))
        n++;
    return n;
}

/* A bound on how many of the cases of size n differ. */
static uint64_t report_distinct(const report *r, unsigned n)
{
    /* Random cases are never increasing, but those of a file may be. */
    const bool drawn = r->tally.families != 0 && r->tally.sizes[n].ranked == 0;
    const bool listed = r->tally.families == 0 && r->tally.sizes[n].ranked == 0;
    const uint64_t most = population(n, drawn || (r->legal_only && !listed));
    return r->tally.sizes[n].cases < most ? r->tally.sizes[n].cases : most;
}

void report_settle(report *r, const pg_error *trouble)
{
    if (r->stored_finding)
        return;
    text_clear(&r->message);
    if (trouble->status != PG_OK)
        text_add_plain(&r->message, trouble->message);
    else if (!r->complete)
        text_add(&r->message, "time ran out before the plan was done");
    else if (tally_cases(&r->tally) == 0 && r->tally.raw_malformed == 0)
        text_add(&r->message, "nothing was checked");
    if (r->verdict != VERDICT_BUILD_ERROR)
        r->verdict =
            r->message.size > 0 || trouble->status != PG_OK ? VERDICT_INCOMPLETE : VERDICT_PASS;
}

/* ---- What a finished run adds to its totals -------------------------------------------------- */

/* The cases that passed are the first of the plan, so they tell which files are through. */
void report_add_inputs(report *r, const request *asked, const plan *p)
{
    if (asked->inputs.count == 0 || r->shard.count > 1 || asked->checkpoint)
        return;
    const uint64_t passed = tally_cases(&r->tally);
    uint64_t before = 0;
    json_t *inputs = json_array();
    for (size_t i = 0; i < p->segment_count; i++) {
        const segment *s = &p->segments[i];
        const char *path = plan_path(p, s);
        const bool failed =
            r->finding && r->finding->index >= before && r->finding->index < before + s->count;
        before += s->count;
        const char *result = failed             ? verdict_name(r->verdict)
                             : passed >= before ? verdict_name(VERDICT_PASS)
                                                : "not reached";
        if (path)
            json_array_append_new(inputs,
                                  json_pack("{s:o, s:I, s:b, s:b, s:s}", "file",
                                            string_of_bytes(path, strlen(path)), "cases",
                                            (json_int_t)s->count, "exact", s->exact, "rewritten",
                                            r->of_solution && s->rewritten, "result", result));
    }
    report_set_field(r, "inputs", inputs);
}

static void add_longer_run(report *r, const request *asked, const subject_traits *about)
{
    CLEANUP(text_free) text words = {0}, line = {0};
    WORDS_ADD(&words, "check", "--time");
    WORDS_FORMAT(&words, "%.0f", fmax(LONGER_RUN_SECONDS, LONGER_RUN_FACTOR * asked->seconds));
    WORDS_ADD(&words, "--seed", "random");
    add_replay_command(&words, &asked->settings, &about->operands, &line);
    report_set_field(r, "longer_run", string_of(line.bytes));
}

/* The pass is true of the limit that the user gave. */
static void warn_of_judge(report *r, const subject_traits *about)
{
    if (about->settings.time_rule != TIME_AS_GIVEN || about->judge_seconds == 0 ||
        r->tally.slowest <= about->judge_seconds)
        return;
    WORDS_FORMAT(&r->warnings, "the slowest batch took %s, and the judge allows %s only %g s.",
                 format_seconds(r->tally.slowest).chars,
                 about->language ? about->language : "a plug-in", about->judge_seconds);
}

void report_add_remarks(report *r, const request *asked, const subject *who)
{
    if (r->finding || !r->complete || tally_cases(&r->tally) == 0)
        return;
    const subject_traits *about = subject_about(who);
    add_longer_run(r, asked, about);
    warn_of_judge(r, about);
}

/* ---- The JSON, and every form that is made from it ------------------------------------------- */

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
    if (who->max_n > 0)
        json_object_set_new(json, "max_n", json_integer((json_int_t)who->max_n));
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

json_t *report_as_json(const report *r)
{
    json_t *subjects = json_array();
    for (size_t who = 0; who < r->subject_count; who++)
        json_array_append_new(subjects, subject_json(r, who));
    /* clang-format off */
    json_t *json = json_pack("{s:i, s:s, s:s, s:s, s:s, s:o, s:I, s:f, s:b, s:o, s:o, s:o}",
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
        "subjects", subjects);
    /* clang-format on */
    if (r->of_solution)
        json_object_set_new(json, "program", program_json(r));
    if (r->tally.raw_checked + r->tally.raw_malformed > 0)
        json_object_set_new(json, "raw",
                            json_pack("{s:I, s:I}", "checked", (json_int_t)r->tally.raw_checked,
                                      "malformed", (json_int_t)r->tally.raw_malformed));
    json_object_update(json, r->extra);
    json_object_set_new(json, "notes", array_of_list(&r->notes));
    json_object_set_new(json, "warnings", array_of_list(&r->warnings));
    json_object_set_new(json, "finding",
                        r->stored_finding ? json_incref(r->stored_finding) : json_null());
    CLEANUP(text_free) text message = {0};
    text_add(&message, text_string(&r->message));
    if (!r->stored_finding && message.size > 0) {
        json_object_set_new(json, "headline", string_of(message.bytes));
        text_format(&message, "\n%s", member_string(json, "build_output"));
    }
    json_object_set_new(json, "message", string_of(text_string(&message)));
    json_object_set_new(json, "shard", shard_json(r));
    json_object_set_new(json, "plan", r->plan ? json_incref(r->plan) : json_null());
    return json;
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
    const bool refused =
        (code == EXIT_USAGE && tally_cases(&r->tally) == 0) || r->subject_count == 0;
    json_auto_t *json = report_as_json(r);
    return deliver_forms(json, asked, !refused, code);
}
