/* A user's solution in the two builds that the judge runs. */
#ifndef PERMGAME_JUDGE_SOLUTION_H
#define PERMGAME_JUDGE_SOLUTION_H

#include "subject/subject.h"

/* Starts as {0}. */
typedef struct solution {
    subject *judged;    /* as the judge would build it */
    subject *sanitized; /* NULL unless the language has sanitizers and they work here */
    text unsanitized;   /* why it is NULL although the language has them: one line, or empty */
} solution;

typedef struct solution_options {
    subject_settings settings;
    unsigned threads;                   /* with more than one, both are built at once */
    const char *const *sanitized_flags; /* more flags for that build; NULL-terminated, or NULL */
} solution_options;

/* Fails, and fills in `build_errors`, as subject_open_solution() does. Close it after a failure
 * too. */
pg_status solution_open(const char *path, const solution_options *options, solution *opened,
                        text *build_errors, pg_error *error);

/* Leaves it {0}. */
void solution_close(solution *opened);

#endif
