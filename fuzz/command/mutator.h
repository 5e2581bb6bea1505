/*
 * Which cases a user's solution gets next.
 *
 * Most inputs are one case, because a change to one case in eight would seldom be the change that
 * matters. The others are sequences of related cases, which find state left over between cases.
 * When a case reaches new code, every swap of two of its entries is tried next: a test on one more
 * entry is then passed within 105 runs, where random changes take thousands. Large cases, which
 * take ten times as long as small ones, get about half of the time at most.
 */
#ifndef PERMGAME_FUZZ_COMMAND_MUTATOR_H
#define PERMGAME_FUZZ_COMMAND_MUTATOR_H

#include "fuzz/games.h"

#define MUTATOR_MAX_LEADS 256

/* A case that reached new code, and the pair of entries to swap next. */
typedef struct lead {
    pg_perm perm;
    uint8_t first;
    uint8_t second;
} lead;

/* Starts with only `domain` set. */
typedef struct mutator {
    games_domain domain;
    int64_t large_debt; /* the cost of the inputs with a large case, less that of the others */
    size_t lead_count;
    lead leads[MUTATOR_MAX_LEADS]; /* the newest is last, and is followed first */
} mutator;

void mutator_add_lead(mutator *m, const pg_perm *perm);

/* The next input, given the one that libFuzzer picked from its corpus. */
games mutator_next(mutator *m, const games *picked, pg_random *random);

#endif
