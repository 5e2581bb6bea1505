/* The files of one commit, written to a temporary folder. */
#ifndef PERMGAME_BENCH_GIT_COPY_H
#define PERMGAME_BENCH_GIT_COPY_H

#include "git/git.h"

/* Starts as {0}. */
typedef struct git_copy {
    const git_checkout *checkout;
    text folder;            /* holds the tree and an index of our own; a real path */
    text tree;              /* stands for the top of the checkout, as a real path */
    text working_directory; /* stands for ours; empty if ours is outside the checkout */
    text links;             /* a list: the paths of its symbolic links and submodules */
    text missing;           /* the path of a submodule that could not be copied, or empty */
} git_copy;

/*
 * A submodule is included unless it is empty in the checkout too. A file in Git LFS is written as
 * its pointer, since most such files are large and no part of a solution. Remove the copy in any
 * case.
 */
pg_status git_copy_create(const git_checkout *checkout, const char *commit, git_copy *copy,
                          pg_error *error);

/* Each takes a path from the top. The second is PG_BAD_INPUT if the content cannot be had. */
bool git_copy_has_lfs_pointer(const git_copy *copy, const char *path);
pg_status git_copy_fetch_lfs_file(const git_copy *copy, const char *path, pg_error *error);

void git_copy_remove(git_copy *copy);

#endif
