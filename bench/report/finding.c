#include "report/finding.h"

#include <math.h>
#include <string.h>

#include "report/html.h"

#define MOST_DRAWN 6
#define DRAWING_SIZE 166.0

static bool read_case(const json_t *entries, pg_perm *perm)
{
    const size_t n = json_array_size(entries);
    if (n < 1 || n > PG_MAX_N)
        return false;
    *perm = (pg_perm){.n = (uint8_t)n};
    uint64_t seen = 0;
    for (size_t i = 0; i < n; i++) {
        const json_int_t value = json_integer_value(json_array_get(entries, i));
        if (value < 1 || value > (json_int_t)n || (seen >> value & 1))
            return false;
        seen |= UINT64_C(1) << value;
        perm->entries[i] = (uint8_t)value;
    }
    return true;
}

/* Place runs to the right and value upwards, so the game ends when the dots rise. */
static void draw_permutation(const pg_perm *perm, text *out)
{
    const double step = DRAWING_SIZE / (perm->n + 1);
    text_format(out, "<svg role=\"img\" width=\"%.0f\" viewBox=\"0 0 %.0f %.0f\"><title>",
                DRAWING_SIZE, DRAWING_SIZE, DRAWING_SIZE);
    text_add_perm(out, perm);
    text_add(out, "</title>\n<rect class=\"panel\" width=\"100%\" height=\"100%\"/>\n"
                  "<path class=\"rule\" d=\"");
    for (unsigned i = 1; i <= perm->n; i++)
        text_format(out, "M0 %.1fh%.0fM%.1f 0v%.0f", i * step, DRAWING_SIZE, i * step,
                    DRAWING_SIZE);
    text_add(out, "\"/>\n");
    for (unsigned i = 0; i < perm->n; i++)
        text_format(out, "<circle class=\"dot\" cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f\"/>\n",
                    (i + 1) * step, DRAWING_SIZE - perm->entries[i] * step, fmin(7, 0.45 * step));
    text_add(out, "</svg>\n");
}

/* `list` is "expected" or "actual". NULL where it has no answer. */
static const char *answer_at(const json_t *finding, const char *list, size_t index)
{
    return json_string_value(json_array_get(json_object_get(finding, list), index));
}

static bool answered_wrongly(const json_t *finding, size_t index)
{
    const char *expected = answer_at(finding, "expected", index);
    const char *actual = answer_at(finding, "actual", index);
    return expected && actual && strcmp(expected, actual) != 0;
}

static void add_case(const json_t *finding, size_t index, const pg_perm *perm, text *out)
{
    text_add(out, "<figure>");
    draw_permutation(perm, out);
    text_add(out, "<figcaption>");
    if (json_array_size(json_object_get(finding, "cases")) > 1)
        text_format(out, "Case %zu: ", index + 1);
    text_add(out, "<b>");
    text_add_perm(out, perm);
    text_add(out, "</b>");
    if (answer_at(finding, "expected", index)) {
        text_add(out, "<br>expected ");
        add_element(out, "b", answer_at(finding, "expected", index));
    }
    if (answer_at(finding, "actual", index)) {
        text_format(out, "<br><span class=\"%s\">answered ",
                    answered_wrongly(finding, index) ? "bad" : "plain");
        add_element(out, "b", answer_at(finding, "actual", index));
        text_add(out, "</span>");
    }
    text_add(out, "</figcaption></figure>\n");
}

/* Whether an experiment showed that the last case is the one that fails. */
static bool blames_last_case(const json_t *finding)
{
    return json_is_true(json_object_get(finding, "passes_alone")) ||
           json_is_true(json_object_get(finding, "depends_on_place"));
}

/* Of a long input, draws only the cases that are known to fail. */
static pg_status add_input(const json_t *finding, text *out, pg_error *error)
{
    const json_t *cases = json_object_get(finding, "cases");
    const size_t count = json_array_size(cases);
    if (count == 0)
        return PG_OK;
    text_add(out, "<div class=\"cases\">\n");
    pg_perm perm;
    for (size_t i = 0, drawn = 0; i < count; i++) {
        if (!read_case(json_array_get(cases, i), &perm))
            return PG_FAIL(error, PG_BAD_INPUT,
                           "in case %zu of the finding, expected a permutation of 1 to n", i + 1);
        const bool telling = count <= MOST_DRAWN || answered_wrongly(finding, i) ||
                             (i + 1 == count && blames_last_case(finding));
        if (telling && drawn++ < MOST_DRAWN)
            add_case(finding, i, &perm, out);
    }
    text_format(out, "</div>\n<details><summary>The input as a file: %s case%s</summary><pre>%zu\n",
                format_count(count).chars, plural(count), count);
    for (size_t i = 0; read_case(json_array_get(cases, i), &perm); i++) {
        char lines[PG_CASE_TEXT_SIZE];
        text_add_bytes(out, lines, pg_format_case(&perm, lines));
    }
    text_add(out, "</pre></details>\n");
    return PG_OK;
}

pg_status finding_write(const json_t *finding, text *out, pg_error *error)
{
    static const char *const parts[][2] = {
        {"reason", "Reason"}, {"replay", "Replay"}, {"run", "Run or debug it"}};
    PG_TRY(add_input(finding, out, error));
    for (size_t i = 0; i < PG_COUNT(parts); i++) {
        if (!member_string(finding, parts[i][0])[0])
            continue;
        add_element(out, "h3", parts[i][1]);
        add_element(out, "pre", member_string(finding, parts[i][0]));
    }
    return PG_OK;
}

const char *finding_hint(const json_t *finding)
{
    if (json_is_true(json_object_get(finding, "depends_on_place")))
        return "The last case passes alone, and fails after copies of itself: the fault depends on "
               "the place in the batch.";
    return blames_last_case(finding)
               ? "The last case passes alone, and fails after the cases before it."
               : "";
}

const char *finding_cause(const json_t *finding)
{
    return member_string(json_object_get(finding, "cause"), "text");
}

void finding_write_brief(const json_t *finding, text *out)
{
    const json_t *cases = json_object_get(finding, "cases");
    pg_perm perm;
    if (json_array_size(cases) > 1)
        text_format(out, "%s cases", format_count(json_array_size(cases)).chars);
    else if (read_case(json_array_get(cases, 0), &perm))
        text_add_perm(out, &perm);
    else
        text_add(out, "-");
}
