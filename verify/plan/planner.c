#include "verify/plan/planner.h"

pg_status random_segment(const request *asked, size_range usual, segment *random, pg_error *error)
{
    *random = (segment){SEGMENT_RANDOM, asked->sizes.min ? asked->sizes : usual,
                        asked->families ? asked->families : families_at(UINT64_MAX, PG_MAX_N)};
    if (families_at(random->families, random->sizes.max) == 0)
        return PG_FAIL(error, PG_BAD_INPUT,
                       "--family: none has members of size %u; see 'permgame families'",
                       random->sizes.max);
    while (families_at(random->families, random->sizes.min) == 0)
        random->sizes.min++;
    return PG_OK;
}

segment ranks_segment(const plan *p, unsigned n)
{
    return (segment){
        SEGMENT_RANKS, {n, n}, .first = p->legal_only, .count = pg_factorial(n) - p->legal_only};
}

subject_settings solver_settings(const request *asked, const plan *p)
{
    const uint64_t usual = p->thorough ? PG_GIB : 0; /* which holds the table of n = 13 */
    return (subject_settings){.table_memory = asked->table_memory ? asked->table_memory : usual,
                              .limits = asked->settings.limits,
                              .memory_given = asked->settings.memory_given,
                              .plugin_errors = asked->settings.plugin_errors};
}
