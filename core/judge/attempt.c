#include "judge/attempt.h"

#include <stdlib.h>
#include <string.h>

void attempt_set_cases(attempt *a, const pg_perm *cases, size_t count)
{
    bool same = a->cases && count == a->count && !a->fact;
    for (size_t i = 0; same && i < count; i++)
        same = pg_perm_equal(&a->cases[i], &cases[i]);
    a->has_expected &= same;
    a->expected_cost = 0;
    a->fact = NULL;
    a->raw = false;
    if (same)
        return;
    pg_perm *copy = reallocate(NULL, count, sizeof *copy);
    for (size_t i = 0; i < count; i++)
        copy[i] = cases[i];
    free(a->cases); /* only now, for `cases` may be some of these */
    a->cases = copy;
    a->count = count;
    a->expected = reallocate(a->expected, count, sizeof *a->expected);
    a->actual = reallocate(a->actual, count, sizeof *a->actual);
}

static void keep_bytes(attempt *a, const text *bytes)
{
    a->raw = true;
    text_clear(&a->bytes);
    text_add_bytes(&a->bytes, text_string(bytes), bytes->size);
}

pg_status attempt_set_bytes(attempt *a, const text *bytes, pg_error *error)
{
    CLEANUP(case_list_free) case_list held = {0};
    PG_TRY(parse_raw_input(bytes, &held, error));
    attempt_set_cases(a, held.cases, held.count);
    a->ending = held.ending;
    keep_bytes(a, bytes);
    return PG_OK;
}

void attempt_copy_input(attempt *a, const attempt *like)
{
    attempt_set_cases(a, like->cases, like->count);
    a->ending = like->ending;
    if (like->raw)
        keep_bytes(a, &like->bytes);
}

void attempt_add_input(const attempt *a, text *out)
{
    if (a->raw)
        text_add_bytes(out, text_string(&a->bytes), a->bytes.size);
    else
        text_add_input(out, a->cases, a->count, a->ending);
}

size_t attempt_failing_case(const attempt *a)
{
    size_t i = a->run.verdict == VERDICT_WRONG_ANSWER ? 0 : a->count - 1;
    while (i + 1 < a->count && a->actual[i] == a->expected[i])
        i++;
    return i;
}

size_t attempt_passed_cases(const attempt *a)
{
    if (a->run.verdict == VERDICT_WRONG_ANSWER)
        return attempt_failing_case(a);
    return a->run.verdict == VERDICT_PASS ? a->count : 0;
}

void attempt_add_headline(const attempt *a, const char *name, text *out)
{
    if (a->run.verdict != VERDICT_WRONG_ANSWER) {
        text_format(out, "%s: %s", name, text_string(&a->run.detail));
        return;
    }
    const size_t at = attempt_failing_case(a);
    text_format(out, "%s answers %s for ", name, pg_winner_name(a->actual[at]));
    text_add_perm(out, &a->cases[at]);
    if (a->fact)
        text_format(out, ", but %s", a->fact);
    else
        text_format(out, ", but %s wins", pg_winner_name(a->expected[at]));
}

void attempt_swap(attempt *a, attempt *b)
{
    const attempt held = *a;
    *a = *b;
    *b = held;
}

void attempt_free(attempt *a)
{
    run_result_free(&a->run);
    text_free(&a->bytes);
    free(a->cases);
    free(a->expected);
    free(a->actual);
    *a = (attempt){0};
}
