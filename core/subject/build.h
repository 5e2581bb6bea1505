/*
 * Making a user's file ready to run, with the system's own toolchain. The work is done in a
 * temporary folder: the file is never changed, and nothing is written beside it.
 *
 * A file that does not build is PG_BAD_INPUT, with the toolchain's words in `errors`, as printable
 * lines. After any other outcome `errors`, which may be NULL, is empty. A toolchain that is missing
 * or does not work is PG_SYSTEM. On failure *built is NULL.
 */
#ifndef PERMGAME_SUBJECT_BUILD_H
#define PERMGAME_SUBJECT_BUILD_H

#include "process/process.h"
#include "subject/build_names.h"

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

/* Compiles a plug-in in C to a shared object. */
pg_status build_plugin(const char *path, build **built, text *errors, pg_error *error);

/* Makes a program that reads the judge's format, of a source file or of an executable. */
pg_status build_solution(const char *path, const build_options *options, build **built,
                         text *errors, pg_error *error);

/* As large as the memory limit, up to 1 GiB. A sanitized program has larger frames, and gets that.
 */
uint64_t build_stack_size(const build_options *options);

/* Removes the folder. Accepts NULL. */
void build_free(build *built);

#endif
