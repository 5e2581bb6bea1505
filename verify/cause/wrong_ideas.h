/* Mistaken ideas about the game that solutions are built on. */
#ifndef PERMGAME_VERIFY_WRONG_IDEAS_H
#define PERMGAME_VERIFY_WRONG_IDEAS_H

#include <permgame/permgame.h>

#include "text/text.h"

#define VARIANT_MAX_N 16

/* What is left of a permutation. The entries keep their values. */
typedef struct row_left {
    const pg_perm *start;
    unsigned n;
    uint8_t at[VARIANT_MAX_N];
} row_left;

typedef bool row_test(const row_left *row);
typedef bool entry_test(const row_left *row, unsigned i);
typedef unsigned row_count(const row_left *row);

/* Which entries a player considers, given a kind of entry. */
typedef enum move_choice {
    ANY_ENTRY,
    NONE_OF_KIND,
    ANY_OF_KIND,
    FIRST_OF_KIND,
    LAST_OF_KIND,
} move_choice;

/* {0} is the real game. */
typedef struct variant {
    row_test *ends;        /* in place of being increasing; an empty row always ends */
    bool start_never_ends; /* `ends` is asked only after a move */
    bool ender_loses;
    entry_test *kind;
    move_choice choice;
    bool helps[2];       /* Alice, or Bob, plays to lose */
    unsigned horizon;    /* if not 0, whoever is to move after so many moves loses */
    row_count *parity;   /* nothing is played: Alice wins if this is odd, */
    bool parity_is_even; /* or else if it is even */
    bool wins_at_once;   /* before all else, a move that leaves the row increasing is played */
    bool exchanged;
} variant;

pg_winner variant_winner(const variant *rules, const pg_perm *position);

typedef struct wrong_idea {
    text id;    /* "always-largest" */
    text words; /* what follows "a solver that": "always deletes the largest entry" */
} wrong_idea;

typedef bool idea_test(const variant *rules, const void *user);

/* Finds the first idea that passes the test; simple ones come first. The caller frees its texts. */
bool wrong_idea_find(idea_test *test, const void *user, wrong_idea *found);

#endif
