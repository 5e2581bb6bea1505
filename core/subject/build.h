/*
 * Making a user's file ready to run, with the system's own toolchain. The work is done in a
 * temporary folder: the file is never changed, and nothing is written beside it.
 *
 * A file that does not build is PG_BAD_INPUT, with the toolchain's words in `errors`, as printable
 * lines. After any other outcome `errors`, which may be NULL, is empty. A toolchain that is
 * missing, or cannot build even an empty program, is PG_SYSTEM. One that only lacks the sanitizers
 * is PG_BAD_INPUT with no `errors`. On failure *built is NULL.
 */
#ifndef PERMGAME_SUBJECT_BUILD_H
#define PERMGAME_SUBJECT_BUILD_H

#include "subject/languages/build_types.h"

/* Compiles a plug-in in C to a shared object. */
pg_status build_plugin(const char *path, build **built, text *errors, pg_error *error);

/*
 * Makes a program that reads the judge's format, of a source file, of an executable, or of all the
 * sources below a folder.
 */
pg_status build_solution(const char *path, const build_options *options, build **built,
                         text *errors, pg_error *error);

/* Builds a program that does nothing, in the language of `like` and inside its folder. */
pg_status build_empty(const build *like, const build_options *options, build **built,
                      pg_error *error);

/* What build_solution() would take the path for, without building. NULL if it cannot tell. */
const language *build_language(const char *path, const text *members);

/* As large as the memory limit, up to 1 GiB; always 1 GiB for the larger frames of sanitizers. */
uint64_t build_stack_size(const build_options *options);

/* Removes the folder. Accepts NULL. */
void build_free(build *built);

#endif
