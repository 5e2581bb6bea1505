/* Calling a function in a child process, so that a crash or an endless loop there spares ours. */
#ifndef PERMGAME_PROCESS_CALL_H
#define PERMGAME_PROCESS_CALL_H

#include "process/process.h"

typedef struct process_call {
    pg_status (*function)(void *user, void *result, pg_error *error);
    void *user;
    void *result; /* gets the `result_size` bytes that the function wrote, if it returned */
    size_t result_size;
    process_limits limits;
    /*
     * If not NULL, this is called in our process after each process_wait(), and may end the child
     * by returning false. What the child prints then goes to our stderr, and what it writes to
     * CALL_CHANNEL is the output that we get.
     */
    bool (*attend)(void *user, watched_child *running);
} process_call;

#define CALL_CHANNEL 0

/*
 * If the function returned within its limits, this returns its status. If not, `ending` says how
 * the child ended, and the status is that of process_run().
 */
pg_status process_run_call(const process_call *call, process_result *ending, bool *returned,
                           pg_error *error);

#endif
