/*
 * Hands out chunks, and takes their results back in order, however they arrive. So its totals are
 * always those of a first stretch of the plan, and its suspicion is the earliest.
 */
#ifndef PERMGAME_VERIFY_LEDGER_H
#define PERMGAME_VERIFY_LEDGER_H

#include <pthread.h>

#include "support/progress.h"
#include "verify/report/report.h"
#include "verify/run/worker.h"

/* How many chunks may be handed out past one that is not back yet. */
#define LEDGER_WINDOW 16384

typedef enum order {
    ORDER_RUN,
    ORDER_WAIT, /* ask again shortly */
    ORDER_STOP,
} order;

typedef struct ticket {
    order order;
    uint64_t chunk;
} ticket;

/* Hands in the last result, if `done` is not NULL, and gets the next order. Thread-safe. */
typedef ticket exchange(void *user, chunk_result *done);

typedef struct ledger {
    pthread_mutex_t lock;
    const plan *plan;
    report *report; /* its totals and its count of chunks grow */
    const char *checkpoint;

    /* These count the chunks of the shard alone. */
    uint64_t total;
    uint64_t required;
    uint64_t issued;
    uint64_t limit; /* none from here on is issued */
    uint64_t resumed_at;
    chunk_result *waiting[LEDGER_WINDOW];

    chunk_result *suspicious; /* the earliest, once all before it are in */
    pg_error failure;

    double started_at;
    double saved_at;
    double earlier_seconds;
    uint64_t earlier_cases;
    progress bar;
} ledger;

/* Goes on from where the report stands. `checkpoint` may be NULL. */
pg_status ledger_open(const plan *p, report *so_far, const char *checkpoint, ledger **opened,
                      pg_error *error);

/* Its `user` is a ledger. */
exchange ledger_exchange;

/* When all workers have stopped: saves the checkpoint, and returns the first failure, if any. */
pg_status ledger_settle(ledger *l, pg_error *error);

/* Accepts NULL. */
void ledger_close(ledger *l);

#endif
