/* What the processor offers: how many CPUs, and how wide a vector. */
#ifndef PERMGAME_SYSTEM_CPU_H
#define PERMGAME_SYSTEM_CPU_H

#include <permgame/permgame.h>

/* Kernels are built for four widths; an instruction set names one of them. */
typedef enum pg_width {
    PG_WIDTH_64,
    PG_WIDTH_128,
    PG_WIDTH_256,
    PG_WIDTH_512,
    PG_WIDTH_COUNT,
} pg_width;

/* Marks a function that is called only where PG_ISA_AVX512 is available. */
#define PG_FOR_AVX512 \
    __attribute__((target("avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi,avx512vbmi2,bmi,bmi2")))

pg_width pg_isa_width(pg_isa isa);

/* False when `name` is none that pg_isa_name() returns. */
bool pg_isa_parse(const char *name, pg_isa *isa);

/* Stores the available instruction sets, widest first, and returns their number. */
size_t pg_isa_levels(pg_isa levels[PG_WIDTH_COUNT]);

/* The CPUs that this process may use, by its affinity and its cgroups' quotas. At least 1. */
unsigned pg_cpu_count(void);

#endif
