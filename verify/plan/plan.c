#include "verify/plan/plan.h"

#include <stdlib.h>
#include <string.h>

#include "game/perm.h"
#include "game/random.h"
#include "subject/runs.h"

/* Multiplying by this prime, modulo n!, shuffles the ranks of any size up to n = 12. */
#define SCATTER_PRIME UINT64_C(2654435761)

void plan_drop_segments(plan *p)
{
    while (p->segment_count > 0)
        free(p->segments[--p->segment_count].shares);
}

void plan_free(plan *p)
{
    plan_drop_segments(p);
    if (!p->borrows_subjects)
        subject_list_close(&p->subjects);
    free(p->segments);
    free(p->listed.cases);
    text_free(&p->paths);
}

segment *plan_add(plan *p, segment added)
{
    if (added.count == 0)
        return NULL;
    added.shares = allocate(added.sizes.max + 1, sizeof *added.shares);
    p->segments = reallocate(p->segments, p->segment_count + 1, sizeof *p->segments);
    p->segments[p->segment_count] = added;
    return &p->segments[p->segment_count++];
}

void plan_give_all_cases_to(plan *p, const subject *const *subjects, size_t count)
{
    p->borrows_subjects = true;
    for (size_t who = 0; who < count; who++) {
        p->subjects.items[p->subjects.count++] = (subject *)subjects[who];
        for (size_t i = 0; i < p->segment_count; i++)
            for (unsigned n = p->segments[i].sizes.min; n <= p->segments[i].sizes.max; n++)
                p->segments[i].shares[n].strides[who] = 1;
    }
}

unsigned plan_largest_size_for(const plan *p, size_t who)
{
    unsigned largest = 0;
    for (size_t i = 0; i < p->segment_count; i++)
        for (unsigned n = largest + 1; n <= p->segments[i].sizes.max; n++)
            if (p->segments[i].shares[n].strides[who] != 0)
                largest = n;
    return largest;
}

const char *plan_path(const plan *p, const segment *s)
{
    return s->kind == SEGMENT_LISTED && s->path_at < p->paths.size ? p->paths.bytes + s->path_at
                                                                   : NULL;
}

static uint64_t chunks_in(const segment *s)
{
    return (s->count - 1) / s->chunk_size + 1;
}

uint64_t plan_chunk_count(const plan *p)
{
    uint64_t count = 0;
    for (size_t i = 0; i < p->segment_count; i++)
        count += chunks_in(&p->segments[i]);
    return p->repeated > 0 ? ENDLESS : count;
}

chunk plan_chunk(const plan *p, uint64_t number)
{
    const size_t once = p->segment_count - p->repeated;
    uint64_t round_chunks = 0;
    uint64_t round_cases = 0;
    for (size_t i = once; i < p->segment_count; i++) {
        round_chunks += chunks_in(&p->segments[i]);
        round_cases += p->segments[i].count;
    }

    uint64_t round = 0;
    uint64_t index = 0;
    uint64_t seed = p->seed;
    const segment *s = p->segments;
    for (;; index += s->count, s++) {
        if (s == p->segments + once && round_chunks > 0) {
            round = number / round_chunks;
            number %= round_chunks;
        }
        /*
         * Only these kinds of segment change the seed. So adding a segment of another kind, such as
         * a saved finding, leaves the random cases as they were.
         */
        if (s->kind == SEGMENT_RANDOM || s->kind == SEGMENT_BATCHES)
            seed = pg_hash(seed, s->sizes.max);
        if (number < chunks_in(s))
            break;
        number -= chunks_in(s);
    }
    const uint64_t within = number * s->chunk_size;
    const uint64_t left = s->count - within;
    return (chunk){s, seed, round * s->count + within,
                   (size_t)(left < s->chunk_size ? left : s->chunk_size),
                   index + round * round_cases + within};
}

/* ---- The cases of a chunk -------------------------------------------------------------------- */

uint64_t families_at(uint64_t families, unsigned n)
{
    uint64_t existing = 0;
    for (size_t i = 0; i < pg_family_count(); i++)
        existing |= (uint64_t)(pg_family_min_n(pg_family_at(i)) <= n) << i;
    return families & existing;
}

uint64_t family_of_turn(uint64_t families, uint64_t turn)
{
    for (uint64_t skipped = turn % (unsigned)__builtin_popcountll(families); skipped > 0; skipped--)
        families &= families - 1;
    return families & -families;
}

static pg_draw draw_of(uint64_t families, unsigned n, uint64_t seed, uint64_t turn)
{
    const size_t family = (size_t)__builtin_ctzll(family_of_turn(families, turn));
    return (pg_draw){pg_family_at(family), n, pg_hash(seed, family),
                     turn / (unsigned)__builtin_popcountll(families)};
}

/*
 * Each turn has every size once, in a shuffled order. An odd turn repeats the turn before it
 * backwards, so that a size also follows itself: 9 4 7 2 | 2 7 4 9 | 7 2 9 4 | 4 9 ...
 */
