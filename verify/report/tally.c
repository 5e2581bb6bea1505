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
    total->raw_checked += part->raw_checked;
    total->raw_malformed += part->raw_malformed;
    total->launches += part->launches;
    total->full_batches += part->full_batches;
    total->cpu_seconds += part->cpu_seconds;
    if (part->slowest > total->slowest) {
        total->slowest = part->slowest;
        total->slowest_limit = part->slowest_limit;
    }
    if (part->peak_memory > total->peak_memory)
        total->peak_memory = part->peak_memory;
}

void tally_add_launch(tally *t, const attempt *launch)
{
    const process_result *run = &launch->run.process;
    bool full = launch->count >= PG_JUDGE_MAX_CASES;
    for (size_t i = 0; i < launch->count; i++)
        full &= launch->cases[i].n >= PG_JUDGE_MAX_N;
    t->launches++;
    t->full_batches += full;
    t->cpu_seconds += run->cpu_seconds;
    if (run->cpu_seconds > t->slowest) {
        t->slowest = run->cpu_seconds;
        t->slowest_limit = run->limits.cpu_seconds;
    }
    t->peak_memory = run->peak_memory > t->peak_memory ? run->peak_memory : t->peak_memory;
}

void tally_add_passed(tally *t, const attempt *launch, bool passed_sanitized)
{
    const size_t passed = attempt_passed_cases(launch);
    const size_t subjects = passed_sanitized || launch->sanitized ? 3 : 2;
    if (launch->raw && launch->run.verdict == VERDICT_PASS)
        ++*(attempt_is_malformed(launch) ? &t->raw_malformed : &t->raw_checked);
    for (size_t i = 0; i < passed; i++) {
        const unsigned n = launch->cases[i].n;
        t->sizes[n].cases++;
        t->sizes[n].crossed++;
        t->sizes[n].alice += launch->expected[i] == PG_ALICE;
        for (size_t who = 0; who < subjects; who++)
            t->seen[who][n]++;
    }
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
