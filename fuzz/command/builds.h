/* The two builds of a solution that fuzzing needs. */
#ifndef PERMGAME_FUZZ_COMMAND_BUILDS_H
#define PERMGAME_FUZZ_COMMAND_BUILDS_H

#include "subject/subject.h"

/* Starts as {0}. */
typedef struct builds {
    subject *judged;       /* as `check` builds it: it alone is held to the limits */
    subject *instrumented; /* as `check` sanitizes it, with coverage and the fork server */
    text errors;           /* the compiler's words, if the file does not build */
} builds;

/* PG_BAD_INPUT unless `path` is a file in a language that can be fuzzed. Builds nothing. */
pg_status builds_check_path(const char *path, pg_error *error);

/* Close them after a failure too. */
pg_status builds_open(const char *path, const process_limits *limits, builds *opened,
                      pg_error *error);
void builds_close(builds *opened);

#endif
