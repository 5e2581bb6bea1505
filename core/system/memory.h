/* How much memory the process may still take, and large allocations. */
#ifndef PERMGAME_SYSTEM_MEMORY_H
#define PERMGAME_SYSTEM_MEMORY_H

#include <permgame/permgame.h>

#define PG_KIB (UINT64_C(1) << 10)
#define PG_MIB (UINT64_C(1) << 20)
#define PG_GIB (UINT64_C(1) << 30)

/* The least of the free memory, the cgroups' room and the resource limits' room, less a margin. */
uint64_t pg_memory_available(void);

/* PG_NO_MEMORY, naming both amounts, when `needed` is more than `available`. */
pg_status pg_memory_require(uint64_t needed, uint64_t available, pg_error *error);

/* Uninitialised, aligned for any vector, on huge pages if it is large. Release it with free(). */
pg_status pg_memory_allocate(uint64_t size, void **memory, pg_error *error);

/* A few words returned by value, to be used as an argument: pg_format_bytes(size).chars. */
typedef struct pg_label {
    char chars[32];
} pg_label;

/* "512 B", "4.0 KiB", "10.8 GiB". */
pg_label pg_format_bytes(uint64_t size);

#endif
