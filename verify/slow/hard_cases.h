/*
 * Cases that are hard for the solutions that people write. Nearly all of those are a recursive
 * search, so a model of that search counts its steps, and a hill-climb makes the count large.
 */
#ifndef PERMGAME_VERIFY_HARD_CASES_H
#define PERMGAME_VERIFY_HARD_CASES_H

#include "system/error.h"

/* Each stops at the first winning move. */
typedef enum search_model {
    MODEL_PATTERN_MEMO, /* remembers positions renumbered from 1 */
    MODEL_SUBSET_MEMO, /* remembers which entries are left, and first looks for a move that ends the
                          game */
    MODEL_NO_MEMO,
} search_model;

/* In which order a search tries the entries. */
typedef enum move_order {
    ORDER_FROM_LEFT,
    ORDER_FROM_RIGHT,
    ORDER_FROM_SMALLEST,
    ORDER_FROM_LARGEST,
    MOVE_ORDERS,
} move_order;

typedef struct hard_file {
    const char *name;
    const char *purpose;
    search_model model;
    unsigned tries; /* of the climb, for each case */
    bool copies;    /* of one very hard case, which a memo that is kept between cases makes easy */
} hard_file;

#define HARD_FILE_COUNT 5

/* The likeliest to be slow comes first. */
extern const hard_file hard_files[HARD_FILE_COUNT];

/* Names the cases of one file. They are the same on every machine. */
typedef struct hard_draw {
    const hard_file *file;
    unsigned n; /* from 2 to PG_JUDGE_MAX_N */
    uint64_t seed;
} hard_draw;

/* Makes the file's first `count` cases, for ORDER_FROM_LEFT. None is increasing. */
pg_status hard_cases(const hard_draw *draw, pg_perm *cases, size_t count, pg_error *error);

/* The case that is as hard in that order as `from_left` is in ORDER_FROM_LEFT. */
pg_perm hard_case_for_order(const pg_perm *from_left, move_order order);

#endif
