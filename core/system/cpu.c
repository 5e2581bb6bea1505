#include "system/cpu.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "system/cgroup.h"
#include "system/error.h"

static const struct {
    const char *name;
    pg_width width;
} isas[] = {
    [PG_ISA_BEST] = {"best", PG_WIDTH_512}, [PG_ISA_SCALAR] = {"scalar", PG_WIDTH_64},
    [PG_ISA_SSE2] = {"sse2", PG_WIDTH_128}, [PG_ISA_NEON] = {"neon", PG_WIDTH_128},
    [PG_ISA_AVX2] = {"avx2", PG_WIDTH_256}, [PG_ISA_AVX512] = {"avx512", PG_WIDTH_512},
};

const char *pg_isa_name(pg_isa isa)
{
    return (size_t)isa < PG_COUNT(isas) ? isas[isa].name : NULL;
}

bool pg_isa_parse(const char *name, pg_isa *isa)
{
    for (size_t i = 0; i < PG_COUNT(isas); i++) {
        if (strcmp(name, isas[i].name) == 0) {
            *isa = (pg_isa)i;
            return true;
        }
    }
    return false;
}

/* Bit i is set when pg_isa i is available. */
static unsigned detect(void)
{
    unsigned found = 1U << PG_ISA_BEST | 1U << PG_ISA_SCALAR;
#if defined(__x86_64__)
    found |= 1U << PG_ISA_SSE2;
    if (__builtin_cpu_supports("avx2"))
        found |= 1U << PG_ISA_AVX2;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("avx512f") &&
        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512vbmi") &&
        __builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("bmi") &&
        __builtin_cpu_supports("bmi2"))
        found |= 1U << PG_ISA_AVX512;
#elif defined(__aarch64__)
    found |= 1U << PG_ISA_NEON;
#endif
    const char *name = getenv("PERMGAME_ISA");
    pg_isa cap;
    if (name && pg_isa_parse(name, &cap))
        for (unsigned i = PG_ISA_SCALAR; i < PG_COUNT(isas); i++)
            if (isas[i].width > isas[cap].width)
                found &= ~(1U << i);
    return found;
}

bool pg_isa_available(pg_isa isa)
{
    static atomic_uint cache; /* threads that race to fill it store the same value */
    unsigned found = atomic_load_explicit(&cache, memory_order_relaxed);
    if (found == 0) {
        found = detect();
        atomic_store_explicit(&cache, found, memory_order_relaxed);
    }
    return (size_t)isa < PG_COUNT(isas) && (found >> isa & 1);
}

size_t pg_isa_levels(pg_isa levels[PG_WIDTH_COUNT])
{
    size_t count = 0;
    for (size_t i = PG_COUNT(isas) - 1; i > PG_ISA_SCALAR; i--)
        if (pg_isa_available((pg_isa)i))
            levels[count++] = (pg_isa)i;
    levels[count++] = PG_ISA_SCALAR;
    return count;
}

pg_isa pg_isa_best(void)
{
    pg_isa levels[PG_WIDTH_COUNT];
    pg_isa_levels(levels);
    return levels[0];
}

pg_width pg_isa_width(pg_isa isa)
{
    return isas[isa == PG_ISA_BEST ? pg_isa_best() : isa].width;
}

unsigned pg_cpu_count(void)
{
    cpu_set_t allowed;
    const long count = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                           ? CPU_COUNT(&allowed)
                           : sysconf(_SC_NPROCESSORS_ONLN);
    const uint64_t cpus = count < 1 ? 1 : (uint64_t)count;
    const uint64_t quota = pg_cgroup_cpus(PG_CGROUP_MEMBERSHIP, PG_CGROUP_ROOT);
    return (unsigned)(quota < cpus ? quota : cpus);
}
