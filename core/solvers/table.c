/*
 * table: looks a case up in the retrograde table of its size (see retrograde.h), or searches down
 * to the largest table there is. It shares no idea with the solvers over subsets.
 *
 * Many cases in a row that differ only in their last six entries, as in an exhaustive sweep, are a
 * tail of the table of their size. That tail is solved whole, even where that table is not built.
 *
 * Tables are built on demand and shared between sibling contexts. Which one answers a case depends
 * only on its size and on the memory allowed, not on earlier cases, so a wrong bit can be replayed.
 */
#include <stdlib.h>
#include <string.h>

#include "solvers/retrograde.h"
#include "solvers/siblings.h"
#include "solvers/solver.h"
#include "system/memory.h"

/* A tail is solved for at least so many cases, and from a table at most so many sizes down. */
#define FEWEST_IN_TAIL PG_CAPACITY(32, 2)
#define DEEPEST_TAIL 3
#define LOOK_UPS PG_CAPACITY(64, 4)
#define DEFAULT_TABLE_MEMORY (128 * PG_MIB)
#define ALWAYS_BUILT_N 7 /* under a kibibyte */

/* Nibble v of a word of places counts the values below v that are still unused. */
#define ALL_PLACES UINT64_C(0xfedcba9876543210)

typedef struct table_search {
    const uint8_t *entries;
    const pg_block *table;
    unsigned table_n;
    const pg_spreads *spreads;
} table_search;

static unsigned place_of(uint64_t places, unsigned value)
{
    return places >> 4 * (value - 1) & 15;
}

static uint64_t use_value(uint64_t places, unsigned value)
{
    return places - (UINT64_C(0x1111111111111110) << 4 * (value - 1));
}

static uint64_t rank_of(const table_search *s, uint32_t positions, uint64_t places)
{
    uint64_t rank = 0;
    for (unsigned left = s->table_n; left > 0; left--, positions &= positions - 1) {
        const unsigned value = s->entries[__builtin_ctz(positions)];
        rank = rank * left + place_of(places, value);
        places = use_value(places, value);
    }
    return rank;
}

/* Rank 0, where every entry is the first of the values still unused. */
static bool ranks_first(const table_search *s, uint32_t positions, uint64_t places)
{
    for (; positions != 0; positions &= positions - 1) {
        const unsigned value = s->entries[__builtin_ctz(positions)];
        if (place_of(places, value) > 0)
            return false;
        places = use_value(places, value);
    }
    return true;
}

static bool loses(const table_search *s, unsigned n, uint32_t positions, uint64_t places)
{
    if (n == s->table_n)
        return pg_table_loses(s->table, rank_of(s, positions, places));
    if (ranks_first(s, positions, places))
        return true;
    for (uint32_t moves = positions; moves != 0; moves &= moves - 1) {
        const unsigned value = s->entries[__builtin_ctz(moves)];
        if (loses(s, n - 1, positions ^ (moves & -moves), use_value(places, value)))
            return false;
    }
    return true;
}

static unsigned size_allowed(const pg_batch *batch)
{
    const pg_options *options = batch->options;
    uint64_t room = options->table_memory ? options->table_memory : DEFAULT_TABLE_MEMORY;
    if (options->memory_limit && options->memory_limit < room)
        room = options->memory_limit;
    unsigned n = 0;
    for (uint64_t bytes = 0, ranks = 1; n < batch->n; n++) {
        ranks *= n + 1;
        bytes += ranks / PG_BLOCK_RANKS * sizeof(pg_block);
        if (bytes > room && n >= ALWAYS_BUILT_N)
            break;
    }
    return n;
}

static pg_status grow(const pg_batch *batch, pg_shared_tables *tables, pg_error *error)
{
    const unsigned n = tables->largest + 1;
    if (!tables->spreads) {
        PG_TRY(pg_memory_allocate(sizeof(pg_spreads), &tables->spreads, error));
        pg_spreads_prepare(tables->spreads);
    }
    void *table;
    PG_TRY(pg_memory_allocate(pg_table_bytes(n), &table, error));
    const pg_retrograde step = {tables->spreads, n, tables->by_size[n - 1]};
    for (uint64_t slice = 0; slice < pg_slice_count(n); slice++) {
        if (pg_poll(batch->options, error) != PG_OK) {
            free(table);
            return PG_INTERRUPTED;
        }
        pg_slice_solve(&step, slice, (pg_block *)table + slice * PG_SLICE_BLOCKS);
    }
    tables->by_size[n] = table;
    tables->largest = n;
    tables->bytes += pg_table_bytes(n);

    return PG_OK;
}

/* Where the process is short of memory, a deeper search is better than no answer. */
static bool has_room_for(unsigned n)
{
    return n <= ALWAYS_BUILT_N || pg_table_bytes(n) <= pg_memory_available() / 4 * 3;
}

static pg_status find_table(const pg_batch *batch, table_search *s, pg_error *error)
{
    pg_shared_tables *tables = &batch->siblings->tables;
    const unsigned wanted = size_allowed(batch);
    pg_status status = PG_OK;
    pthread_mutex_lock(&tables->lock);
    while (status == PG_OK && tables->largest < wanted && has_room_for(tables->largest + 1))
        status = grow(batch, tables, error);
    s->table_n = wanted < tables->largest ? wanted : tables->largest;
    s->spreads = tables->spreads;
    s->table = tables->by_size[s->table_n];
    pthread_mutex_unlock(&tables->lock);
    return status;
}

