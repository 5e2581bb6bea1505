#include "verify/finding/referee.h"

#include "solvers/solver.h"

/* Nanoseconds a case, for a ruling and for a quick opinion. */
#define TOO_SLOW_TO_RULE 6e10
#define TOO_SLOW_TO_WITNESS 1e8

pg_status referee_open(referee *r, pg_error *error)
{
    *r = (referee){0};
    PG_TRY(pg_context_create(NULL, &r->eldest, error));
    for (size_t i = 0; i < pg_solver_count(); i++)
        if (!pg_solver_at(i)->warms_up)
            r->panel[r->count++] = (session){{pg_solver_at(i)}, r->eldest, .steady = true};
    r->solver_count = r->count;

    pg_isa levels[PG_WIDTH_COUNT];
    const size_t level_count = pg_isa_levels(levels);
    for (size_t i = 0; i < pg_solver_count(); i++)
        for (size_t level = 1; pg_solver_is_vectorized(pg_solver_at(i)) && level < level_count;
             level++)
            r->panel[r->count++] =
                (session){{pg_solver_at(i), levels[level]}, r->eldest, .steady = true};
    return PG_OK;
}

void referee_close(referee *r)
{
    for (size_t i = 0; i < r->count; i++)
        session_close(&r->panel[i]);
    pg_context_destroy(r->eldest);
}

static uint32_t solvers_of(const referee *r)
{
    return (UINT32_C(1) << r->solver_count) - 1;
}

static session *cheapest_of(referee *r, uint32_t members, unsigned n, uint64_t count)
{
    session *best = NULL;
    double least = 0;
    for (size_t i = 0; i < r->count; i++) {
        const subject *who = &r->panel[i].subject;
        if (!(members >> i & 1) || n > subject_max_n(who) ||
            subject_cost(who, n, 1) > TOO_SLOW_TO_RULE)
            continue;
        const double cost = subject_cost(who, n, count);
        if (!best || cost < least) {
            best = &r->panel[i];
            least = cost;
        }
    }
    return best;
}

pg_status referee_rule(referee *r, const pg_perm *position, ruling *decided, pg_error *error)
{
    uint32_t votes[2] = {0, 0};
    pg_winner last = PG_BOB;
    int lead = 0;
    while (lead > -2 && lead < 2) {
        const uint32_t unasked = ~(votes[PG_ALICE] | votes[PG_BOB]);
        session *next = cheapest_of(r, unasked & solvers_of(r), position->n, 1);
        if (!next && __builtin_popcount(~unasked & solvers_of(r)) < 2)
            next = cheapest_of(r, unasked, position->n, 1);
        if (!next)
            break;
        verdict outcome;
        PG_TRY(session_run(next, position, 1, &last, &outcome, error));
        votes[last] |= UINT32_C(1) << (next - r->panel);
        lead += last == PG_ALICE ? 1 : -1;
    }
    decided->winner = lead == 0 ? last : lead > 0 ? PG_ALICE : PG_BOB;
    decided->backers = votes[decided->winner];
    return PG_OK;
}

bool referee_is_sure(const referee *r, const ruling *decided)
{
    return __builtin_popcount(decided->backers & solvers_of(r)) >= 2;
}

session *referee_witness(referee *r, const subject *suspect, unsigned n, uint64_t count)
{
    uint32_t others = 0;
    uint32_t other_levels = 0;
    for (size_t i = 0; i < r->count; i++) {
        const subject *who = &r->panel[i].subject;
        if (who->solver != suspect->solver)
            others |= UINT32_C(1) << i;
        else if (subject_level(who) != subject_level(suspect))
            other_levels |= UINT32_C(1) << i;
    }
    session *other = cheapest_of(r, others, n, count);
    if (other && subject_cost(&other->subject, n, 1) < TOO_SLOW_TO_WITNESS)
        return other;
    session *level = cheapest_of(r, other_levels, n, count);
    return level ? level : other;
}
