/*
 * The readers of all the JSON that `report` takes, on any bytes. A refusal is one
 * printable line. What is accepted becomes a page in which no string of the input is markup.
 * Results compared with themselves show no change, and that comparison can be stored and read.
 */
#include <string.h>

#include "compare/methods.h"
#include "fuzz/mutators.h"
#include "report/page.h"

static bool accepted(pg_status status, const pg_error *error)
{
    if (status != PG_OK) {
        REQUIRE(status != PG_NO_MEMORY && error->status == status);
        require_printable(error->message);
    }
    return status == PG_OK;
}

/* json_mutate() plants the tag. A copy from another commit makes a history of any results. */
static void check_page(json_t *json)
{
    json_auto_t *later = json_deep_copy(json);
    json_object_set_new(later, "context", json_pack("{s:s}", "commit", "later"));
    const page_input inputs[] = {{"input", json}, {"later", later}};
    CLEANUP(document_free) document doc = {0};
    CLEANUP(text_free) text page = {0};
    pg_error error;
    if (accepted(page_describe(inputs, PG_COUNT(inputs), &doc, &error), &error)) {
        document_write_page(&doc, &page);
        REQUIRE(!strstr(page.bytes, "<fuzz") && !strchr(page.bytes, '\033'));
    }
}

static void check_forms(const comparison *result)
{
    CLEANUP(text_free) text out = {0};
    CLEANUP(document_free) document doc = {0};
    comparison_describe(result, &doc);
    document_write_terminal(&doc, DETAIL_VERBOSE, false, &out);
    document_write_markdown(&doc, &out);
    REQUIRE(!strchr(out.bytes, '\033'));

    text_clear(&out);
    comparison_write_json(result, &out);
    json_auto_t *stored = json_loadb(text_string(&out), out.size, 0, NULL);
    REQUIRE(stored != NULL);
    CLEANUP(comparison_free) comparison again = {0};
    pg_error error;
    REQUIRE_OK(comparison_read(stored, &again, &error), &error);
    REQUIRE(again.count == result->count);
    REQUIRE(comparison_exit_code(&again) == comparison_exit_code(result));
}

static void compare_with_itself(const results *all, metric wanted)
{
    CLEANUP(comparison_free) comparison result = {"files", {"old", "new"}, 2.5};
    pg_error error;
    compare_results((const results[]){*all, *all}, wanted, &result);
    if (comparison_judge(&result, &error) == PG_OK) {
        for (const row *one = result.rows; one < result.rows + result.count; one++)
            REQUIRE(one->status != ROW_SLOWER && one->status != ROW_FASTER &&
                    one->status != ROW_ANSWERS_DIFFER);
        check_forms(&result);
    }
}

void test_input(const uint8_t *data, size_t size)
{
    json_auto_t *json = NULL;
    pg_error error;
    if (!accepted(parse_json(data, size, &json, &error), &error))
        return;
    check_page(json);

    results all;
    if (accepted(results_read(json, &all, &error), &error))
        compare_with_itself(&all, (metric)(size % METRIC_COUNT));
    results_free(&all);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    return json_mutate(data, size, max_size, seed);
}
