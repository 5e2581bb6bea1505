#include "verify/plan/shares.h"

#define FAR_SLOWER 16
#define FACTS_PART 0.03      /* of the time of the subjects that see every case */
#define FACTS_ALLOWANCE 2e7  /* but at least these nanoseconds */
#define SLOWEST_REPEATED 1e9 /* nanoseconds a case */
#define CHUNK_COST 2e7
#define TAIL_COST 30 /* nanoseconds a case, for a table that is given consecutive ranks */

static const subject *cheapest(const plan *p, wanted_subject wanted)
{
    const size_t index = cheapest_subject(&p->subjects, &wanted);
    return index < p->subjects.count ? p->subjects.items[index] : NULL;
}

/*
 * A solver that is built on others is the one under test, so its speed does not decide the others'
 * samples.
 */
static uint32_t wrappers(const plan *p)
{
    uint32_t mask = 0;
    for (size_t i = 0; i < p->subjects.count; i++)
        mask |= (uint32_t)subject_about(p->subjects.items[i])->wraps_others << i;
    return mask;
}

const subject *leading_subject(const plan *p, unsigned n, uint64_t count)
{
    const subject *plain = cheapest(p, (wanted_subject){n, count, .left_out = wrappers(p)});
    return plain ? plain : cheapest(p, (wanted_subject){n, count});
}

static uint64_t common_divisor(uint64_t a, uint64_t b)
{
    return b == 0 ? a : common_divisor(b, a % b);
}

static uint64_t stride_within(double cost, double budget, uint64_t cycle)
{
    if (cost <= budget)
        return 1;
    uint64_t stride = (uint64_t)(cost / budget) + 1;
    while (common_divisor(stride, cycle) != 1)
        stride++;
    return stride;
}

static double facts_cost(const subject *s, unsigned n)
{
    return (n / 2.0 + 8) * subject_cost(s, n, 1);
}

pg_status share_out(const plan *p, const demand *wanted, share *shared, pg_error *error)
{
    const unsigned n = wanted->n;
    const subject *first = wanted->any_may_lead ? cheapest(p, (wanted_subject){n, wanted->count})
                                                : leading_subject(p, n, wanted->count);
    const bool only_by_runs = !first && wanted->has_few_runs;
    if (only_by_runs)
        first = cheapest(p, (wanted_subject){n, wanted->count, .few_runs = true});
    if (!first)
        return PG_FAIL(error, PG_TOO_LARGE,
                       "found n = %u, which none of these solvers reaches; see 'permgame solvers'",
                       n);
    const subject *second = cheapest(p, (wanted_subject){n, wanted->count, first, wrappers(p)});
    double base = subject_cost(first, n, wanted->count);
    if (second && !wanted->any_may_lead &&
        subject_cost(second, n, wanted->count) <= FAR_SLOWER * base)
        base += subject_cost(second, n, wanted->count);

    const double budget = base > wanted->allowance ? base : wanted->allowance;
    const double slowest = wanted->repeats && budget < SLOWEST_REPEATED ? SLOWEST_REPEATED : budget;
    for (size_t i = 0; i < p->subjects.count; i++) {
        const subject *s = p->subjects.items[i];
        if (subject_about(s)->needs_few_runs)
            shared->strides[i] = wanted->has_few_runs;
        else if (n > subject_about(s)->max_n || subject_cost(s, n, 1) > slowest)
            shared->strides[i] = 0;
        else if (subject_lanes(s, n)) /* fewer cases would only leave lanes empty */
            shared->strides[i] = 1;
        else
            shared->strides[i] =
                stride_within(subject_cost(s, n, wanted->count), budget, wanted->cycle);
    }

    shared->facts_subject =
        cheapest_subject(&p->subjects, &(wanted_subject){n, 1, .few_runs = only_by_runs});
    const subject *for_facts = p->subjects.items[shared->facts_subject];
    const double least = wanted->repeats ? 0 : FACTS_ALLOWANCE;
    shared->facts_stride = stride_within(facts_cost(for_facts, n) * (double)wanted->count,
                                         FACTS_PART * base + least, wanted->cycle);
    return PG_OK;
}

uint64_t chunk_size_for(const plan *p, const segment *s)
{
    double turn_cost = 0; /* of one case of each size */
    uint64_t grain = 1;
    for (unsigned n = s->sizes.min; n <= s->sizes.max; n++) {
        const share *shared = &s->shares[n];
        for (size_t i = 0; i < p->subjects.count; i++) {
            if (shared->strides[i] == 0)
                continue;
            const subject *who = p->subjects.items[i];
            const bool by_tails = s->kind == SEGMENT_RANKS && shared->strides[i] == 1 &&
                                  subject_about(who)->builds_table;
            const double cost =
                by_tails ? TAIL_COST : subject_cost(who, n, USUAL_CHUNK) / USUAL_CHUNK;
            turn_cost += cost / (double)shared->strides[i];
            if (subject_lanes(who, n) > grain && subject_cost(who, n, 1) > CHUNK_COST / 1000)
                grain = subject_lanes(who, n);
        }
    }
    const uint64_t span = s->sizes.max - s->sizes.min + 1;
    const uint64_t most = USUAL_CHUNK / span;
    const uint64_t turns =
        turn_cost * (double)most > CHUNK_COST ? (uint64_t)(CHUNK_COST / turn_cost) : most;
    return span * (turns < grain ? grain : turns - turns % grain);
}
