/* The files of a commit or of the checkout in a temporary folder, and which files are read. */
#ifndef PERMGAME_BENCH_GIT_COPY_H
#define PERMGAME_BENCH_GIT_COPY_H

#include "git/git.h"
#include "text/json.h"

/* Starts as {0}. The paths of all copies have the same length. */
typedef struct git_copy {
    const git_checkout *checkout;
    text commit;            /* its hash; empty for the checkout's files */
    text folder;            /* holds the tree and an index of our own; a real path */
    text tree;              /* stands for the top of the checkout, as a real path */
    text working_directory; /* stands for ours; empty if ours is outside the checkout */
    text submodules;        /* a list of the lines that `git ls-tree` has for them */
    text missing;           /* a list of the submodules whose commit git could not get */
    bool built_in;          /* a build may have changed its files */
} git_copy;

/*
 * Copies a commit's files or, for NULL, those of the checkout that git does not ignore. A copy of a
 * commit may be filled again with another, and then only the files that differ are written.
 *
 * A missing submodule has the checkout's files. A commit's file in Git LFS is written as its
 * pointer, since most such files are large and no part of a solution. Remove the copy in any case.
 */
pg_status git_copy_fill(git_copy *copy, const git_checkout *checkout, const char *commit,
                        pg_error *error);

/* If it was built in, empties it and copies the same files again. */
pg_status git_copy_renew(git_copy *copy, pg_error *error);

/* Lists all the files and links that it has now, from the top. */
void git_copy_list_files(const git_copy *copy, text *files);

void git_copy_remove(git_copy *copy);

/* The rest is for the copy of a commit. Its paths start at the top. */

bool git_copy_has_lfs_pointer(const git_copy *copy, const char *path);
pg_status git_copy_list_lfs_pointers(const git_copy *copy, text *files, pg_error *error);

/* PG_SYSTEM if the content cannot be had. */
pg_status git_copy_fetch_lfs_file(const git_copy *copy, const char *path, pg_error *error);

/* Lists the files of the surveyed checkout that the copy lacks, or has another version of. */
pg_status git_copy_list_differences(const git_copy *copy, text *files, pg_error *error);

/* Which of some files are opened, by any process and under any name, a hard link's included. */
typedef struct read_watch {
    int fd;
    json_t *paths; /* for each of inotify's watch descriptors, an array */
} read_watch;

/*
 * Watches a list of paths from `top`. A folder or a link stands for the files that it leads to, and
 * a path that leads nowhere is passed over. Free the watch after a failure too.
 */
pg_status read_watch_start(read_watch *watch, const char *top, const text *paths, pg_error *error);

/* Adds to a list the paths that have been opened since the start. */
pg_status read_watch_list(const read_watch *watch, text *opened, pg_error *error);

void read_watch_free(read_watch *watch);

#endif
