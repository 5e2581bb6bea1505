/*
 * The processes that a child has started, found by a scan of /proc: the members of its session,
 * and their descendants in other sessions. A daemon, which leaves both, is not found.
 */
#ifndef PERMGAME_PROCESS_TREE_H
#define PERMGAME_PROCESS_TREE_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

typedef struct tree_usage {
    double cpu_seconds; /* with that of the children that they have waited for */
    uint64_t resident;  /* bytes */
    bool runnable;      /* some thread is on a CPU or waiting for one */
} tree_usage;

/* `leader` leads a session and has not been reaped. */
tree_usage tree_measure(pid_t leader);
void tree_kill(pid_t leader);

#endif
