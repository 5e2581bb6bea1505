/*
 * memo: the usual first solution. Recursion on lists, renumbered after each move, so that equal
 * patterns meet in a hash table, within a case and between cases.
 *
 * A list is packed four bits an entry, from 0, the first entry lowest. Its largest entry tells
 * its length, so the packed word alone is the key. A case adds fewer than 2^n keys.
 */
#include <string.h>

#include "solvers/solver.h"

#define SLOT_BITS 18
#define SLOTS (UINT32_C(1) << SLOT_BITS)

/* Emptied between cases when half full. With 2^16 keys more, a quarter is still free. */
#define FULL PG_CAPACITY(SLOTS / 2, 64)

typedef enum outcome {
    EMPTY,
    LOSS,
    WIN,
} outcome;

typedef struct memo {
    uint32_t used;
    uint8_t outcomes[SLOTS];
    uint64_t keys[SLOTS];
} memo;

static unsigned entry_of(uint64_t list, unsigned index)
{
    return list >> 4 * index & 15;
}

static bool is_sorted(uint64_t list, unsigned length)
{
    return length < 2 || list == (UINT64_C(0xfedcba9876543210) & UINT64_MAX >> (64 - 4 * length));
}

static uint64_t without(uint64_t list, unsigned length, unsigned deleted)
{
    const unsigned gone = entry_of(list, deleted);
    uint64_t rest = 0;
    for (unsigned i = length; i-- > 0;) {
        const unsigned entry = entry_of(list, i);
        if (i != deleted)
            rest = rest << 4 | (entry - (entry > gone));
    }
    return rest;
}

/* The slot that holds the list, or the empty one where it belongs. */
static uint32_t slot_of(const memo *table, uint64_t list)
{
    uint32_t slot = (uint32_t)(list * UINT64_C(0x9e3779b97f4a7c15) >> (64 - SLOT_BITS));
    while (table->outcomes[slot] != EMPTY && table->keys[slot] != list)
        slot = (slot + 1) % SLOTS;
    return slot;
}

static outcome outcome_of(memo *table, uint64_t list, unsigned length)
{
    if (is_sorted(list, length))
        return LOSS;
    outcome found = table->outcomes[slot_of(table, list)];
    if (found != EMPTY)
        return found;

    found = LOSS;
    for (unsigned i = 0; i < length && found == LOSS; i++)
        if (outcome_of(table, without(list, length, i), length - 1) == LOSS)
            found = WIN;

    const uint32_t slot = slot_of(table, list); /* again: the recursion may have taken it */
    table->keys[slot] = list;
    table->outcomes[slot] = (uint8_t)found;
    table->used++;
    return found;
}

static pg_status solve(const pg_batch *batch, pg_error *error)
{
    memo *table = batch->state;
    for (size_t c = 0; c < batch->count; c++) {
        PG_TRY(pg_poll(batch->options, error));
        if (table->used >= FULL) {
            memset(table->outcomes, EMPTY, sizeof table->outcomes);
            table->used = 0;
        }
        uint64_t list = 0;
        for (unsigned i = batch->n; i-- > 0;)
            list = list << 4 | (batch->cases[c].entries[i] - 1U);
        batch->winners[c] = outcome_of(table, list, batch->n) == WIN ? PG_ALICE : PG_BOB;
    }
    return PG_OK;
}

const pg_kernel pg_memo = {solve, .state_size = sizeof(memo)};
