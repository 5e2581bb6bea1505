#include "verify/plan/close_games.h"

#include "game/perm.h"
#include "system/error.h"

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
