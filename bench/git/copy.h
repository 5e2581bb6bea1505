/* The files of one commit, written to a temporary folder, and which files a solution reads. */
#ifndef PERMGAME_BENCH_GIT_COPY_H
#define PERMGAME_BENCH_GIT_COPY_H

#include "git/git.h"
#include "text/json.h"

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

/*
 * Which files below a folder are read, by any process and under any name. This is inotify, so it
 * sees a file that was reached through a link, an include path or a module path alike.
 */
typedef struct read_watch {
    int fd;
    json_t *folders; /* for each watch descriptor, its folder's path from the top */
} read_watch;

/* Takes a folder's whole path, and says whether it and all below it are left unwatched. */
typedef bool folder_test(const char *path, const void *user);

/* `skips` may be NULL. Call read_watch_finish() even after a failure. */
pg_status read_watch_start(read_watch *watch, const char *top, folder_test *skips, const void *user,
                           pg_error *error);

/* Adds the files that have been read and closed to a list, as paths from the top. */
pg_status read_watch_finish(read_watch *watch, text *files, pg_error *error);

#endif