static pg_status draw_in_turns(const chunk *c, pg_context *context, pg_perm *cases, uint64_t *turns,
                               pg_error *error)
{
    const size_range sizes = c->segment->sizes;
    const unsigned span = sizes.max - sizes.min + 1;
    uint64_t families[PG_MAX_N + 1] = {0};
    for (unsigned n = sizes.min; n <= sizes.max; n++)
        families[n] = families_at(c->segment->families, n);

    pg_perm order = {0};
    for (size_t i = 0; i < c->count; i++) {
        const uint64_t turn = turns[i] = (c->offset + i) / span;
        const unsigned place = (unsigned)((c->offset + i) % span);
        if (i == 0 || place == 0)
            PG_TRY(pg_generate(NULL, &(pg_draw){NULL, span, c->seed, turn / 2}, &order, error));
        const unsigned n = sizes.min - 1 + order.entries[turn % 2 ? span - 1 - place : place];
        if (c->segment->kind == SEGMENT_FEW_RUNS) {
            cases[i] = few_runs_draw(&(few_runs){n, c->segment->core_n, c->seed, turn});
            continue;
        }
        const pg_draw draw = draw_of(families[n], n, c->seed, turn);
        PG_TRY(pg_generate(context, &draw, &cases[i], error));
    }
    return PG_OK;
}

static pg_status rank_cases(const chunk *c, pg_perm *cases, pg_error *error)
{
    const segment *s = c->segment;
    pg_perm first;
    PG_TRY(pg_unrank(s->sizes.min, s->first + c->offset, &first, error));
    pg_perm_list(first, cases, c->count);
    return PG_OK;
}

static pg_status scatter_cases(const chunk *c, pg_perm *cases, pg_error *error)
{
    const segment *s = c->segment;
    for (size_t i = 0; i < c->count; i++) {
        const uint64_t rank = s->first + (c->offset + i) * SCATTER_PRIME % s->count;
        PG_TRY(pg_unrank(s->sizes.min, rank, &cases[i], error));
    }
    return PG_OK;
}

pg_status plan_cases(const plan *p, const chunk *c, pg_context *context, pg_perm *cases,
                     uint64_t *turns, pg_error *error)
{
    const segment *s = c->segment;
    if (s->kind == SEGMENT_RANDOM || s->kind == SEGMENT_FEW_RUNS)
        return draw_in_turns(c, context, cases, turns, error);

    for (size_t i = 0; i < c->count; i++)
        turns[i] = c->offset + i;
    if (s->kind == SEGMENT_RANKS)
        return s->scattered ? scatter_cases(c, cases, error) : rank_cases(c, cases, error);
    if (s->kind == SEGMENT_BATCHES) {
        case_source source = {context, {pg_hash(c->seed, c->offset)}, PG_OK, error};
        return batch_make(&source, s->recipe, s->sizes, cases, c->count);
    }
    memcpy(cases, p->listed.cases + s->first + c->offset, c->count * sizeof *cases);
    return PG_OK;
}

/* ---- Cases of few runs ----------------------------------------------------------------------- */

#define FEWEST_RUNS 4
#define MOST_RUNS 8
#define LONG_RUNS 2
#define ATTEMPTS 64

/* A short random permutation, with a few of its entries grown into runs. */
static pg_perm draw_runs(unsigned n, pg_random *random)
{
    const unsigned wanted = FEWEST_RUNS + pg_random_below(random, MOST_RUNS - FEWEST_RUNS + 1);
    pg_perm order;
    pg_generate(NULL, &(pg_draw){NULL, wanted < n ? wanted : n, pg_random_next(random)}, &order,
                NULL);
    unsigned added[MOST_RUNS] = {0};
    for (unsigned i = 1, spare = n - order.n; i <= LONG_RUNS; i++) {
        const unsigned part = i < LONG_RUNS ? pg_random_below(random, spare + 1) : spare;
        added[pg_random_below(random, order.n)] += part;
        spare -= part;
    }

    pg_perm position = {0};
    for (unsigned i = 0; i < order.n; i++) {
        unsigned value = order.entries[i];
        for (unsigned other = 0; other < order.n; other++)
            value += order.entries[other] < order.entries[i] ? added[other] : 0;
        const unsigned start = position.n;
        while (position.n <= start + added[i])
            position.entries[position.n++] = (uint8_t)value++;
        if (pg_random_below(random, 4) == 0)
            pg_perm_reverse(&position, start, position.n);
    }
    return position;
}

/* Whether the winner would change if a solver's mask were too short for the last entry. */
static bool depends_on_last(const pg_perm *position, pg_winner winner)
{
    const pg_perm rest = pg_perm_delete(position, position->n - 1U);
    const pg_perm changed = pg_perm_pad(&rest, 0, 1);
    return runs_winner(&changed) != winner;
}

pg_perm few_runs_draw(const few_runs *draw)
{
    const unsigned core_n = draw->core_n < draw->n ? draw->core_n : draw->n;
    const pg_winner wanted = draw->turn % 2 ? PG_ALICE : PG_BOB;
    pg_random random = {pg_hash(pg_hash(draw->seed, draw->n), draw->turn)};
    for (unsigned attempt = 1;; attempt++) {
        const pg_perm core = draw_runs(core_n, &random);
        const pg_perm position = pg_perm_pad(&core, draw->n - core_n, 0);
        if (core_n < FEWEST_RUNS || attempt == ATTEMPTS ||
            (runs_winner(&position) == wanted && depends_on_last(&position, wanted)))
            return position;
    }
}
