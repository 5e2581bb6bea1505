/*
 * Several processes on one plan. The leader keeps the scheduler; the followers exchange with it as
 * its own threads do. Only the twin program permgame-verify-mpi has an implementation.
 */
#ifndef PERMGAME_VERIFY_CLUSTER_H
#define PERMGAME_VERIFY_CLUSTER_H

#include "verify/run/scheduler.h"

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

#endif
