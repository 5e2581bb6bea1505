#include "system/memory.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "system/cgroup.h"
#include "system/error.h"
#include "system/kernel_file.h"

#define CACHE_LINE 64
#define HUGE_PAGE (2 * PG_MIB)

static uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static uint64_t room_under(const struct rlimit *limit, const char *usage_key)
{
    if (limit->rlim_cur == RLIM_INFINITY)
        return UINT64_MAX;
    uint64_t used_kib = 0;
    pg_kernel_file_number("/proc/self/status", usage_key, &used_kib);
    return limit->rlim_cur - least(limit->rlim_cur, used_kib * PG_KIB);
}

uint64_t pg_memory_available(void)
{
    uint64_t room = least(SIZE_MAX, pg_cgroup_memory_left(PG_CGROUP_MEMBERSHIP, PG_CGROUP_ROOT));
    uint64_t free_kib;
    if (pg_kernel_file_number("/proc/meminfo", "MemAvailable:", &free_kib))
        room = least(room, free_kib * PG_KIB);
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0)
        room = least(room, room_under(&limit, "VmSize:"));
    if (getrlimit(RLIMIT_DATA, &limit) == 0)
        room = least(room, room_under(&limit, "VmData:"));

    /* Page tables, stacks, buffers and rounding to huge pages need room too. */
    return room - least(room / 2, room / 128 + 2 * HUGE_PAGE);
}

pg_status pg_memory_require(uint64_t needed, uint64_t available, pg_error *error)
{
    if (needed > available)
        return PG_FAIL(error, PG_NO_MEMORY, "needs %s of memory, but only %s is available",
                       pg_format_bytes(needed).chars, pg_format_bytes(available).chars);
    return PG_OK;
}

pg_status pg_memory_allocate(uint64_t size, void **memory, pg_error *error)
{
    /* A huge page is also contiguous, so that what should fit a cache does fit it. */
    const bool huge = size >= HUGE_PAGE / 8;
    const uint64_t alignment = huge ? HUGE_PAGE : CACHE_LINE;
    const uint64_t rounded = (size + alignment - 1) / alignment * alignment;
    *memory = rounded <= SIZE_MAX ? aligned_alloc((size_t)alignment, (size_t)rounded) : NULL;
    if (!*memory)
        return PG_FAIL(error, PG_NO_MEMORY, "needs %s of memory, which the system refused",
                       pg_format_bytes(size).chars);
    if (huge)
        madvise(*memory, (size_t)rounded, MADV_HUGEPAGE);
    return PG_OK;
}

pg_label pg_format_bytes(uint64_t size)
{
    static const char *const units[] = {"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    pg_label label;
    if (size < PG_KIB) {
        snprintf(label.chars, sizeof label.chars, "%" PRIu64 " B", size);
        return label;
    }
    size_t unit = 0;
    for (; size >= PG_MIB; size >>= 10)
        unit++;
    const unsigned tenths = (unsigned)((size * 10 + PG_KIB / 2) / PG_KIB);
    snprintf(label.chars, sizeof label.chars, "%u.%u %s", tenths / 10, tenths % 10, units[unit]);
    return label;
}
