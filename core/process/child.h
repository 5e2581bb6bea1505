/* Starting and ending one child process: what the rest of this folder is built on. */
#ifndef PERMGAME_PROCESS_CHILD_H
#define PERMGAME_PROCESS_CHILD_H

#include <sys/resource.h>
#include <sys/types.h>

#include "system/error.h"

typedef struct child_plan {
    const char *const *argv; /* argv[0] is looked up on the PATH; NULL for a function */
    int streams[3];          /* become its stdin, stdout and stderr */
    const char *executable;  /* the file to run, if it is not argv[0] */
    /*
     * Runs in a forked copy of us that has the calling thread alone, and no open file but its three
     * streams. The result is the exit status.
     */
    int (*function)(void *user);
    void *user;
} child_plan;

/*
 * The child leads a session of its own, and no signal is blocked, handled or ignored in it.
 * PG_BAD_INPUT if the program cannot be run.
 */
pg_status child_start(const child_plan *plan, pid_t *started, pg_error *error);

/* Kills it and its process group, waits for it, and sets *running to 0. */
void child_finish(pid_t *running);

double usage_cpu_seconds(const struct rusage *usage);
uint64_t usage_peak_memory(const struct rusage *usage);

#endif
