/* A comparison as JSON, written and read back. docs/formats.md lists the fields. */
#include "compare/comparison.h"

#include <math.h>

#define FORMAT 1

static const char *const units[QUANTITY_COUNT] = {
    [QUANTITY_SECONDS] = "s",
    [QUANTITY_INSTRUCTIONS] = "instructions",
    [QUANTITY_ITEM_RATE] = "items/s",
    [QUANTITY_BYTE_RATE] = "bytes/s",
};

static json_t *row_to_json(const row *one)
{
    /* clang-format off */
    json_t *object = json_pack("{s:o, s:s, s:s, s:o, s:o, s:o, s:o, s:o, s:I, s:o}",
        "name", string_of(text_string(&one->name)),
        "status", row_status_name(one->status),
        "unit", units[one->quantity],
        "old", number_or_null(one->values[OLD]),
        "new", number_or_null(one->values[NEW]),
        "change", number_or_null(one->change),
        "low", number_or_null(one->low),
        "high", number_or_null(one->high),
        "samples", (json_int_t)one->samples,
        "detail", string_of(text_string(&one->detail)));
    /* clang-format on */
    if (one->cases > 0)
        json_object_set_new(object, "cases", json_integer((json_int_t)one->cases));
    if (one->least_threshold > 0)
        json_object_set_new(object, "least_threshold", json_real(one->least_threshold));
    if (isfinite(one->memory[OLD]) && isfinite(one->memory[NEW]))
        json_object_set_new(
            object, "memory",
            json_pack("{s:f, s:f}", "old", one->memory[OLD], "new", one->memory[NEW]));
    if (one->file.size > 0) {
        json_object_set_new(object, "file", string_of(one->file.bytes));
        json_object_set_new(object, "replay", string_of(one->replay.bytes));
    }
    return object;
}

static double loss_of(const row *one)
{
    return row_is_broken(one) ? (double)INFINITY : one->change;
}

/* Each solution of a folder has a search of its own. */
static json_t *worst_to_json(const comparison *result)
{
    const row *worst = NULL;
    for (const row *one = result->rows; one < result->rows + result->count; one++)
        if (one->file.size > 0 && !isnan(loss_of(one)) && (!worst || loss_of(one) > loss_of(worst)))
            worst = one;
    return worst ? json_pack("{s:o, s:o}", "file", string_of(worst->file.bytes), "change",
                             number_or_null(loss_of(worst)))
                 : json_null();
}

static json_t *commits_to_json(const comparison *result)
{
    json_t *commits = json_array();
    for (size_t i = 0; i < result->commit_count; i++) {
        const commit_row *one = &result->commits[i];
        json_t *object = json_pack("{s:s, s:o}", "commit", text_string(&one->commit), "subject",
                                   string_of(text_string(&one->subject)));
        json_object_update_new(object, row_to_json(&one->row));
        json_array_append_new(commits, object);
    }
    return commits;
}

void comparison_write_json(const comparison *result, text *out)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < result->count; i++)
        json_array_append_new(rows, row_to_json(&result->rows[i]));
    /* clang-format off */
    json_auto_t *stored = json_pack("{s:i, s:s, s:s, s:s, s:o, s:o, s:f, s:o, s:o}",
        "format", FORMAT,
        "command", "compare",
        "verdict", comparison_verdict(result),
        "method", result->method,
        "old", string_of(result->sides[OLD]),
        "new", string_of(result->sides[NEW]),
        "threshold", result->threshold,
        "benchmarks", rows,
        "notes", array_of_list(&result->notes));
    /* clang-format on */
    json_object_set_new(stored, "date", today_json());
    json_object_set_new(stored, "worst", worst_to_json(result));
    if (result->memory_threshold > 0)
        json_object_set_new(stored, "memory_threshold", json_real(result->memory_threshold));
    if (result->commits)
        json_object_set_new(stored, "commits", commits_to_json(result));
    json_object_update(stored, result->profile);
    write_json(stored, out);
}

