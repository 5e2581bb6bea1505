/*
 * The readers of verify's reports and checkpoints, on any bytes. A refusal is one printable line.
 * What is accepted can be shown in every form, comes back from a checkpoint as it went in, and
 * is refused once any byte of that checkpoint has changed or its end is lost. A change to any
 * part of its plan is noticed.
 */
#include <stdlib.h>
#include <string.h>

#include "fuzz/mutators.h"
#include "game/random.h"
#include "verify/plan/plan_json.h"
#include "verify/report/checkpoint.h"
#include "verify/report/report.h"

typedef pg_status reader(const void *bytes, size_t size, report *r, pg_error *error);

/* False after a refusal. */
static bool read_with(reader *parse, const void *bytes, size_t size, report *r)
{
    report_free(r);
    pg_error error;
    const pg_status status = parse(bytes, size, r, &error);
    if (status == PG_OK)
        return true;
    REQUIRE(status == PG_BAD_INPUT && error.status == status && error.line <= size + 1);
    require_printable(error.message);
    return false;
}

static void check_forms(const report *r)
{
    json_auto_t *json = report_as_json(r);
    CLEANUP(document_free) document doc = {0};
    CLEANUP(text_free) text shown = {0};
    pg_error error;
    if (report_describe(json, &doc, &error) != PG_OK) {
        require_printable(error.message);
        return;
    }
    document_write_terminal(&doc, DETAIL_VERBOSE, false, &shown);
    document_write_markdown(&doc, &shown);
    document_write_page(&doc, &shown);
    report_write_junit(json, &shown);
    report_write_csv(json, &shown);
    REQUIRE(!strchr(shown.bytes, '\033'));
}

static void check_changed_plan(json_t *stored, pg_random random)
{
    void *member = json_object_iter(stored);
    for (unsigned i = pg_random_below(&random, (unsigned)json_object_size(stored)); i > 0; i--)
        member = json_object_iter_next(stored, member);
    const char *key = member ? json_object_iter_key(member) : "seed";
    json_auto_t *changed = json_deep_copy(stored);
    json_object_set_new(changed, key, json_pack("[O?]", json_object_get(stored, key)));
    const char *difference = plan_difference(stored, changed);
    if (!difference || (strcmp(difference, "seed") == 0) != (strcmp(key, "seed") == 0))
        fail_property("plans that differ in '%s' are said to differ in %s", key,
                      difference ? difference : "nothing");
}

static void check_checkpoint(const report *r, pg_random random)
{
    CLEANUP(text_free) text saved = {0};
    checkpoint_format(r, &saved);
    CLEANUP(report_free) report again = {0};
    REQUIRE(read_with(checkpoint_parse, saved.bytes, saved.size, &again));
    REQUIRE(again.verdict == r->verdict && again.seed == r->seed);
    REQUIRE(again.chunks_done == r->chunks_done && again.complete == r->complete);
    REQUIRE(memcmp(again.tally.sizes, r->tally.sizes, sizeof r->tally.sizes) == 0);
    REQUIRE(json_equal(again.plan, r->plan) && !plan_difference(again.plan, r->plan));

    const size_t place = pg_random_below(&random, (unsigned)saved.size);
    const bool cut = pg_random_below(&random, 2);
    saved.bytes[place] ^= 1;
    REQUIRE(!read_with(checkpoint_parse, saved.bytes, cut ? place : saved.size, &again));
}

void test_input(const uint8_t *data, size_t size)
{
    CLEANUP(report_free) report r = {0};
    read_with(checkpoint_parse, data, size, &r);
    if (!read_with(report_parse, data, size, &r))
        return;
    const pg_random random = {pg_hash_bytes(0, data, size)};
    check_changed_plan(r.plan, random);
    check_forms(&r);
    check_checkpoint(&r, random);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    return json_mutate(data, size, max_size, seed);
}
