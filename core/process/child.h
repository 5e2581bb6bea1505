/* Starting, measuring and ending one child process and its descendants. */
#ifndef PERMGAME_PROCESS_CHILD_H
#define PERMGAME_PROCESS_CHILD_H

#include <stdbool.h>
#include <stdint.h>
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

/*
 * A tree is the session that `leader` leads, the children of `reaper`, and all their descendants.
 * Either may be 0. Without a reaper to adopt it, a daemon is not found.
 */
typedef struct tree_root {
    pid_t leader;
    pid_t reaper;
} tree_root;

typedef struct tree_usage {
    double cpu_seconds; /* with that of every child that they, or the reaper, ever waited for */
    uint64_t resident;  /* bytes */
    bool runnable;      /* some thread is on a CPU or waiting for one */
} tree_usage;

tree_usage tree_measure(tree_root root);
void tree_kill(tree_root root);

#endif
