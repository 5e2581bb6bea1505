#include "judge/batches.h"

#include "game/perm.h"
#include "system/error.h"

/* ---- Positions that are only just won -------------------------------------------------------- */

/*
 * In a uniform position the winner has many good moves, so a solution can misjudge hundreds of the
 * positions below it and still name the right winner. These leave it no such room.
 */

/* A walk asks who wins after every so many steps, and gives up after asking so many times. */
#define WALK_STEPS 8
#define WALK_QUESTIONS 24

/* How many swaps are tried to narrow a win. With more, most cases end up nearly decreasing. */
#define FEWEST_SWAPS 16
#define MOST_SWAPS 64

unsigned source_below(case_source *source, unsigned bound)
{
    return pg_random_below(&source->random, bound);
}

pg_perm source_draw(case_source *source, const char *family, unsigned n)
{
    pg_draw draw = {family ? pg_family_find(family) : NULL, n, pg_random_next(&source->random)};
    draw.index = pg_random_next(&source->random);
    while (!draw.family || pg_family_min_n(draw.family) > n)
        draw.family = pg_family_at(source_below(source, (unsigned)pg_family_count()));
    pg_perm position = pg_perm_identity(n);
    pg_perm_reverse(&position, 0, n);
    if (source->status == PG_OK)
        source->status = pg_generate(source->context, &draw, &position, source->error);
    return position;
}

pg_winner source_winner(case_source *source, const pg_perm *position)
{
    pg_winner winner = PG_BOB;
    if (source->status == PG_OK)
        source->status = pg_solve(source->context, position, &winner, source->error);
    return winner;
}

/* Swaps two entries that are next to each other in place or in value. True if they now invert. */
static bool swap_neighbours(case_source *source, pg_perm *position)
{
    unsigned i = source_below(source, position->n - 1U);
    unsigned k = i + 1;
    if (source_below(source, 2)) {
        const pg_perm places = pg_perm_inverse(position);
        k = places.entries[i + 1] - 1U;
        i = places.entries[i] - 1U;
    }
    pg_perm_swap(position, i, k);
    return (i < k) == (position->entries[i] > position->entries[k]);
}

pg_perm change_one_inversion(case_source *source, pg_perm position)
{
    swap_neighbours(source, &position);
    return position;
}

/* `first` wins the start of the walk, and loses its end. */
static void bisect(case_source *source, const pg_perm *walk, pg_winner first, pg_perm pair[2])
{
    unsigned won = 0;
    unsigned lost = WALK_STEPS;
    while (won + 1 < lost) {
        const unsigned middle = (won + lost) / 2;
        if (source_winner(source, &walk[middle]) == first)
            won = middle;
        else
            lost = middle;
    }
    pair[first] = walk[won];
    pair[!first] = walk[lost];
}

void close_pair(case_source *source, pg_perm start, pg_perm pair[2])
{
    const pg_winner first = source_winner(source, &start);
    pg_perm walk[WALK_STEPS + 1];
    walk[WALK_STEPS] = pair[PG_ALICE] = pair[PG_BOB] = start;
    for (unsigned asked = 0; asked < WALK_QUESTIONS; asked++) {
        walk[0] = walk[WALK_STEPS];
        for (unsigned i = 0; i < WALK_STEPS; i++) {
            const pg_perm next = change_one_inversion(source, walk[i]);
            walk[i + 1] = pg_perm_is_increasing(&next) ? walk[i] : next;
        }
        if (source_winner(source, &walk[WALK_STEPS]) != first) {
            bisect(source, walk, first, pair);
            return;
        }
    }
}

/*
 * The player who moves at odd sizes loses any game that comes down to a decreasing triple, and so
 * has to break them all in time. Adding inversions for as long as that player still wins leaves no
 * move to spare. The other player's wins do not narrow in this way, or by taking inversions away.
 */
pg_perm narrow_win(case_source *source, unsigned n)
{
    static const char *const starts[] = {"nearly-reversed", "no-increasing-triple", "uniform"};
    const pg_winner winner = n % 2 ? PG_ALICE : PG_BOB;
    const char *family = starts[source_below(source, PG_COUNT(starts))];
    pg_perm pair[2];
    close_pair(source, source_draw(source, family, n), pair);

    pg_perm position = pair[winner];
    const unsigned swaps = FEWEST_SWAPS + source_below(source, MOST_SWAPS - FEWEST_SWAPS + 1);
    for (unsigned tried = 0; tried < swaps; tried++) {
        pg_perm next = position;
        if (swap_neighbours(source, &next) && source_winner(source, &next) == winner)
            position = next;
    }
    return position;
}

/* ---- Batches --------------------------------------------------------------------------------- */

#define CHAIN_LENGTH 10
#define RELATIVE_ATTEMPTS 6
#define WINNER_ATTEMPTS 32
#define SMALL_PER_LARGE 12

