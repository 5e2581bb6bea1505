/* A comparison as JUnit XML: a test case for each benchmark. */
#include "compare/comparison.h"
#include "text/junit.h"

/* CI servers take an "error" for a failed test, so --ci has none. */
static junit_outcome outcome_of(const comparison *result, const row *one)
{
    if (one->status >= ROW_MORE_MEMORY)
        return JUNIT_FAILURE;
    if (one->status >= ROW_NOISY && !result->ci)
        return JUNIT_ERROR;
    return one->status >= ROW_ADDED ? JUNIT_SKIPPED : JUNIT_PASSED;
}

void comparison_write_junit(const comparison *result, text *out)
{
    junit_suite suite = {0};
    for (const row *one = result->rows; one < result->rows + result->count; one++) {
        text name = {0};
        text words = {0};
        text_format(&name, "compare %s %s", result->sides[NEW], text_string(&one->name));
        row_describe(one, &words);
        if (result->commits) {
            table grid = comparison_commit_table(result);
            text_add(&words, "\n\n");
            table_finish_plain(&grid, &words);
        }
        junit_add(&suite,
                  &(junit_case){name.bytes, outcome_of(result, one), row_status_name(one->status),
                                text_string(&words), text_string(&words)});
        text_free(&name);
        text_free(&words);
    }
    junit_finish(&suite, "permgame compare", out);
}
