/* The different inputs on which solutions have failed, as batches to give to the others. */
#ifndef PERMGAME_VERIFY_FAILING_INPUTS_H
#define PERMGAME_VERIFY_FAILING_INPUTS_H

#include "verify/report/report.h"

/* Starts as {0}. */
typedef struct failing_inputs {
    json_t *known; /* an object with a key for each input */
    size_t count;
    given_cases *batches;
} failing_inputs;

/* Adds the input of the report's finding, unless it is there already. */
pg_status failing_inputs_add(failing_inputs *inputs, const report *r, pg_error *error);

void failing_inputs_free(failing_inputs *inputs);

#endif
