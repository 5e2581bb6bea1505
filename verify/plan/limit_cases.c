#include "verify/plan/limit_cases.h"

#include "verify/plan/shares.h"

/* Nanoseconds: the most that any solver may spend on one size of a row. */
#define SLOWEST 1.5e10

/* `moves` solves each of a case's children, so it sees only the cases that are quickly solved. */
#define MOVES_CORE_N 24

/* The first size at which a set of positions needs more than 32 bits. */
#define WIDE_N 33

#define SMALL_GAME_N 30
#define RANK_RANGES 8 /* of each size, spread over all its ranks */

/* `simd` at n = 36 and the table of n = 13 may be in memory together. */
#define THOROUGH_MEMORY_NEEDED (3900 * PG_MIB)

typedef struct limit_row {
    size_range sizes;
    uint64_t turns;     /* the cases of each size */
    double allowance;   /* as in a demand */
    const char *family; /* NULL for all */
    unsigned core_n;    /* if not 0, the cases are of few runs instead */
    bool one_chunk;

    /* If not 0, the row ends before a size that would cost even the cheapest solver more. */
    double slowest;

    /* Beyond the allowance, the fastest solver of whole games sees every so many cases... */
    uint64_t whole_stride;
    unsigned whole_n;   /* ... up to this size, */
    bool largest_sizes; /* and any other may see one case: see gets_one_case() */
} limit_row;

static const limit_row every_size = {
    {1, PG_MAX_N}, 8, 1e6, .core_n = 20, .slowest = 2e9, .whole_stride = 8, WIDE_N,
};

/*
 * The order of these rows keeps a run on two threads within 4 GiB. The cases that need a GiB or
 * more are all in the first row, which is one chunk, so one thread solves them one after another.
 * The second thread meanwhile runs the next two rows, and frees their memory before it builds the
 * table of n = 13.
 */
static const limit_row thorough_rows[] = {
    {{31, PG_MAX_N},
     2,
     1e8,
     .core_n = PG_MAX_N,
     .one_chunk = true,
     .whole_stride = 1,
     PG_MAX_N,
     .largest_sizes = true},
    {{21, 30}, 16, 1e8, .core_n = PG_MAX_N, .largest_sizes = true},
    {{31, PG_MAX_N}, 16, 1e7, .family = "uniform", .slowest = 5e8, .whole_stride = 16, WIDE_N},

    /* Contexts that live long enough to fill a cache, and to overflow a count of 16 bits. */
    {{7, 12}, MAX_CHUNK / 6, 1e9, .one_chunk = true},
    {{10, 10}, MAX_CHUNK, 1e9, .one_chunk = true},
    {{16, 16}, 1024, 5e8, .one_chunk = true},
};

static bool affords_one(const subject *who, unsigned n)
{
    return n <= subject_about(who)->max_n && subject_cost(who, n, 1) <= SLOWEST;
}

/* The largest of the row's sizes or below that any of the plan's solvers can afford. */
static unsigned largest_size(const plan *p, const limit_row *row)
{
    const double slowest = row->slowest > 0 ? row->slowest : SLOWEST;
    unsigned n = row->sizes.max;
    for (; n > 1; n--) {
        const size_t who = cheapest_subject(&p->subjects, &(wanted_subject){n, row->turns});
        if (who < p->subjects.count &&
            subject_cost(p->subjects.items[who], n, row->turns) <= slowest)
            break;
    }
    return n;
}

/*
 * Whether the solver sees a single case of this size. A vector solver gets one of WIDE_N. Any other
 * gets the largest that it can afford. Ours are spared that up to n = 30, because they work no
 * differently there than at the sizes which they see anyway.
 */
static bool gets_one_case(const subject *who, unsigned n)
{
    const subject_traits *about = subject_about(who);
    if (about->vectorized)
        return n == WIDE_N && affords_one(who, n);
    return affords_one(who, n) && !affords_one(who, n + 1) &&
           (n > SMALL_GAME_N || !about->reference);
}

