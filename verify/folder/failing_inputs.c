#include "verify/folder/failing_inputs.h"

#include <stdlib.h>

/*
 * So many inputs get a launch each. Later ones of a single case share launches, so that the work
 * does not grow with the square of the number of solutions.
 */
#define SEPARATE_INPUTS 32

static pg_perm case_of(const json_t *row)
{
    pg_perm perm = {(uint8_t)json_array_size(row)};
    for (unsigned i = 0; i < perm.n; i++)
        perm.entries[i] = (uint8_t)json_integer_value(json_array_get(row, i));
    return perm;
}

static pg_status start_batch(failing_inputs *inputs, pg_error *error)
{
    given_cases *batches = reallocate(inputs->batches, inputs->count + 1, sizeof *batches);
    inputs->batches = batches;
    batches[inputs->count] = (given_cases){allocate(PG_JUDGE_MAX_CASES, sizeof(pg_perm))};
    return batches[inputs->count++].cases ? PG_OK : PG_FAIL_MEMORY(error);
}

static pg_status remember(failing_inputs *inputs, const json_t *cases, bool *is_new,
                          pg_error *error)
{
    char *key = json_dumps(cases, JSON_COMPACT);
    if (!inputs->known)
        inputs->known = json_object();
    *is_new = key && !json_object_get(inputs->known, key);
    const bool stored = key && json_object_set_new(inputs->known, key, json_true()) == 0;
    free(key);
    return stored ? PG_OK : PG_FAIL_MEMORY(error);
}

pg_status failing_inputs_add(failing_inputs *inputs, const report *r, pg_error *error)
{
    const json_t *cases = json_object_get(r->finding, "cases");
    const size_t count = json_array_size(cases);
    bool is_new = false;
    if (count > 0 && count <= PG_JUDGE_MAX_CASES)
        PG_TRY(remember(inputs, cases, &is_new, error));
    if (!is_new)
        return PG_OK;
    const bool shares = count == 1 && inputs->count > SEPARATE_INPUTS &&
                        inputs->batches[inputs->count - 1].count < PG_JUDGE_MAX_CASES;
    if (!shares)
        PG_TRY(start_batch(inputs, error));
    given_cases *batch = &inputs->batches[inputs->count - 1];
    for (size_t i = 0; i < count; i++)
        ((pg_perm *)batch->cases)[batch->count++] = case_of(json_array_get(cases, i));
    return PG_OK;
}

void failing_inputs_free(failing_inputs *inputs)
{
    for (size_t i = 0; i < inputs->count; i++)
        free((pg_perm *)inputs->batches[i].cases);
    free(inputs->batches);
    json_decref(inputs->known);
}