typedef struct batch {
    case_source *source;
    size_range sizes;
    pg_perm *cases;
    size_t count;
    size_t wanted;
} batch;

/* Adds a case of size n, and perhaps some that are related to it. */
typedef void group_maker(batch *b, unsigned n);

static void add(batch *b, pg_perm position)
{
    if (b->count < b->wanted && !pg_perm_is_increasing(&position))
        b->cases[b->count++] = position;
}

static void add_uniform(batch *b, unsigned n)
{
    add(b, source_draw(b->source, "uniform", n));
}

static void add_twice(batch *b, unsigned n)
{
    const pg_perm position = source_draw(b->source, "uniform", n);
    add(b, position);
    add(b, position);
}

static void add_drawn(batch *b, unsigned n)
{
    add(b, source_draw(b->source, NULL, n));
}

static void add_close_pair(batch *b, unsigned n)
{
    pg_perm pair[2];
    close_pair(b->source, source_draw(b->source, NULL, n), pair);
    const unsigned first = source_below(b->source, 2);
    add(b, pair[first]);
    add(b, pair[!first]);
}

/* The mirror images of a narrow win are narrow wins too, so they need no search. */
static void add_narrow_win(batch *b, unsigned n)
{
    const pg_perm position = narrow_win(b->source, n);
    const pg_perm inverse = pg_perm_inverse(&position);
    add(b, position);
    add(b, inverse);
    add(b, pg_perm_reverse_complement(&position));
    add(b, pg_perm_reverse_complement(&inverse));
}

typedef enum relation {
    ONE_INVERSION_APART,
    TWO_SWAPPED,
    END_REVERSED,
    REVERSED,
    COMPLEMENT,
    INVERSE,
    CHILD,
    END_DELETED,
    PARENT,
    PADDED,
    REPEATED,
    RELATION_COUNT,
} relation;

static pg_perm with_entry(const pg_perm *position, unsigned index, unsigned value)
{
    pg_perm parent = {(uint8_t)(position->n + 1)};
    for (unsigned i = 0; i < position->n; i++)
        parent.entries[i + (i >= index)] =
            (uint8_t)(position->entries[i] + (position->entries[i] >= value));
    parent.entries[index] = (uint8_t)value;
    return parent;
}

/* The result may be increasing, and its size may differ by one. */
static pg_perm relative_of(case_source *source, pg_perm position, relation how)
{
    const unsigned n = position.n;
    const unsigned index = source_below(source, n);
    const bool at_front = source_below(source, 2);
    switch (how) {
    case ONE_INVERSION_APART:
        return change_one_inversion(source, position);
    case TWO_SWAPPED:
        pg_perm_swap(&position, index, source_below(source, n));
        return position;
    case END_REVERSED:
        pg_perm_reverse(&position, at_front ? 0 : index, at_front ? index : n);
        return position;
    case REVERSED:
        pg_perm_reverse(&position, 0, n);
        return position;
    case COMPLEMENT:
        pg_perm_reverse(&position, 0, n);
        return pg_perm_reverse_complement(&position);
    case INVERSE:
        return pg_perm_inverse(&position);
    case CHILD:
        return pg_perm_delete(&position, index);
    case END_DELETED:
        return pg_perm_delete(&position, at_front ? 0 : n - 1);
    case PARENT:
        return with_entry(&position, index, 1 + source_below(source, n + 1));
    case PADDED:
        return pg_perm_pad(&position, at_front, !at_front);
    default:
        return position;
    }
}

/* Confusing two cases is a visible fault only if their winners differ, so we prefer such pairs. */
static pg_perm next_in_chain(batch *b, const pg_perm *last)
{
    const relation how = source_below(b->source, RELATION_COUNT);
    const pg_winner winner = source_winner(b->source, last);
    pg_perm next = *last;
    for (unsigned attempt = 0; attempt < RELATIVE_ATTEMPTS; attempt++) {
        const pg_perm relative = relative_of(b->source, *last, how);
        if (relative.n < b->sizes.min || relative.n > b->sizes.max ||
            pg_perm_is_increasing(&relative) || pg_perm_equal(&relative, &next))
            continue;
        next = relative;
        if (source_winner(b->source, &next) != winner)
            break;
    }
    return next;
}

static void add_chain(batch *b, unsigned n)
{
    add_close_pair(b, n);
    for (unsigned length = 2; length < CHAIN_LENGTH; length++)
        add(b, next_in_chain(b, &b->cases[b->count - 1]));
}

static unsigned index_of(const pg_perm *position, unsigned value)
{
    return pg_perm_inverse(position).entries[value - 1] - 1U;
}

static void swap_values(pg_perm *position, unsigned a, unsigned b)
{
    pg_perm_swap(position, index_of(position, a), index_of(position, b));
}

