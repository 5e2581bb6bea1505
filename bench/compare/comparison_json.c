/* A comparison as JSON, written and read back. docs/regressions.md lists the fields. */
#include "compare/comparison.h"

#define FORMAT 1

static const char *const units[QUANTITY_COUNT] = {
    [QUANTITY_SECONDS] = "s",
    [QUANTITY_INSTRUCTIONS] = "instructions",
    [QUANTITY_ITEM_RATE] = "items/s",
    [QUANTITY_BYTE_RATE] = "bytes/s",
};

/* Paths and programs' output need not be UTF-8, as JSON must. */
static json_t *string_of(const char *bytes)
{
    json_t *string = json_string(bytes);
    if (string)
        return string;
    text printable = {0};
    text_add_plain(&printable, bytes);
    string = json_string(printable.bytes);
    text_free(&printable);
    return string;
}

static json_t *row_to_json(const row *one)
{
    return json_pack("{so ss ss so so so so so sI so}", "name", string_of(text_string(&one->name)),
                     "status", row_status_name(one->status), "unit", units[one->quantity], "old",
                     number_or_null(one->values[OLD]), "new", number_or_null(one->values[NEW]),
                     "change", number_or_null(one->change), "low", number_or_null(one->low), "high",
                     number_or_null(one->high), "samples", (json_int_t)one->samples, "detail",
                     string_of(text_string(&one->detail)));
}

void comparison_write_json(const comparison *result, text *out)
{
    json_t *rows = json_array(), *notes = json_array();
    for (size_t i = 0; i < result->count; i++)
        out->failed |= json_array_append_new(rows, row_to_json(&result->rows[i])) != 0;
    for (const char *note = NULL; (note = text_next_item(&result->notes, note));)
        out->failed |= json_array_append_new(notes, string_of(note)) != 0;
    json_t *document =
        json_pack("{si ss ss ss so so sf so so}", "format", FORMAT, "command", "compare", "verdict",
                  comparison_verdict(result), "method", result->method, "old",
                  string_of(result->sides[OLD]), "new", string_of(result->sides[NEW]), "threshold",
                  result->threshold, "benchmarks", rows, "notes", notes);
    document_write(document, out);
    json_decref(document);
}

static bool read_row(const json_t *source, row *one)
{
    while (one->status < ROW_STATUS_COUNT &&
           strcmp(row_status_name(one->status), member_string(source, "status")) != 0)
        one->status++;
    while (one->quantity < QUANTITY_COUNT &&
           strcmp(units[one->quantity], member_string(source, "unit")) != 0)
        one->quantity++;
    for (int side = OLD; side < SIDES; side++)
        one->values[side] = member_number(source, side_names[side]);
    one->change = member_number(source, "change");
    one->low = member_number(source, "low");
    one->high = member_number(source, "high");
    one->samples = (size_t)json_integer_value(json_object_get(source, "samples"));
    text_add(&one->detail, member_string(source, "detail"));
    return one->name.size > 0 && one->status < ROW_STATUS_COUNT && one->quantity < QUANTITY_COUNT;
}

pg_status comparison_read(const json_t *document, comparison *result, pg_error *error)
{
    *result = (comparison){member_string(document, "method"),
                           {member_string(document, "old"), member_string(document, "new")},
                           member_number(document, "threshold")};
    const json_t *rows = json_object_get(document, "benchmarks");
    if (member_number(document, "format") != FORMAT || json_array_size(rows) == 0 ||
        !(result->threshold > 0))
        return PG_FAIL(error, PG_BAD_INPUT,
                       "expected a comparison with a \"format\" of %d, a \"threshold\" and "
                       "\"benchmarks\"",
                       FORMAT);
    PG_TRY(comparison_reserve(result, json_array_size(rows), error));
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *source = json_array_get(rows, i);
        if (!read_row(source, comparison_add(result, member_string(source, "name"))))
            return PG_FAIL(error, PG_BAD_INPUT,
                           "benchmarks[%zu]: expected a \"name\", and a known \"status\" and "
                           "\"unit\"",
                           i);
    }
    const json_t *notes = json_object_get(document, "notes");
    for (size_t i = 0; i < json_array_size(notes); i++)
        if (json_is_string(json_array_get(notes, i)))
            comparison_note(result, json_string_value(json_array_get(notes, i)));
    return text_status(&result->notes, error);
}
