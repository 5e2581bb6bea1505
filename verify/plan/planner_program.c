/* The plans of `permgame check`. A chunk is one launch of the program. */
#include "game/shapes.h"
#include "verify/plan/plan_inputs.h"
#include "verify/plan/planner.h"

#define DEFAULT_SECONDS 20
#define TINY_N 5
#define DRAWS_PER_FAMILY 2
#define ENDLESS_ROUND 100000

static pg_status add_batches(plan *p, segment s, uint64_t count, pg_error *error)
{
    s.count = count;
    s.chunk_size = PG_JUDGE_MAX_CASES;
    return plan_add(p, s, error);
}

static pg_status add_ranks(plan *p, unsigned from, unsigned to, pg_error *error)
{
    for (unsigned n = from; n <= to; n++) {
        const segment ranks = ranks_segment(p, n);
        PG_TRY(add_batches(p, ranks, ranks.count, error));
    }
    return PG_OK;
}

/* What even a slow program must finish. */
static pg_status add_minimum(const request *asked, plan *p, segment random, pg_error *error)
{
    const uint64_t span = random.sizes.max - random.sizes.min + 1;
    const uint64_t families = (uint64_t)__builtin_popcountll(random.families);
    PG_TRY(add_ranks(p, 1, random.sizes.max < TINY_N ? random.sizes.max : TINY_N, error));
    PG_TRY(add_batches(p, random, span * families * DRAWS_PER_FAMILY, error));

    segment extremes = random;
    extremes.families = family_bit(pg_family_find("extreme"));
    if (random.families & extremes.families)
        PG_TRY(add_batches(p, extremes, span * PG_EXTREME_COUNT, error));

    /* Both parities, and as hard as the judge's own input. */
    segment full = random;
    full.families = asked->families ? asked->families : family_bit(pg_family_find("uniform"));
    for (unsigned n = random.sizes.max - (span > 1); n <= random.sizes.max; n++) {
        full.sizes = (size_range){n, n};
        PG_TRY(add_batches(p, full, PG_JUDGE_MAX_CASES, error));
    }
    return PG_OK;
}

/* Then, while there is time: the next size in full, some more random cases, and so on. */
static pg_status add_default(const request *asked, plan *p, segment random, pg_error *error)
{
    static const struct {
        unsigned n;
        uint64_t random_after;
    } stages[] = {{6, 0}, {7, 500}, {8, 10000}, {9, 100000}, {10, 0}};

    PG_TRY(add_minimum(asked, p, random, error));
    p->required_chunks = plan_chunk_count(p);
    p->finish_required = true;
    p->seconds = DEFAULT_SECONDS;
    for (size_t i = 0; i < PG_COUNT(stages) && stages[i].n <= random.sizes.max; i++) {
        PG_TRY(add_ranks(p, stages[i].n, stages[i].n, error));
        PG_TRY(add_batches(p, random, stages[i].random_after, error));
    }
    return PG_OK;
}

static pg_status add_generated(const request *asked, plan *p, pg_error *error)
{
    segment random;
    PG_TRY(random_segment(asked, (size_range){PG_JUDGE_MIN_N, PG_JUDGE_MAX_N}, &random, error));
    const unsigned upto = (unsigned)asked->exhaustive.value;
    const bool draws = asked->random.given || !asked->exhaustive.given;
    PG_TRY(plan_add_saved_findings(
        p, request_out(asked), draws && random.sizes.max > upto ? random.sizes.max : upto, error));

    if (request_is_default(asked)) {
        PG_TRY(add_default(asked, p, random, error));
    } else if (!request_is_endless(asked)) {
        PG_TRY(add_ranks(p, 1, upto, error));
        return add_batches(p, random, asked->random.value, error);
    }
    p->repeated = 1;
    return add_batches(p, random, ENDLESS_ROUND, error);
}

/* The largest size that two references reach: every finding must be confirmed by two. */
static unsigned largest_confirmable(const subject_list *references)
{
    for (unsigned n = PG_MAX_N; n > 1; n--) {
        const size_t first = cheapest_subject(references, &(wanted_subject){n, 1});
        if (first < references->count &&
            cheapest_subject(references, &(wanted_subject){n, 1, references->items[first]}) <
                references->count)
            return n;
    }
    return 1;
}

/* A reference that reaches every size, then the solution, then its sanitized build. */
static pg_status add_subjects(const request *asked, plan *p, unsigned *max_n, pg_error *error)
{
    subject_list references = {0};
    pg_status status = references_open(&references, error);
    if (status == PG_OK) {
        const size_t chosen = cheapest_subject(&references, &(wanted_subject){PG_MAX_N, 1});
        status = subject_list_open(&p->subjects, subject_about(references.items[chosen])->name,
                                   NULL, error);
        *max_n = largest_confirmable(&references);
    }
    subject_list_close(&references);
    PG_TRY(status);

    p->subjects.items[p->subjects.count++] = asked->solution;
    if (asked->sanitized)
        p->sanitized = p->subjects.items[p->subjects.count++] = asked->sanitized;
    p->borrowed = p->subjects.count - 1;
    return PG_OK;
}

static pg_status add_cases(const request *asked, plan *p, pg_error *error)
{
    if (asked->given.count > 0)
        return plan_add_cases(p, asked->given.cases, asked->given.count, error);
    if (asked->inputs.count > 0)
        return plan_add_inputs(p, &asked->inputs, PG_JUDGE_MAX_CASES, error);
    return add_generated(asked, p, error);
}

pg_status plan_for_program(const request *asked, plan *p, pg_error *error)
{
    p->seed = asked->seed.value;
    p->seconds = asked->seconds;
    p->legal_only = !asked->increasing;
    unsigned max_n = 0;
    PG_TRY(add_subjects(asked, p, &max_n, error));
    PG_TRY(add_cases(asked, p, error));
    if (p->repeated == 0)
        p->required_chunks = plan_chunk_count(p);

    for (const segment *s = p->segments; s < p->segments + p->segment_count; s++) {
        if (s->sizes.max > max_n)
            return PG_FAIL(error, PG_TOO_LARGE,
                           "found n = %u, expected at most %u, so that two solvers can confirm an "
                           "answer",
                           s->sizes.max, max_n);
        for (unsigned n = s->sizes.min; n <= s->sizes.max; n++)
            p->shares[s->kind][n] = (share){.strides = {1, 1, p->sanitized != NULL}};
    }
    return PG_OK;
}