/* All the ranks first, so that the look-ups wait for memory together. */
static void look_up(table_search *s, const pg_perm *cases, size_t count, pg_winner *winners)
{
    uint64_t ranks[LOOK_UPS];
    for (size_t i = 0; i < count; i++) {
        s->entries = cases[i].entries;
        ranks[i] = rank_of(s, (UINT32_C(1) << s->table_n) - 1, ALL_PLACES);
    }
    for (size_t i = 0; i < count; i++)
        winners[i] = pg_table_loses(s->table, ranks[i]) ? PG_BOB : PG_ALICE;
}

static pg_status answer_apart(table_search *s, const pg_batch *batch, size_t first, size_t end,
                              pg_error *error)
{
    if (s->table_n == batch->n) {
        for (size_t i = first; i < end; i += LOOK_UPS)
            look_up(s, batch->cases + i, end - i < LOOK_UPS ? end - i : LOOK_UPS,
                    batch->winners + i);
        return PG_OK;
    }
    const uint32_t all = (UINT32_C(1) << batch->n) - 1;
    for (size_t i = first; i < end; i++) {
        PG_TRY(pg_poll(batch->options, error));
        s->entries = batch->cases[i].entries;
        batch->winners[i] = loses(s, batch->n, all, ALL_PLACES) ? PG_BOB : PG_ALICE;
    }
    return PG_OK;
}

/* Whether their first `count` <= 16 entries are the same. */
static inline bool start_alike(const pg_perm *a, const pg_perm *b, unsigned count)
{
    static const uint64_t ones_then_zeros[4] = {UINT64_MAX, UINT64_MAX};
    uint64_t x[2], y[2], mask[2];
    memcpy(x, a->entries, sizeof x);
    memcpy(y, b->entries, sizeof y);
    memcpy(mask, (const char *)ones_then_zeros + sizeof mask - count, sizeof mask);
    return (((x[0] ^ y[0]) & mask[0]) | ((x[1] ^ y[1]) & mask[1])) == 0;
}

static bool share_tail(const pg_perm *a, const pg_perm *b, unsigned n)
{
    return start_alike(a, b, n - PG_TAIL_N);
}

/* Answers the cases from `first` on that differ only in their last three entries, from six bits. */
static size_t answer_triples(const pg_batch *batch, size_t first, unsigned losses)
{
    const pg_perm *cases = batch->cases;
    pg_winner *winners = batch->winners;
    const unsigned head = batch->n - 3;
    size_t end = first;
    do {
        const uint8_t *last = &cases[end].entries[head];
        const int rank = 2 * ((last[0] > last[1]) + (last[0] > last[2])) + (last[1] > last[2]);
        winners[end++] = losses >> rank & 1 ? PG_BOB : PG_ALICE;
    } while (end < batch->count && start_alike(&cases[first], &cases[end], head));
    return end;
}

/* Answers the cases from `first` on that lie in its tail, and returns where they end. */
static size_t answer_tail(const table_search *s, const pg_batch *batch, size_t first)
{
    const unsigned n = batch->n;
    const pg_perm *leader = &batch->cases[first];
    uint64_t index = 0;
    uint64_t places = ALL_PLACES;
    for (unsigned i = 0; i < n - PG_TAIL_N; i++) {
        index = index * (n - i) + place_of(places, leader->entries[i]);
        places = use_value(places, leader->entries[i]);
    }
    pg_block solved[PG_TAIL_N];
    const pg_block *tail = solved;
    if (s->table_n == n)
        tail = &s->table[index * PG_TAIL_N];
    else
        pg_tail_solve(&(pg_retrograde){s->spreads, s->table_n + 1, s->table}, n, index, solved);

    size_t end = first;
    while (end < batch->count && share_tail(leader, &batch->cases[end], n)) {
        const uint8_t *last = &batch->cases[end].entries[n - PG_TAIL_N];
        const uint64_t after_one = use_value(places, last[0]);
        const unsigned bit = 24 * place_of(after_one, last[1]) +
                             6 * place_of(use_value(after_one, last[1]), last[2]);
        const pg_block *block = &tail[place_of(places, last[0])];
        const uint64_t low = (*block)[bit / 64] >> bit % 64;
        /* The six ranks from 60 on straddle the two words of a block. */
        end = answer_triples(batch, end, (unsigned)(bit == 60 ? low | (*block)[1] << 4 : low));
    }
    return end;
}

static pg_status solve(const pg_batch *batch, pg_error *error)
{
    table_search s;
    PG_TRY(find_table(batch, &s, error));
    const pg_perm *cases = batch->cases;
    const bool by_tails = s.table_n >= ALWAYS_BUILT_N && s.table_n + DEEPEST_TAIL >= batch->n;
    size_t done = 0;
    for (size_t next = 0; by_tails && next + FEWEST_IN_TAIL <= batch->count;) {
        if (!share_tail(&cases[next], &cases[next + FEWEST_IN_TAIL - 1], batch->n) ||
            !share_tail(&cases[next], &cases[next + 1], batch->n)) {
            next += FEWEST_IN_TAIL;
            continue;
        }
        PG_TRY(pg_poll(batch->options, error));
        PG_TRY(answer_apart(&s, batch, done, next, error));
        done = next = answer_tail(&s, batch, next);
    }
    return answer_apart(&s, batch, done, batch->count, error);
}

const pg_kernel pg_table = {solve};
