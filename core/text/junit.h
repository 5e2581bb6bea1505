/* JUnit XML, the form in which CI servers show results. */
#ifndef PERMGAME_TEXT_JUNIT_H
#define PERMGAME_TEXT_JUNIT_H

#include "text/text.h"

typedef enum junit_outcome {
    JUNIT_PASSED,
    JUNIT_FAILURE,
    JUNIT_ERROR,
    JUNIT_SKIPPED,
    JUNIT_OUTCOMES,
} junit_outcome;

/* Its strings may hold anything. */
typedef struct junit_case {
    const char *name;
    junit_outcome outcome;
    const char *type;    /* of an outcome other than a pass, such as "crash" */
    const char *message; /* likewise */
    const char *output;
    double seconds;
    const char *summary; /* of the message, in one line */
} junit_case;

/* Starts as {0}. */
typedef struct junit_suite {
    text cases;
    size_t count;
    size_t outcomes[JUNIT_OUTCOMES];
    double seconds;
} junit_suite;

void junit_add(junit_suite *suite, const junit_case *added);

/* Appends the whole file, and frees the suite. */
void junit_finish(junit_suite *suite, const char *name, text *out);

#endif
