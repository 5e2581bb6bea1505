#include "subject/verdict.h"

#include <string.h>

#include "support/messages.h"

static const char *const names[] = {
    [VERDICT_PASS] = "pass",
    [VERDICT_WRONG_ANSWER] = "wrong-answer",
    [VERDICT_BAD_OUTPUT] = "bad-output",
    [VERDICT_CRASH] = "crash",
    [VERDICT_TIME_LIMIT] = "time-limit",
    [VERDICT_MEMORY_LIMIT] = "memory-limit",
    [VERDICT_OUTPUT_LIMIT] = "output-limit",
    [VERDICT_FLAKY] = "flaky",
    [VERDICT_INCOMPLETE] = "incomplete",
    [VERDICT_BUILD_ERROR] = "build-error",
};

const char *verdict_name(verdict which)
{
    return names[which];
}

bool verdict_parse(const char *name, verdict *which)
{
    for (size_t i = 0; i < PG_COUNT(names); i++) {
        if (strcmp(name, names[i]) == 0) {
            *which = (verdict)i;
            return true;
        }
    }
    return false;
}

bool verdict_is_finding(verdict which)
{
    return which != VERDICT_PASS && which != VERDICT_INCOMPLETE;
}

int verdict_exit_code(verdict which)
{
    if (verdict_is_finding(which))
        return EXIT_FINDING;
    return which == VERDICT_PASS ? EXIT_PASS : EXIT_NO_VERDICT;
}
