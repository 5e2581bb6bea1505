/*
 * A small helper process that starts children for us, one at a time, and keeps track of all that
 * they start. It is a child subreaper (see prctl(2)): a daemon, or a child that nobody waits for,
 * becomes its own child, and so is measured and killed with the rest. It also kills them all when
 * our end of its socket closes, which is how they end after a kill -9 of us.
 *
 *     us <-- socket --> supervisor --> program --> its children
 *                           `--> orphans
 */
#ifndef PERMGAME_PROCESS_SUPERVISOR_H
#define PERMGAME_PROCESS_SUPERVISOR_H

#include "process/child.h"
#include "text/text.h"

/* Starts as {0}, and serves one thread at a time. */
typedef struct supervisor {
    pid_t pid;
    int socket;             /* readable once the program has ended and all else is killed */
    tree_root tree;         /* of the program that is running */
    double earlier_seconds; /* the CPU time of the programs before it */
} supervisor;

/* Limits that the kernel holds each process to. Zero leaves one as ours is. */
typedef struct kernel_limits {
    uint64_t stack;
    uint64_t cpu_seconds;
} kernel_limits;

/* What a child gets in place of what it would inherit from us. */
typedef struct child_setting {
    const char *directory; /* NULL for ours */
    text variables;        /* a list of "NAME=value", added to our environment */
    kernel_limits limits;
} child_setting;

/* Of a program and all that it started. */
typedef struct program_totals {
    int wait_status;
    double cpu_seconds;
    double wall_seconds;
    double first_thread_seconds; /* its part of cpu_seconds; 0 if the kernel does not tell */
    double queued_seconds;       /* in which that thread, or the supervisor, waited for a core */
    bool slept;                  /* it gave up its core before its end */
    uint64_t peak_memory;        /* of the largest process; 0 if it cannot be told */
} program_totals;

/* One for the calling thread to use again and again. It is stopped when the thread ends. */
supervisor *supervisor_of_thread(void);

/*
 * As child_start(). Starts the supervisor too, if that is not running. A function sees our memory
 * as it was then, so it needs a new supervisor.
 */
pg_status supervisor_start_program(supervisor *s, const child_plan *plan,
                                   const child_setting *setting, pg_error *error);

/* What the program has used so far. */
tree_usage supervisor_measure(const supervisor *s);

/* Kills the program if it still runs. PG_SYSTEM if the supervisor itself was killed. */
pg_status supervisor_finish_program(supervisor *s, program_totals *totals, pg_error *error);

/* Ends the supervisor and whatever it runs. Harmless if it is not running. */
void supervisor_stop(supervisor *s);

#endif
