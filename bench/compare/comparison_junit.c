/* A comparison as JUnit XML: a test case for each benchmark. */
#include "compare/comparison.h"

/* NULL for a pass. CI servers take an "error" for a failed test, so --ci has none. */
static const char *outcome_of(const comparison *result, const row *one)
{
    if (one->status >= ROW_MORE_MEMORY)
        return "failure";
    if (one->status >= ROW_NOISY && !result->ci)
        return "error";
    return one->status >= ROW_ADDED ? "skipped" : NULL;
}

static size_t count_outcome(const comparison *result, const char *outcome)
{
    size_t count = 0;
    for (size_t i = 0; i < result->count; i++) {
        const char *own = outcome_of(result, &result->rows[i]);
        count += own && strcmp(own, outcome) == 0;
    }
    return count;
}

static void add_case(const comparison *result, const row *one, text *out)
{
    text_add(out, "    <testcase classname=\"permgame\" name=\"compare ");
    text_add_markup(out, result->sides[NEW]);
    text_add(out, " ");
    text_add_markup(out, text_string(&one->name));
    text_add(out, "\">\n");

    text words = {0};
    row_describe(one, &words);
    const char *outcome = outcome_of(result, one);
    if (outcome) {
        text_format(out, "      <%s message=\"", outcome);
        text_add_markup(out, text_string(&words));
        text_add(out, "\"/>\n");
    }
    text_add(out, "      <system-out>");
    text_add_markup(out, text_string(&words));
    text_add(out, "</system-out>\n    </testcase>\n");
    text_free(&words);
}

void comparison_write_junit(const comparison *result, text *out)
{
    text_add(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n");
    text_format(out,
                "  <testsuite name=\"permgame compare\" tests=\"%zu\" failures=\"%zu\" "
                "errors=\"%zu\" skipped=\"%zu\">\n",
                result->count, count_outcome(result, "failure"), count_outcome(result, "error"),
                count_outcome(result, "skipped"));
    for (size_t i = 0; i < result->count; i++)
        add_case(result, &result->rows[i], out);
    text_add(out, "  </testsuite>\n</testsuites>\n");
}
