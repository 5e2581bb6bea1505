/*
 * Several processes on one plan. The leader keeps the ledger; the followers exchange with it as
 * its own threads do. Only the twin program permgame-verify-mpi has an implementation.
 */
#ifndef PERMGAME_VERIFY_CLUSTER_H
#define PERMGAME_VERIFY_CLUSTER_H

#include "verify/run/ledger.h"

/* What the leader tells the followers before the work starts. */
typedef struct briefing {
    bool go; /* false if the leader could not start, and has said why */
    uint64_t seed;
    uint64_t plan_hash;
} briefing;

typedef struct cluster {
    /* The first call of all. */
    pg_status (*join)(bool *leader, pg_error *error);

    /* Every process calls it once; the followers' is overwritten. */
    void (*brief)(briefing *news);

    /* For the leader, with its ledger: answers the followers until all have left. */
    void (*serve)(void *ledger);

    /* For a follower; its `user` is unused. */
    exchange *exchange;

    /* The last call of all. The leader first sends away any follower that is left. */
    void (*leave)(void);
} cluster;

extern const cluster mpi_cluster;

#endif
