#include "verify/folder/failing_inputs.h"

#include <stdlib.h>

/*
 * This many inputs get a run each. After that, inputs of a single case share runs, so that the work
 * does not grow with the square of the number of solutions.
 */
#define SEPARATE_INPUTS 32

/* Returns whether the input is new. */
static bool remember(failing_inputs *inputs, const attempt *failed)
{
    text key = {0};
    text_add_cases(&key, failed->cases, failed->count);
    if (!inputs->known)
        inputs->known = json_object();
    const bool is_new = !json_object_get(inputs->known, key.bytes);
    json_object_set_new(inputs->known, key.bytes, json_true());
    text_free(&key);
    return is_new;
}

void failing_inputs_add(failing_inputs *inputs, const finding *f)
{
    const attempt *failed = &f->shown;
    if (!remember(inputs, failed))
        return;
    const bool shares = failed->count == 1 && inputs->count > SEPARATE_INPUTS &&
                        inputs->batches[inputs->count - 1].count < PG_JUDGE_MAX_CASES;
    if (!shares) {
        inputs->batches = reallocate(inputs->batches, inputs->count + 1, sizeof *inputs->batches);
        inputs->batches[inputs->count++].count = 0;
    }
    timed_batch *batch = &inputs->batches[inputs->count - 1];
    for (size_t i = 0; i < failed->count; i++)
        batch->cases[batch->count++] = failed->cases[i];
}

void failing_inputs_free(failing_inputs *inputs)
{
    free(inputs->batches);
    json_decref(inputs->known);
}
