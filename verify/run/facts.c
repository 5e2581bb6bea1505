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
    uint8_t place_of[PG_MAX_N];
    for (unsigned i = 0; i < perm->n; i++)
        place_of[perm->entries[i] - 1] = (uint8_t)i;
    uint64_t smaller = 0;
    for (unsigned value = 0; value < perm->n; value++) {
        const uint64_t own = UINT64_C(1) << place_of[value];
        edges[place_of[value]] = smaller ^ (own - 1); /* smaller or earlier, but not both */
        smaller |= own;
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
    uint64_t edges[PG_MAX_N] = {0};
    find_inversions(perm, edges);
    outline o = {.increasing = true};
    uint64_t in_every_inversion = UINT64_MAX;
    for (unsigned a = 0; a < perm->n; a++) {
        for (uint64_t later = edges[a] >> a << a; later != 0; later &= later - 1) {
            const unsigned b = (unsigned)__builtin_ctzll(later);
            o.increasing = false;
            in_every_inversion &= UINT64_C(1) << a | UINT64_C(1) << b;
            o.falling_triple |= (edges[a] & edges[b]) != 0;
            o.crossing_pattern = o.crossing_pattern || has_crossing_pattern(edges, perm->n, a, b);
            if (o.falling_triple && o.crossing_pattern)
                return o; /* no one entry is in every inversion of either */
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

/* ---- Related positions: the two mirror images, then the children, then the padded one ------- */

#define MIRRORS 2

typedef struct relatives {
    unsigned children;
    bool padded;
} relatives;

static relatives relatives_of(const subject *who, const pg_perm *position)
{
    const bool costly = subject_cost(who, position->n, 1) > COSTLY;
    pg_perm image;
    const bool childless =
        pg_perm_is_increasing(position) || (costly && facts_mirror(position, &image));
    return (relatives){childless ? 0 : position->n,
                       !costly && position->n + 2U <= subject_about(who)->max_n};
}

size_t facts_relate(const subject *who, const pg_perm *position,
                    pg_perm related[FACTS_MOST_RELATED])
{
    const relatives wanted = relatives_of(who, position);
    size_t count = 0;
    related[count++] = pg_perm_inverse(position);
    related[count++] = pg_perm_reverse_complement(position);
    for (unsigned i = 0; i < wanted.children; i++)
        related[count++] = pg_perm_delete(position, i);
    if (wanted.padded)
        related[count++] = pg_perm_pad(position, 1, 1);
    return count;
}

const char *facts_broken(const subject *who, const pg_perm *position, pg_winner claimed,
                         const pg_winner *answers)
{
    const char *closed_form = broken_closed_form(position, claimed);
    if (closed_form)
        return closed_form;
    if (answers[0] != claimed || answers[1] != claimed)
        return "the inverse and the reverse-complement have the same winner";
    const relatives asked = relatives_of(who, position);
    if (asked.padded && answers[MIRRORS + asked.children] != claimed)
        return "two entries that invert with nothing keep the winner";
    bool wins = false;
    for (unsigned i = 0; i < asked.children; i++)
        wins |= answers[MIRRORS + i] == PG_BOB;
    if (asked.children > 0 && wins != (claimed == PG_ALICE))
        return "a position is won exactly when some move leads to a lost one";
    return NULL;
}

pg_status facts_check(session *solver, const pg_perm *position, pg_winner claimed, violation *found,
                      pg_error *error)
{
    const subject *who = session_subject(solver);
    found->count = 0;
    found->result->verdict = VERDICT_PASS;
    found->fact = broken_closed_form(position, claimed);
    if (found->fact)
        return PG_OK;
    found->count = facts_relate(who, position, found->related);
    PG_TRY(session_continue(solver, found->related, found->count, found->answers, found->result,
                            error));
    if (found->result->verdict == VERDICT_PASS)
        found->fact = facts_broken(who, position, claimed, found->answers);
    return PG_OK;
}
