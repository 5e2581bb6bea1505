/* The processes that a child has started, found by a scan of /proc. */
#ifndef PERMGAME_PROCESS_TREE_H
#define PERMGAME_PROCESS_TREE_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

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