static pg_status read_row(const json_t *source, row *one, pg_error *error)
{
    const char *name, *status, *unit, *detail = "";
    json_t *memory = NULL;
    PG_TRY(unpack_json(source, error, "{s:s, s:s, s:s, s?s, s?o}", "name", &name, "status", &status,
                       "unit", &unit, "detail", &detail, "memory", &memory));
    text_add(&one->name, name);
    while (one->status < ROW_STATUS_COUNT && strcmp(row_status_name(one->status), status) != 0)
        one->status++;
    while (one->quantity < QUANTITY_COUNT && strcmp(units[one->quantity], unit) != 0)
        one->quantity++;
    if (!name[0] || one->status == ROW_STATUS_COUNT || one->quantity == QUANTITY_COUNT)
        return PG_FAIL(error, PG_BAD_INPUT,
                       "expected a \"name\", and a known \"status\" and \"unit\"");

    /* Any of the numbers may be null, which json_unpack() has no way to say. */
    for (int side = OLD; side < SIDES; side++) {
        one->values[side] = member_number(source, side_names[side]);
        one->memory[side] = member_number(memory, side_names[side]);
    }
    one->change = member_number(source, "change");
    one->low = member_number(source, "low");
    one->high = member_number(source, "high");
    one->samples = (size_t)json_integer_value(json_object_get(source, "samples"));
    one->least_threshold = fmax(0, member_number(source, "least_threshold"));
    text_add(&one->detail, detail);
    text_add(&one->file, member_string(source, "file"));
    text_add(&one->replay, member_string(source, "replay"));
    return PG_OK;
}

static pg_status read_commits(const json_t *commits, comparison *result, pg_error *error)
{
    result->commits = allocate(json_array_size(commits) + 1, sizeof *result->commits);
    for (size_t i = 0; i < json_array_size(commits); i++) {
        const json_t *source = json_array_get(commits, i);
        commit_row *one = &result->commits[result->commit_count++];
        text_add(&one->commit, member_string(source, "commit"));
        text_add(&one->subject, member_string(source, "subject"));
        if (read_row(source, &one->row, error) != PG_OK) {
            pg_error_prefix(error, "commits[%zu]: ", i);
            return PG_BAD_INPUT;
        }
    }
    return PG_OK;
}

pg_status comparison_read(json_t *stored, comparison *result, pg_error *error)
{
    *result = (comparison){"", {"", ""}, .profile = stored, .date = member_string(stored, "date")};
    if (member_number(stored, "format") != FORMAT)
        return PG_FAIL(error, PG_BAD_INPUT, "expected a comparison with a \"format\" of %d",
                       FORMAT);
    json_t *rows, *notes = NULL;
    PG_TRY(unpack_json(stored, error, "{s?s, s?s, s?s, s:F, s?F, s:o, s?o}", "method",
                       &result->method, "old", &result->sides[OLD], "new", &result->sides[NEW],
                       "threshold", &result->threshold, "memory_threshold",
                       &result->memory_threshold, "benchmarks", &rows, "notes", &notes));
    result->unbuilt = strcmp(member_string(stored, "verdict"), "build-error") == 0;
    if (json_array_size(rows) == 0 || !(result->threshold > 0))
        return PG_FAIL(error, PG_BAD_INPUT,
                       "expected a \"threshold\" above 0, and an array of \"benchmarks\"");
    comparison_reserve(result, json_array_size(rows));
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const pg_status status =
            read_row(json_array_get(rows, i), comparison_add(result, ""), error);
        if (status != PG_OK) {
            pg_error_prefix(error, "benchmarks[%zu]: ", i);
            return status;
        }
    }
    for (size_t i = 0; i < json_array_size(notes); i++)
        if (json_is_string(json_array_get(notes, i)))
            comparison_note(result, "%s", json_string_value(json_array_get(notes, i)));
    const json_t *commits = json_object_get(stored, "commits");
    return json_is_array(commits) ? read_commits(commits, result, error) : PG_OK;
}
