/* What sibling contexts have in common: read-only tables, and the memory of one process. */
#ifndef PERMGAME_SOLVERS_SIBLINGS_H
#define PERMGAME_SOLVERS_SIBLINGS_H

#include <pthread.h>

#include <permgame/permgame.h>

/* Tables by size. One that is here never changes, and lasts as long as the siblings. */
typedef struct pg_shared_tables {
    pthread_mutex_t lock; /* held to read or change the fields, not to read a table */
    void *by_size[PG_MAX_N + 1];
    unsigned largest;
    uint64_t bytes;
    void *spreads; /* what building them takes */
} pg_shared_tables;

typedef struct pg_siblings {
    pthread_mutex_t lock;
    pthread_cond_t released;
    unsigned members;
    uint64_t claimed; /* bytes that members are about to touch, which the system cannot know */
    pg_shared_tables tables;
} pg_siblings;

/* Joins `existing`, or starts a new group if that is NULL. NULL when out of memory. */
pg_siblings *pg_siblings_join(pg_siblings *existing);

/* The last to leave frees the tables. Accepts NULL. */
void pg_siblings_leave(pg_siblings *siblings);

/* Waits until `bytes` fit beside what the others have claimed. Fails if they never will. */
pg_status pg_siblings_claim(pg_siblings *siblings, uint64_t bytes, pg_error *error);
void pg_siblings_release(pg_siblings *siblings, uint64_t bytes);

#endif
