/* Batches whose cases are chosen together, to bring out the slips that solutions commonly have. */
#ifndef PERMGAME_JUDGE_BATCHES_H
#define PERMGAME_JUDGE_BATCHES_H

#include <permgame/permgame.h>

#include "game/random.h"
#include "support/values.h"

/* After a failure the functions here still give legal positions, so `status` is checked once. */
typedef struct case_source {
    pg_context *context;
    pg_random random;
    pg_status status;
    pg_error *error;
} case_source;

/* From 0 to bound - 1. */
unsigned source_below(case_source *source, unsigned bound);

/* A member of the family, or of any family for NULL. */
pg_perm source_draw(case_source *source, const char *family, unsigned n);

pg_winner source_winner(case_source *source, const pg_perm *position);

/* Adds or takes away one inversion. The result may be increasing. Needs n >= 2. */
pg_perm change_one_inversion(case_source *source, pg_perm position);

/*
 * Two positions near `start` that differ in one inversion and have different winners; pair[w] is
 * the one that w wins. Where a short search finds none, both are `start`.
 */
void close_pair(case_source *source, pg_perm start, pg_perm pair[2]);

/* A position that its winner can win in only one way, or nearly, for several moves on end. */
pg_perm narrow_win(case_source *source, unsigned n);

typedef enum batch_content {
    BATCH_UNIFORM,     /* unrelated cases, like the judge's own */
    BATCH_FAMILIES,    /* unrelated cases of any family */
    BATCH_CLOSE_PAIRS, /* pairs that differ in one inversion, and in their winner */
    BATCH_NARROW_WINS, /* each with its mirror images */
    BATCH_RELATIVES,   /* chains of near copies, children, parents and reflections */
    BATCH_ONE_WINNER,  /* all won by Alice, or all by Bob */
    BATCH_FEW_LARGE,   /* small cases, which overwrite little, between a few of the largest */
    BATCH_SAME_DIGITS, /* pairs that are one number when written in decimal */
    BATCH_REPEATS,     /* uniform cases, each twice in a row */
} batch_content;

typedef enum batch_order {
    BATCH_AS_MADE, /* related cases follow one another */
    BATCH_SHUFFLED,
    BATCH_RISING, /* in size */
    BATCH_FALLING,
} batch_order;

typedef struct batch_recipe {
    batch_content content;
    batch_order order;
} batch_recipe;

/* Such as "narrow-wins" and "shuffled". */
const char *batch_content_name(batch_content content);
const char *batch_order_name(batch_order order);

/* Makes `count` cases of these sizes, which start from 2 or more. None is increasing. */
pg_status batch_make(case_source *source, batch_recipe recipe, size_range sizes, pg_perm *cases,
                     size_t count);

#endif
