/* Building one side of a comparison of solutions, from the user's files or from a commit's. */
#ifndef PERMGAME_BENCH_COMPARE_SIDE_H
#define PERMGAME_BENCH_COMPARE_SIDE_H

#include "compare/methods.h"
#include "git/copy.h"

typedef struct solution_side {
    const char *path;
    const char *shown;    /* its name in messages */
    const git_copy *copy; /* which holds `path`; NULL if the files are the user's */
} solution_side;

pg_status side_build(const solution_side *side, const method_options *options, subject **built,
                     pg_error *error);

/*
 * Builds a side that is in a copy, and makes sure that it is that commit's code. If it is not,
 * *built is NULL and `doubt` says why. That outranks a failure to build, which it may have caused.
 */
pg_status side_build_and_verify(const solution_side *side, const method_options *options,
                                subject **built, text *doubt, pg_error *error);

/* Replaces the copy's folder in `words`, so that a message names COMMIT:FILE. */
void side_hide_copy(const solution_side *side, text *words);

#endif
