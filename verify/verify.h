/*
 * The cross-check of solvers, which is `permgame verify`:
 *
 *     request -> plan -> chunks -> pool -> solvers -> failure -> finding -> report
 */
#ifndef PERMGAME_VERIFY_VERIFY_H
#define PERMGAME_VERIFY_VERIFY_H

#include "verify/run/scheduler.h"

/*
 * Several processes on one plan. The leader keeps the scheduler; the followers exchange with it as
 * its own threads do. Only the twin program permgame-verify-mpi has an implementation.
 */

typedef struct cluster {
    /* The first call of all. */
    pg_status (*join)(bool *leader, pg_error *error);

    /* Every process calls it, and the followers get the leader's bytes. */
    void (*broadcast)(void *bytes, size_t size);

    /* For the leader, with its scheduler: answers the followers until all have left. */
    void (*serve)(void *scheduler);

    /* For a follower; its `user` is unused. */
    exchange *exchange;

    /* The last call of all. The leader first sends away any follower that is left. */
    void (*leave)(void);
} cluster;

extern const cluster mpi_cluster;

/*
 * Fills in a report that is {0}; it has no subjects if the run cannot start. A failure is what cut
 * the run short, and a finding is none. `peers` is the cluster that we lead, or NULL.
 */
pg_status verify_lead(const request *asked, const cluster *peers, report *r, pg_error *error);

/* The part of each follower in a cluster. */
void verify_follow(const request *asked, const cluster *peers);

#endif
