/* Linked with a user's solution by compile.sh. It is not instrumented, and so adds no edges. */
#include "solution.h"

#include <stdio.h>
#include <stdlib.h>

/* The linker marks the ends of the section in which the compiler puts the counters. */
extern unsigned char counters[] __asm__("__start___sancov_cntrs");
extern unsigned char counters_end[] __asm__("__stop___sancov_cntrs");

__attribute__((visibility("default")))
const fuzzed_solution permgame_fuzzed_solution = {permgame_ask, counters, counters_end};

int *permgame_array(const fuzzed_call *call)
{
    int *array = malloc((size_t)call->n * sizeof *array);
    if (!array)
        abort();
    for (int i = 0; i < call->n; i++)
        array[i] = call->entries[i];
    return array;
}

void permgame_answer(fuzzed_call *call, const char *returned)
{
    snprintf(call->answer, sizeof call->answer, "%s", returned ? returned : "(null)");
}
