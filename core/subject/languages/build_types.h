/* What is asked of a build, and what it makes. */
#ifndef PERMGAME_SUBJECT_LANGUAGES_BUILD_TYPES_H
#define PERMGAME_SUBJECT_LANGUAGES_BUILD_TYPES_H

#include "process/process.h"
#include "subject/languages/build_names.h"

/* Zero is the default throughout. */
typedef struct build_options {
    process_limits limits; /* of its runs: some runtimes must be told how much memory they have */

    /* The rest is for C and C++ alone. */
    bool sanitized;
    const char *const *flags; /* flags, objects and libraries to come last; NULL-terminated */
} build_options;

typedef struct build {
    build_names names;
    text output;      /* the path of what was made: an executable, or a shared object */
    text command;     /* a list: what runs it, from any directory */
    text environment; /* a list of NAME=value, for those runs */
    text toolchain;   /* its version, and the flags that it was given */
    uint64_t stack;   /* the bytes of stack for those runs */
    bool driven;      /* its main part is our driver */
    unsigned max_n;   /* the largest case that it takes */
} build;

#endif
