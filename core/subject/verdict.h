/* How a run ends. */
#ifndef PERMGAME_SUBJECT_VERDICT_H
#define PERMGAME_SUBJECT_VERDICT_H

#include <stdbool.h>

typedef enum verdict {
    VERDICT_PASS,
    VERDICT_WRONG_ANSWER,
    VERDICT_BAD_OUTPUT,
    VERDICT_CRASH,
    VERDICT_TIME_LIMIT,
    VERDICT_MEMORY_LIMIT,
    VERDICT_OUTPUT_LIMIT,
    VERDICT_FLAKY,
    VERDICT_INCOMPLETE,
    VERDICT_BUILD_ERROR, /* only among several solutions */
} verdict;

/* As in the reports: "wrong-answer". */
const char *verdict_name(verdict which);
bool verdict_parse(const char *name, verdict *which);

bool verdict_is_finding(verdict which);
int verdict_exit_code(verdict which);

#endif