/* Moves `second` to the place after `first`. */
static void put_together(pg_perm *position, unsigned first, unsigned second)
{
    const pg_perm rest = pg_perm_delete(position, index_of(position, second));
    *position = with_entry(&rest, index_of(&rest, first - (first > second)) + 1, second);
}

/*
 * Two rows that a decimal key cannot tell apart. With x = 2, and any a:
 *
 *     joined with no separator     1 2 .. 12        and   12 .. 1 2
 *     as key * 10 + value          a 12 .. a+1 2    and   a+1 2 .. a 12
 */
static void same_digits(case_source *source, unsigned n, pg_perm *one, pg_perm *other)
{
    const unsigned x = 1 + source_below(source, n < 19 ? n - 10 : 9);
    const unsigned a = 1 + source_below(source, 9);
    *one = source_draw(source, "uniform", n);
    if (a == x || a + 1 == x || source_below(source, 2)) {
        put_together(one, 1, x == 1 ? 11 : x);
        *other = *one;
        swap_values(other, 1, 10 + x);
        if (x > 1)
            put_together(other, 1, x);
    } else {
        put_together(one, a, 10 + x);
        put_together(one, a + 1, x);
        *other = *one;
        swap_values(other, a, a + 1);
        swap_values(other, x, 10 + x);
    }
}

static void add_same_digits(batch *b, unsigned n)
{
    if (n <= 10) {
        add_drawn(b, n);
        return;
    }
    pg_perm one;
    pg_perm other;
    for (unsigned attempt = 0; attempt < RELATIVE_ATTEMPTS; attempt++) {
        same_digits(b->source, n, &one, &other);
        if (source_winner(b->source, &one) != source_winner(b->source, &other))
            break;
    }
    add(b, one);
    add(b, other);
}

/* The first case decides whose batch it is. */
static void add_same_winner(batch *b, unsigned n)
{
    if (b->count == 0) {
        add_drawn(b, n);
        return;
    }
    const pg_winner winner = source_winner(b->source, &b->cases[0]);
    for (unsigned attempt = 0; attempt < WINNER_ATTEMPTS; attempt++) {
        const pg_perm position = source_draw(b->source, NULL, n);
        if (source_winner(b->source, &position) == winner) {
            add(b, position);
            return;
        }
    }
    add(b, b->cases[0]);
}

static void add_large_or_small(batch *b, unsigned n)
{
    const bool large = source_below(b->source, SMALL_PER_LARGE + 1) == 0;
    add_drawn(b, large ? b->sizes.max : b->sizes.min + (n - b->sizes.min) / 2);
}

static const struct {
    const char *name;
    group_maker *add_group;
} contents[] = {
    [BATCH_UNIFORM] = {"uniform", add_uniform},
    [BATCH_FAMILIES] = {"families", add_drawn},
    [BATCH_CLOSE_PAIRS] = {"close-pairs", add_close_pair},
    [BATCH_NARROW_WINS] = {"narrow-wins", add_narrow_win},
    [BATCH_RELATIVES] = {"relatives", add_chain},
    [BATCH_ONE_WINNER] = {"one-winner", add_same_winner},
    [BATCH_FEW_LARGE] = {"few-large", add_large_or_small},
    [BATCH_SAME_DIGITS] = {"same-digits", add_same_digits},
    [BATCH_REPEATS] = {"repeats", add_twice},
};

const char *batch_content_name(batch_content content)
{
    return contents[content].name;
}

const char *batch_order_name(batch_order order)
{
    static const char *const names[] = {"as-made", "shuffled", "rising", "falling"};
    return names[order];
}

static void swap_cases(pg_perm *cases, size_t i, size_t k)
{
    const pg_perm held = cases[i];
    cases[i] = cases[k];
    cases[k] = held;
}

/* Not qsort, whose order among equal sizes differs between systems. */
static void sort_by_size(pg_perm *cases, size_t count, int direction)
{
    for (size_t next = 1; next < count; next++)
        for (size_t i = next; i > 0 && direction * (cases[i].n - cases[i - 1].n) < 0; i--)
            swap_cases(cases, i - 1, i);
}

pg_status batch_make(case_source *source, batch_recipe recipe, size_range sizes, pg_perm *cases,
                     size_t count)
{
    const unsigned span = sizes.max - sizes.min + 1;
    batch b = {source, sizes, cases, .wanted = count};
    while (b.count < count)
        contents[recipe.content].add_group(&b, sizes.min + source_below(source, span));

    if (recipe.order == BATCH_SHUFFLED)
        for (size_t i = 1; i < count; i++)
            swap_cases(cases, i, source_below(source, (unsigned)i + 1));
    else if (recipe.order != BATCH_AS_MADE)
        sort_by_size(cases, count, recipe.order == BATCH_RISING ? 1 : -1);
    return source->status;
}
