#include "verify/report/report_json.h"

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

static json_t *source_json(const finding *f)
{
    if (f->source_file.size == 0)
        return json_null();
    return json_pack("{s:o, s:o}", "file",
                     string_of_bytes(f->source_file.bytes, f->source_file.size), "case",
                     f->source_case ? json_integer((json_int_t)f->source_case) : json_null());
}

/* The end, where a program says why it failed. */
static json_t *stderr_json(const text *printed)
{
    const size_t size = printed->size < STDERR_EXCERPT ? printed->size : STDERR_EXCERPT;
    return string_of_bytes(text_string(printed) + printed->size - size, size);
}

static json_t *cause_json(const finding *f)
{
    if (f->cause.size == 0)
        return json_null();
    return json_pack("{s:s, s:s}", "id", f->cause_id.bytes, "text", f->cause.bytes);
}

static json_t *location_json(const finding *f)
{
    if (f->file.size == 0)
        return json_null();
    return json_pack("{s:o, s:I}", "file", string_of(f->file.bytes), "line", (json_int_t)f->line);
}

static json_t *growth_json(growth measured)
{
    if (measured.factor == 0)
        return json_null();
    return json_pack("{s:i, s:i, s:f}", "from_n", (int)measured.from_n, "to_n", (int)measured.to_n,
                     "factor", measured.factor);
}

json_t *finding_json(const finding *f)
{
    const attempt *shown = &f->shown;
    const size_t answers = shown->run.verdict == VERDICT_WRONG_ANSWER ? shown->count : 0;
    /* clang-format off */
    return json_pack("{s:s, s:s, s:b, s:I, s:o, s:o, s:o, s:o, s:b, s:b, s:b, s:o, s:s?,"
                     " s:o, s:o, s:o, s:o, s:s?, s:o, s:o, s:o, s:o, s:o, s:o, s:o}",
        "subject", text_string(&f->subject),
        "isa", pg_isa_name(f->isa),
        "sanitized", shown->sanitized,
        "index", (json_int_t)f->index,
        "source", source_json(f),
        "cases", cases_json(shown),
        "expected", winners_json(shown->expected, shown->has_expected ? shown->count : 0),
        "actual", winners_json(shown->actual, answers),
        "minimal", f->minimal,
        "passes_alone", f->passes_alone,
        "depends_on_place", f->depends_on_place,
        "confirmed_by", array_of_list(&f->confirmed_by),
        "fact", shown->fact,
        "reason", string_of(text_string(&f->reason)),
        "cause", cause_json(f),
        "growth", growth_json(f->growth),
        "detail", string_of(text_string(&shown->run.detail)),
        "sanitizer", f->complaint.bytes,
        "location", location_json(f),
        "output", string_of_excerpt(&shown->run.process.output),
        "stderr", stderr_json(&shown->run.process.stderr_text),
        "input_file", string_of_excerpt(&f->path),
        "original_file", string_of_excerpt(&f->original_path),
        "replay", string_of(text_string(&f->replay)),
        "run", string_of(text_string(&f->run_line)));
    /* clang-format on */
}
