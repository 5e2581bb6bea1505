/* Starting and ending one child process: what the rest of this folder is built on. */
#ifndef PERMGAME_PROCESS_CHILD_H
#define PERMGAME_PROCESS_CHILD_H

#include <sys/resource.h>
#include <sys/types.h>

#include "system/error.h"

typedef struct child_plan {
    const char *const *argv;        /* argv[0] is looked up on the PATH; NULL for a function */
    int streams[3];                 /* become its stdin, stdout and stderr */
    const char *const *environment; /* NULL-terminated "NAME=value", added to ours; or NULL */
    const char *directory;          /* where it starts, or NULL for our working directory */

    /*
     * Runs in a forked copy of us that has the calling thread alone, and no open file but its three
     * streams. The result is the exit status. It is killed if the calling thread ends first, even
     * by kill -9, unless `outlives_us` is set.
     */
    int (*function)(void *user);
    void *user;
    bool outlives_us;

    /*
     * A child normally leads a session of its own, with no signal ignored. With this it stays in
     * our process group, so Ctrl-C and Ctrl-Z reach it too, and it ignores what we do (as under
     * nohup).
     */
    bool in_our_group;

    const char *executable; /* the file to run, if it is not argv[0] */
} child_plan;

typedef struct child {
    pid_t pid;   /* also the id of its session and its process group, unless it is in ours */
    int exit_fd; /* readable once it has exited; -1 on kernels before 5.3 */
} child;

/* No signal is blocked or handled in the child. PG_BAD_INPUT if the program cannot be run. */
pg_status child_start(const child_plan *plan, child *started, pg_error *error);

/* Does not reap it, so its id cannot pass to another process before child_finish(). */
bool child_has_exited(const child *running);

/* Kills it and any process group that it leads, and returns its wait status. `usage` may be NULL.
 */
int child_finish(child *running, struct rusage *usage);

/* Our environment with `added` set, or NULL. The caller frees the array, and not the strings. */
char **environment_with(const char *const *added);

double usage_cpu_seconds(const struct rusage *usage);
uint64_t usage_peak_memory(const struct rusage *usage);

/* Closes *fd unless it is -1, and sets it to -1. */
void close_descriptor(int *fd);

#endif
