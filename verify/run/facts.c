#include "verify/run/facts.h"

#include "game/perm.h"

#define COSTLY 1e7 /* nanoseconds a case */

bool facts_mirror(const pg_perm *position, pg_perm *image)
{
    *image = pg_perm_inverse(position);
    if (pg_perm_equal(image, position))
        *image = pg_perm_reverse_complement(position);
    return !pg_perm_equal(image, position);
}

/* Bit j of edges[i] is set when entries i and j form an inversion. */
static void find_inversions(const pg_perm *perm, uint64_t edges[PG_MAX_N])
{
    for (unsigned i = 0; i < perm->n; i++) {
        edges[i] = 0;
        for (unsigned j = 0; j < perm->n; j++)
            edges[i] |= (uint64_t)((i < j) != (perm->entries[i] <= perm->entries[j]) && i != j)
                        << j;
    }
}

/* What the inversion graph shows without any search. */
typedef struct outline {
    bool increasing;
    bool ends_at_once;     /* one entry is in every inversion */
    bool falling_triple;   /* a triangle */
    bool crossing_pattern; /* 2143, 2413, 3142 or 3412: two disjoint inversions, no triangle */
} outline;

static bool spans_no_triangle(const uint64_t *edges, unsigned a, unsigned b, unsigned c, unsigned d)
{
    const uint64_t four = UINT64_C(1) << a | UINT64_C(1) << b | UINT64_C(1) << c | UINT64_C(1) << d;
    return (((edges[a] & edges[b]) | (edges[c] & edges[d])) & four) == 0;
}

static bool has_crossing_pattern(const uint64_t *edges, unsigned n, unsigned a, unsigned b)
{
    const uint64_t taken = UINT64_C(1) << a | UINT64_C(1) << b;
    for (unsigned c = a + 1; c < n; c++)
        for (uint64_t others = c == b ? 0 : edges[c] & ~taken; others != 0; others &= others - 1)
            if (spans_no_triangle(edges, a, b, c, (unsigned)__builtin_ctzll(others)))
                return true;
    return false;
}

static outline outline_of(const pg_perm *perm)
{
    uint64_t edges[PG_MAX_N];
    find_inversions(perm, edges);
    outline o = {.increasing = true};
    uint64_t in_every_inversion = UINT64_MAX;
    for (unsigned a = 0; a < perm->n; a++) {
        for (unsigned b = a + 1; b < perm->n; b++) {
            if (!(edges[a] >> b & 1))
                continue;
            o.increasing = false;
            in_every_inversion &= UINT64_C(1) << a | UINT64_C(1) << b;
            o.falling_triple |= (edges[a] & edges[b]) != 0;
            o.crossing_pattern = o.crossing_pattern || has_crossing_pattern(edges, perm->n, a, b);
        }
    }
    o.ends_at_once = in_every_inversion != 0;
    return o;
}

static const char *broken_closed_form(const pg_perm *position, pg_winner claimed)
{
    const outline o = outline_of(position);
    const bool alice = claimed == PG_ALICE;
    const bool odd = position->n % 2;
    if (o.increasing)
        return alice ? "an increasing position is Bob's" : NULL;
    if (o.ends_at_once)
        return alice ? NULL : "a move that ends the game wins";
    if (!o.falling_triple && alice != odd)
        return "with no decreasing triple, Alice wins exactly when n is odd";
    if (!o.crossing_pattern && alice == odd)
        return "with none of 2143, 2413, 3142 and 3412, Alice wins exactly when n is even";
    return NULL;
}

static bool is_settled(const violation *found)
{
    return found->fact || found->result->verdict != VERDICT_PASS;
}

static pg_status ask_related(session *solver, violation *found, pg_error *error)
{
    return session_continue(solver, found->related, found->count, found->answers, found->result,
                            error);
}

static pg_status expect_same(session *solver, pg_winner claimed, const char *fact, violation *found,
                             pg_error *error)
{
    PG_TRY(ask_related(solver, found, error));
    for (size_t i = 0; i < found->count && !is_settled(found); i++)
        if (found->answers[i] != claimed)
            found->fact = fact;
    return PG_OK;
}

static pg_status check_moves(session *solver, const pg_perm *position, pg_winner claimed,
                             violation *found, pg_error *error)
{
    found->count = position->n;
    for (unsigned i = 0; i < position->n; i++)
        found->related[i] = pg_perm_delete(position, i);
    PG_TRY(ask_related(solver, found, error));
    if (is_settled(found))
        return PG_OK;
    bool wins = false;
    for (unsigned i = 0; i < position->n; i++)
        wins |= found->answers[i] == PG_BOB;
    if (wins != (claimed == PG_ALICE))
        found->fact = "a position is won exactly when some move leads to a lost one";
    return PG_OK;
}

pg_status facts_check(session *solver, const pg_perm *position, pg_winner claimed, violation *found,
                      pg_error *error)
{
    found->count = 0;
    found->result->verdict = VERDICT_PASS;
    found->fact = broken_closed_form(position, claimed);
    if (found->fact)
        return PG_OK;

    found->count = 2;
    found->related[0] = pg_perm_inverse(position);
    found->related[1] = pg_perm_reverse_complement(position);
    PG_TRY(expect_same(solver, claimed,
                       "the inverse and the reverse-complement have the same winner", found,
                       error));
    const subject *who = session_subject(solver);
    const bool costly = subject_cost(who, position->n, 1) > COSTLY;
    pg_perm image;
    if (is_settled(found) || (costly && facts_mirror(position, &image)))
        return PG_OK;

    if (!costly && position->n + 2U <= subject_about(who)->max_n) {
        found->count = 1;
        found->related[0] = pg_perm_pad(position, 1, 1);
        PG_TRY(expect_same(solver, claimed, "two entries that invert with nothing keep the winner",
                           found, error));
    }
    if (is_settled(found) || pg_perm_is_increasing(position))
        return PG_OK;
    return check_moves(solver, position, claimed, found, error);
}
