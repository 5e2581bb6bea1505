/* The different inputs on which solutions have failed, as batches to give to the others. */
#ifndef PERMGAME_VERIFY_FAILING_INPUTS_H
#define PERMGAME_VERIFY_FAILING_INPUTS_H

#include "verify/check/checker.h"

/* Starts as {0}. */
typedef struct failing_inputs {
    json_t *known; /* a set: an object with a key for each input */
    size_t count;
    timed_batch *batches;
} failing_inputs;

/* Adds the finding's input, unless it is there already. */
void failing_inputs_add(failing_inputs *inputs, const finding *f);

void failing_inputs_free(failing_inputs *inputs);

#endif
