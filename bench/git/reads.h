/*
 * Which files below a folder are read, by any process and under any name. This is inotify, so it
 * sees a file that was reached through a link, an include path or a module path alike.
 */
#ifndef PERMGAME_BENCH_GIT_READS_H
#define PERMGAME_BENCH_GIT_READS_H

#include "text/json.h"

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
