/* The languages that a solution may be written in. */
#ifndef PERMGAME_SUBJECT_LANGUAGE_H
#define PERMGAME_SUBJECT_LANGUAGE_H

#include "system/error.h"

struct builder;

typedef struct language {
    const char *name;
    const char *extensions[6]; /* NULL-terminated */
    double judge_seconds;      /* the judge's time limit; 0 if we do not know it */
    const char *tool;          /* the compiler or the interpreter, unless tool_variable is set */
    const char *tool_variable;
    const char *flags_variable; /* NULL if the tool reads one of its own */
    const char *version_option;
    pg_status (*build)(struct builder *b, pg_error *error);
    const char *package; /* Debian's, which has the tool */
    const char
        *empty; /* a program that does nothing, which shows whether the machine is at fault */
    bool sanitizable;
    const char *heap_full; /* what its runtime prints when the heap that we gave it is full */
} language;

/* By the extension alone. NULL if that is unknown. */
const language *language_of(const char *path);

/* PG_BAD_INPUT, with the reason, unless `path` is a source file that we know or an executable. */
pg_status solution_check_path(const char *path, pg_error *error);

#endif
