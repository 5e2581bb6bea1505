/* Which cases a user's solution gets next. */
#ifndef PERMGAME_FUZZ_COMMAND_MUTATOR_H
#define PERMGAME_FUZZ_COMMAND_MUTATOR_H

#include "fuzz/command/libfuzzer.h"
#include "fuzz/games.h"
#include "text/text.h"

#define MOST_LEADS 256

/* A file is short up to this many cases. */
#define SHORT_FILE 8

/* A case that reached new code, in the file that it needed, and the entries to swap next. */
typedef struct lead {
    pg_perm cases[SHORT_FILE];
    size_t count;
    size_t at;
    uint8_t first;
    uint8_t second;
} lead;

/* Starts as {0}. The newest is last, and is followed first. */
typedef struct lead_stack {
    size_t count;
    lead items[MOST_LEADS];
} lead_stack;

/* Starts with only `domain` and `random` set. */
typedef struct mutator {
    games_domain domain;
    pg_random random;
    int64_t large_debt;    /* the cost of the large cases so far, less that of the others */
    lead_stack leads;      /* single cases, which reach their code anywhere in a file */
    lead_stack file_leads; /* these may need a file just like theirs */
    uint64_t files;        /* how many it has filled, but for those of file_leads */
    size_t wanted;         /* the number of cases that `file` is to have */
    games file;
} mutator;

/* For the case at that index of a short file. Forgets the oldest lead if there is no room. */
void lead_stack_push(lead_stack *leads, const pg_perm *cases, size_t count, size_t at);

/*
 * Adds a few cases to the file that is being filled, given the input that libFuzzer picked from its
 * corpus. Returns that file once it is full, and NULL before. It is valid until the next call.
 */
const games *mutator_feed(mutator *m, const games *picked);

/* ---- For --raw, in raw_mutator.c ------------------------------------------------------------- */

#define LARGEST_MUTATED_INPUT (256 * 1024)

/*
 * Makes `out` the next input, given the one that libFuzzer picked. `data` has room for `max_size`
 * bytes, and may be changed.
 */
void mutator_change_bytes(mutator *m, const libfuzzer *engine, uint8_t *data, size_t size,
                          size_t max_size, text *out);

#endif
