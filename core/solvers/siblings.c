#include "solvers/siblings.h"

#include <stdlib.h>

#include "system/error.h"
#include "system/memory.h"

pg_siblings *pg_siblings_join(pg_siblings *existing)
{
    if (existing) {
        pthread_mutex_lock(&existing->lock);
        existing->members++;
        pthread_mutex_unlock(&existing->lock);
        return existing;
    }
    pg_siblings *siblings = calloc(1, sizeof *siblings);
    if (siblings) {
        pthread_mutex_init(&siblings->lock, NULL);
        pthread_cond_init(&siblings->released, NULL);
        pthread_mutex_init(&siblings->tables.lock, NULL);
        siblings->members = 1;
    }
    return siblings;
}

void pg_siblings_leave(pg_siblings *siblings)
{
    if (!siblings)
        return;
    pthread_mutex_lock(&siblings->lock);
    const bool last = --siblings->members == 0;
    pthread_mutex_unlock(&siblings->lock);
    if (!last)
        return;
    for (size_t n = 0; n < PG_COUNT(siblings->tables.by_size); n++)
        free(siblings->tables.by_size[n]);
    free(siblings->tables.spreads);
    pthread_mutex_destroy(&siblings->tables.lock);
    pthread_cond_destroy(&siblings->released);
    pthread_mutex_destroy(&siblings->lock);
    free(siblings);
}

pg_status pg_siblings_claim(pg_siblings *siblings, uint64_t bytes, pg_error *error)
{
    pthread_mutex_lock(&siblings->lock);
    uint64_t available = pg_memory_available();
    while (siblings->claimed > 0 && siblings->claimed + bytes > available) {
        pthread_cond_wait(&siblings->released, &siblings->lock);
        available = pg_memory_available();
    }
    const pg_status status = pg_memory_require(bytes, available, error);
    if (status == PG_OK)
        siblings->claimed += bytes;
    pthread_mutex_unlock(&siblings->lock);
    return status;
}

void pg_siblings_release(pg_siblings *siblings, uint64_t bytes)
{
    pthread_mutex_lock(&siblings->lock);
    siblings->claimed -= bytes;
    pthread_cond_broadcast(&siblings->released);
    pthread_mutex_unlock(&siblings->lock);
}
