/* What is asked of a build, and what it makes. */
#ifndef PERMGAME_SUBJECT_LANGUAGES_BUILD_TYPES_H
#define PERMGAME_SUBJECT_LANGUAGES_BUILD_TYPES_H

#include "process/process.h"
#include "subject/language.h"
#include "subject/languages/build_names.h"

#define ADVICE_ON_SEVERAL_FILES "If the solution has several files, name them all with --together."

/* What is run of a solution that has both a main part and the judge's function. */
typedef enum solution_entry {
    ENTRY_BY_RULE, /* see languages/entry.h */
    ENTRY_PROGRAM,
    ENTRY_FUNCTION,
} solution_entry;

/* Zero is the default throughout. */
typedef struct build_options {
    process_limits limits; /* of its runs: some runtimes must be told how much memory they have */
    solution_entry entry;
    build_purpose purpose;
    const text *members; /* of a folder, as in solution_list */

    /* The rest is for C and C++ alone. */
    const char *tool; /* in place of the language's compiler, and of the one in its variable */
    bool sanitized;
    const char *const *flags; /* flags, objects and libraries to come last; NULL-terminated */
} build_options;

typedef struct build {
    build_names names;
    const language *language; /* NULL for an executable */
    text output;              /* the path of what was made: an executable, or a shared object */
    text command;             /* a list: what runs it, from any directory */
    text environment;         /* a list of NAME=value, for those runs */
    text debugger;            /* a list: the words before `command`, with BUILD_TO_DEBUG */
    text toolchain;           /* its version, and the flags that it was given */
    uint64_t stack;           /* the bytes of stack for those runs */
    bool driven;              /* its main part is our driver */
    text warnings;            /* a list of sentences, on what was passed over */
    unsigned max_n;           /* the largest case that it takes */
} build;

#endif
