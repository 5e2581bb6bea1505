#include "verify/report/tally.h"

void tally_add(tally *total, const tally *part)
{
    for (unsigned n = 1; n <= PG_MAX_N; n++) {
        size_tally *size = &total->sizes[n];
        size->cases += part->sizes[n].cases;
        size->alice += part->sizes[n].alice;
        size->ranked += part->sizes[n].ranked;
        size->crossed += part->sizes[n].crossed;
        size->facts += part->sizes[n].facts;
        for (size_t i = 0; i < MAX_SUBJECTS; i++)
            total->seen[i][n] += part->seen[i][n];
    }
    total->families |= part->families;
    total->saved += part->saved;
    total->launches += part->launches;
    total->full_batches += part->full_batches;
    total->cpu_seconds += part->cpu_seconds;
    if (part->slowest > total->slowest)
        total->slowest = part->slowest;
    if (part->peak_memory > total->peak_memory)
        total->peak_memory = part->peak_memory;
}

uint64_t tally_cases(const tally *t)
{
    uint64_t cases = 0;
    for (unsigned n = 1; n <= PG_MAX_N; n++)
        cases += t->sizes[n].cases;
    return cases;
}

uint64_t tally_seen(const tally *t, size_t subject_index)
{
    uint64_t cases = 0;
    for (unsigned n = 1; n <= PG_MAX_N; n++)
        cases += t->seen[subject_index][n];
    return cases;
}

uint64_t population(unsigned n, bool legal_only)
{
    if (n > PG_MAX_RANK_N)
        return UINT64_MAX;
    return pg_factorial(n) - (legal_only && n > 1);
}
