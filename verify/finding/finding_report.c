#include "verify/finding/finding_report.h"

#include <string.h>

#include "support/messages.h"
#include "verify/finding/finding_files.h"
#include "verify/finding/finding_text.h"

#define STDERR_EXCERPT 2048

static json_t *cases_json(const attempt *shown)
{
    json_t *cases = json_array();
    for (size_t i = 0; i < shown->count; i++) {
        json_t *row = json_array();
        for (unsigned k = 0; k < shown->cases[i].n; k++)
            json_array_append_new(row, json_integer(shown->cases[i].entries[k]));
        json_array_append_new(cases, row);
    }
    return cases;
}

static json_t *winners_json(const pg_winner *winners, size_t count)
{
    json_t *names = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(names, json_string(pg_winner_name(winners[i])));
    return names;
}

static json_t *confirmation_json(const finding *f)
{
    json_t *names = json_array();
    for (size_t i = 0; i < f->confirmed_count; i++)
        json_array_append_new(names, json_string(subject_about(f->confirmed_by[i])->name));
    return names;
}

static json_t *source_json(const finding *f)
{
    if (!f->source_file)
        return json_null();
    return json_pack("{s:o, s:o}", "file", string_of_bytes(f->source_file, strlen(f->source_file)),
                     "case",
                     f->source_case ? json_integer((json_int_t)f->source_case) : json_null());
}

/* The end, where a program says why it failed. */
static json_t *stderr_json(const text *printed)
{
    const size_t size = printed->size < STDERR_EXCERPT ? printed->size : STDERR_EXCERPT;
    return string_of_bytes(text_string(printed) + printed->size - size, size);
}

static json_t *finding_json(const finding *f, const finding_parts *parts)
{
    const attempt *shown = &f->shown;
    const subject_traits *about = subject_about(f->suspect);
    const size_t answers = shown->run.verdict == VERDICT_WRONG_ANSWER ? shown->count : 0;
    /* clang-format off */
    return json_pack("{s:s, s:s, s:b, s:I, s:o, s:o, s:o, s:o, s:b, s:b, s:b, s:o, s:s?,"
                     " s:o, s:o, s:o, s:o, s:o, s:o, s:o}",
        "subject", about->name,
        "isa", pg_isa_name(about->settings.isa),
        "sanitized", about->sanitized,
        "index", (json_int_t)f->index,
        "source", source_json(f),
        "cases", cases_json(shown),
        "expected", winners_json(shown->expected, shown->has_expected ? shown->count : 0),
        "actual", winners_json(shown->actual, answers),
        "minimal", f->minimal,
        "passes_alone", f->passes_alone,
        "depends_on_place", f->depends_on_place,
        "confirmed_by", confirmation_json(f),
        "fact", shown->fact,
        "reason", string_of_text(&parts->reason),
        "detail", string_of_text(&shown->run.detail),
        "output", string_of_excerpt(&shown->run.process.output),
        "stderr", stderr_json(&shown->run.process.stderr_text),
        "input_file", string_of_excerpt(&parts->path),
        "original_file", string_of_excerpt(&f->original_path),
        "replay", string_of_text(&parts->replay));
    /* clang-format on */
}

pg_status finding_publish(const finding *f, const request *asked, report *r, pg_error *error)
{
    finding_parts parts = {{0}};
    if (!f->cannot_start && finding_save(f, asked, &parts.path, error) != PG_OK)
        say("%s", error->message); /* the finding is still told */
    if (parts.path.size > 0)
        finding_add_replay(f, asked, parts.path.bytes, &parts.replay);
    finding_reason(f, &parts.reason);

    r->verdict = f->flaky ? VERDICT_FLAKY : f->shown.run.verdict;
    r->finding_index = f->index;
    r->finding = finding_json(f, &parts);
    finding_describe(f, asked, &parts, &r->message);
    text_free(&parts.path);
    text_free(&parts.replay);
    text_free(&parts.reason);
    return PG_OK;
}
