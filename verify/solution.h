/* Opening the solution that a request checks. */
#ifndef PERMGAME_VERIFY_SOLUTION_H
#define PERMGAME_VERIFY_SOLUTION_H

#include "verify/plan/request.h"

typedef struct solution_builds {
    subject *judged;    /* as the judge would build it */
    subject *sanitized; /* NULL unless the language has sanitizers and they work here */
} solution_builds;

/*
 * Builds to the request's limits. If sanitizers should work and do not, `warnings` gets an item.
 * Failures and `build_errors` are as for subject_open_solution(). Close it after a failure too.
 */
pg_status solution_open(const request *asked, const char *path, solution_builds *opened,
                        text *build_errors, text *warnings, pg_error *error);

/* A caller's own way to make the sanitized build, and how that went. */
typedef struct sanitized_build {
    pg_status (*open)(const char *path, const subject_settings *settings, subject **opened,
                      text *build_errors, pg_error *error);
    text build_errors; /* for the caller to free */
    pg_error error;
} sanitized_build;

/* As solution_open(), but the caller decides what a failure of the sanitized build means. */
pg_status solution_open_with(const request *asked, const char *path, sanitized_build *sanitized,
                             solution_builds *opened, text *build_errors, pg_error *error);

/* Leaves both NULL. */
void solution_close(solution_builds *opened);

/* Says "3 of 12: PATH", and then the outcome unless that is NULL. `index` counts from 0. */
void solution_say_turn(size_t index, size_t count, const char *path, const char *outcome);

#endif
