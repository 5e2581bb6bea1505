/* Starting and ending one child process: what process.h and process_resident.h are built on. */
#ifndef PERMGAME_PROCESS_CHILD_H
#define PERMGAME_PROCESS_CHILD_H

#include <sys/resource.h>
#include <sys/types.h>

#include "system/error.h"

typedef struct child_plan {
    const char *const *argv; /* argv[0] is looked up on the PATH */
    int streams[3];          /* become its stdin, stdout and stderr */
    const char *variable;    /* "NAME=value" to set in its environment, or NULL */
} child_plan;

typedef struct child {
    pid_t pid;   /* also the id of its session and its process group */
    int exit_fd; /* readable once it has exited; -1 on kernels before 5.3 */
} child;

/* No signal is blocked or ignored in the child. PG_BAD_INPUT if the program cannot be run. */
pg_status child_start(const child_plan *plan, child *started, pg_error *error);

/* Does not reap it, so its id cannot pass to another process before child_finish(). */
bool child_has_exited(const child *running);

/* Kills its process group and reaps it. Returns its wait status. `usage` may be NULL. */
int child_finish(child *running, struct rusage *usage);

/* Closes *fd unless it is -1, and sets it to -1. */
void close_descriptor(int *fd);

#endif