static void go_beyond_allowance(const plan *p, const limit_row *row, unsigned n, share *shared)
{
    const subject *leading = leading_subject(p, n, 1);
    for (size_t i = 0; i < p->subjects.count; i++) {
        const subject *who = p->subjects.items[i];
        const subject_traits *about = subject_about(who);
        uint64_t *stride = &shared->strides[i];
        if (about->needs_few_runs && row->core_n > 0)
            *stride = !about->wraps_others || n <= MOVES_CORE_N || row->core_n <= MOVES_CORE_N;
        else if (who == leading && n <= row->whole_n && affords_one(who, n))
            *stride = *stride == 0 || *stride > row->whole_stride ? row->whole_stride : *stride;
        else if (*stride == 0 && row->largest_sizes && gets_one_case(who, n))
            *stride = row->turns;
    }
    if (row->core_n > 0)
        shared->facts_stride = 0; /* `runs` tells more, and sooner */
}

static pg_status add_row(plan *p, const limit_row *row, pg_error *error)
{
    const unsigned max_n = largest_size(p, row);
    const bool needs_its_sizes = row->core_n > 0 || !row->one_chunk;
    if (max_n < row->sizes.min && needs_its_sizes)
        return PG_OK;
    const size_range sizes = {row->sizes.min < max_n ? row->sizes.min : max_n, max_n};
    const uint64_t families =
        row->family ? family_bit(pg_family_find(row->family)) : families_at(UINT64_MAX, PG_MAX_N);
    segment *s = plan_add(p, (segment){row->core_n > 0 ? SEGMENT_FEW_RUNS : SEGMENT_RANDOM, sizes,
                                       families, .count = row->turns * (sizes.max - sizes.min + 1),
                                       .core_n = row->core_n});
    for (unsigned n = sizes.min; n <= sizes.max; n++) {
        const uint64_t cycle = row->core_n > 0 ? 2 : (uint64_t)__builtin_popcountll(families);
        const demand wanted = {n, row->turns, cycle, row->allowance, .any_may_lead = true};
        PG_TRY(share_out(p, &wanted, &s->shares[n], error));
        go_beyond_allowance(p, row, n, &s->shares[n]);
    }
    s->chunk_size = row->one_chunk ? s->count : chunk_size_for(p, s);
    return PG_OK;
}

/* `table` answers consecutive ranks together, in a way that depends on the tables that it has. */
static pg_status add_ranks(plan *p, unsigned n, uint64_t first, pg_error *error)
{
    if (!leading_subject(p, n, 1))
        return PG_OK;
    const uint64_t count = USUAL_CHUNK / 4; /* enough for the widest kernels of gambit */
    segment *s = plan_add(
        p, (segment){SEGMENT_RANKS, {n, n}, .first = first, .count = count, .chunk_size = count});
    PG_TRY(share_out(p, &(demand){n, count, RANKS_CYCLE, 1e8 / RANK_RANGES}, &s->shares[n], error));
    for (size_t i = 0; i < p->subjects.count; i++)
        if (subject_about(p->subjects.items[i])->builds_table)
            s->shares[n].strides[i] = 1; /* a sample would not be consecutive */
    return PG_OK;
}

pg_status plan_add_every_size(plan *p, pg_error *error)
{
    return add_row(p, &every_size, error);
}

pg_status plan_add_thorough_cases(plan *p, pg_error *error)
{
    for (size_t i = 0; i < PG_COUNT(thorough_rows); i++)
        PG_TRY(add_row(p, &thorough_rows[i], error));
    for (unsigned n = 13; n <= PG_JUDGE_MAX_N; n++)
        for (unsigned k = 1; k <= RANK_RANGES; k++)
            PG_TRY(add_ranks(p, n, pg_factorial(n) / (2 * RANK_RANGES + 1) * (2 * k - 1), error));
    return PG_OK;
}

static bool builds_largest_table(const plan *p)
{
    for (size_t i = 0; i < p->subjects.count; i++)
        if (subject_about(p->subjects.items[i])->builds_table)
            return true;
    return false;
}

pg_status plan_require_memory(const plan *p, uint64_t available, pg_error *error)
{
    if (!p->thorough || !builds_largest_table(p) ||
        pg_memory_require(THOROUGH_MEMORY_NEEDED, available, error) == PG_OK)
        return PG_OK;
    pg_error_prefix(error, "the thorough plan ");
    return PG_NO_MEMORY;
}
