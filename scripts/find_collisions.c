/*
 * Prints an input that fails solutions whose memo takes equal hashes for equal rows. Random cases
 * almost never do, so there is a search for each of two kinds of memo.
 *
 * A memo that lasts between cases fails on two cases with the same hash and different winners.
 * Among some 100,000 random cases, two have the same 32-bit hash.
 *
 * A memo that lasts for one case needs a collision inside that case, and near its root, where it
 * changes the winner. The search stores thousands of short rows early on. So a case is a suspect if
 * a move leads to a row that hashes like some short row, and only suspects are run on a model.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "game/perm.h"
#include "game/random.h"
#include "system/error.h"

/* Bob wins most cases of an even size, and then one misjudged move changes the answer. */
#define N 14
#define CASES_PER_MODEL 4

/* Pairs need no depth, and small ones cost a slow solution little. */
#define PAIR_N 10

/* The longest short rows. There are far fewer renumbered ones of each length. */
#define SHORT_ROW 5
#define SHORT_RENUMBERED_ROW 7

#define WORD (UINT64_C(1) << 32)

/* hash = hash * base + x, from `start`, for each entry x or for each character x of the text. */
typedef struct polynomial {
    uint64_t base;
    uint64_t modulus;
    uint32_t start;
    const char *separator; /* if not NULL, the text is hashed, such as "[4, 2, 3, 1]" */
} polynomial;

/* How a solution searches. */
typedef struct model {
    polynomial hash;
    bool from_right;
    bool renumbers;
} model;

/* A pg_perm serves as a row too, whose entries need not be the numbers from 1 to n. */
typedef pg_perm row;

static uint32_t mix_in(const polynomial *p, uint32_t hash, unsigned x)
{
    const uint64_t sum = hash * p->base + x;
    return (uint32_t)(p->modulus == WORD ? sum : sum % p->modulus);
}

static uint32_t hash_of(const polynomial *p, const row *r)
{
    uint32_t hash = p->start;
    if (!p->separator) {
        for (unsigned i = 0; i < r->n; i++)
            hash = mix_in(p, hash, r->entries[i]);
        return hash;
    }
    for (unsigned i = 0; i < r->n; i++) {
        for (const char *c = i == 0 ? "[" : p->separator; *c; c++)
            hash = mix_in(p, hash, (uint8_t)*c);
        if (r->entries[i] >= 10)
            hash = mix_in(p, hash, '1');
        hash = mix_in(p, hash, '0' + r->entries[i] % 10U);
    }
    return mix_in(p, hash, ']');
}

/* ---- A map from hashes to numbers other than 0 --------------------------------------------- */

typedef struct slot {
    uint32_t hash;
    uint32_t value; /* 0 while the slot is free */
} slot;

typedef struct map {
    slot *slots;
    uint32_t size; /* a power of two, which is never reached */
} map;

static map empty_map(uint32_t size)
{
    const map fresh = {calloc(size, sizeof(slot)), size};
    if (!fresh.slots)
        abort();
    return fresh;
}

/* The value of that hash, to be read or set at once. */
static uint32_t *value_at(const map *m, uint32_t hash)
{
    uint32_t i = (uint32_t)pg_random_next(&(pg_random){hash}) & (m->size - 1);
    while (m->slots[i].value != 0 && m->slots[i].hash != hash)
        i = (i + 1) & (m->size - 1);
    m->slots[i].hash = hash;
    return &m->slots[i].value;
}

/* ---- Cases -------------------------------------------------------------------------------- */

static pg_perm draw(unsigned n, uint64_t seed, uint64_t index)
{
    pg_perm position;
    pg_generate(NULL, &(pg_draw){NULL, n, seed, index}, &position, NULL);
    return position;
}

static bool alice_wins(pg_context *solver, const pg_perm *position)
{
    pg_winner winner;
    if (pg_solve(solver, position, &winner, NULL) != PG_OK)
        abort();
    return winner == PG_ALICE;
}

static void print_case(const pg_perm *position)
{
    char lines[PG_CASE_TEXT_SIZE];
    pg_format_case(position, lines);
    fputs(lines, stdout);
}

/* ---- Between cases. Rows of one length collide whatever `start` is. ------------------------ */

static void print_pair(pg_context *solver, const polynomial *p, uint64_t seed)
{
    const map drawn = empty_map(1U << 22);
    for (uint32_t index = 1; index < drawn.size / 2; index++) {
        const pg_perm later = draw(PAIR_N, seed, index);
        uint32_t *known = value_at(&drawn, hash_of(p, &later));
        const pg_perm earlier = *known ? draw(PAIR_N, seed, *known) : later;
        if (*known && alice_wins(solver, &earlier) != alice_wins(solver, &later)) {
            print_case(&earlier);
            print_case(&later);
            free(drawn.slots);
            return;
        }
        *known = index;
    }
    abort();
}

/* ---- Within a case ------------------------------------------------------------------------ */

static row after_move(const model *m, const row *r, unsigned index)
{
    if (m->renumbers)
        return pg_perm_delete(r, index);
    row rest = *r;
    memmove(rest.entries + index, rest.entries + index + 1, N);
    rest.n--;
    return rest;
}

static bool rises(const row *r)
{
    for (unsigned i = 1; i < r->n; i++)
        if (r->entries[i - 1] > r->entries[i])
            return false;
    return true;
}

/* The memo holds 1 for a loss and 2 for a win. */
static bool model_wins(const model *m, const map *memo, const row *r)
{
    if (rises(r))
        return false;
    const uint32_t hash = hash_of(&m->hash, r);
    const uint32_t known = *value_at(memo, hash);
    if (known)
        return known == 2;
    bool won = false;
    for (unsigned i = 0; i < r->n && !won; i++) {
        const row rest = after_move(m, r, m->from_right ? r->n - 1 - i : i);
        won = !model_wins(m, memo, &rest);
    }
    *value_at(memo, hash) = won ? 2 : 1;
    return won;
}

static bool fails_model(pg_context *solver, const model *m, const pg_perm *position)
{
    const map memo = empty_map(2U << N);
    const bool wrong = model_wins(m, &memo, position) != alice_wins(solver, position);
    free(memo.slots);
    return wrong;
}

/* Marks the hash of `r`, and of every short row that starts with it. */
static void mark_short_rows(const model *m, const map *marks, row r)
{
    if (!m->renumbers || pg_perm_validate(&r, NULL) == PG_OK)
        *value_at(marks, hash_of(&m->hash, &r)) = 1;
    if (r.n == (m->renumbers ? SHORT_RENUMBERED_ROW : SHORT_ROW))
        return;
    const unsigned last = r.n++;
    for (unsigned value = 1; value <= (m->renumbers ? SHORT_RENUMBERED_ROW : N); value++) {
        r.entries[last] = (uint8_t)value;
        if (!memchr(r.entries, (int)value, last))
            mark_short_rows(m, marks, r);
    }
}

static bool is_suspect(const model *m, const map *marks, const pg_perm *position)
{
    uint32_t hashes[N]; /* all first, so that the look-ups wait for memory together */
    for (unsigned i = 0; i < N; i++) {
        const row rest = after_move(m, position, i);
        hashes[i] = hash_of(&m->hash, &rest);
    }
    for (unsigned i = 0; i < N; i++)
        if (*value_at(marks, hashes[i]))
            return true;
    return false;
}

static void print_single_cases(pg_context *solver, const model *m, uint64_t seed)
{
    const map marks = empty_map(m->renumbers ? 1U << 16 : 1U << 20);
    mark_short_rows(m, &marks, (row){0});
    for (uint64_t index = 0, found = 0; found < CASES_PER_MODEL; index++) {
        const pg_perm position = draw(N, seed, index);
        if (is_suspect(m, &marks, &position) && fails_model(solver, m, &position)) {
            print_case(&position);
            found++;
        }
    }
    free(marks.slots);
}

int main(void)
{
    /* Java's hashCode() of a list or an array, and of its toString(). */
    static const polynomial java[] = {{31, WORD, 1}, {31, WORD, 0, ", "}};
    static const uint64_t bases[] = {17, 31, 33, 37, 101, 131, 233, 257};
    static const uint64_t moduli[] = {WORD, 1000000007, 1000000009, 998244353};
    static const char *const separators[] = {", ", ","};

    pg_context *solver;
    if (pg_context_create(NULL, &solver, NULL) != PG_OK)
        abort();
    const size_t models = 4 * PG_COUNT(java);
    const size_t pairs = PG_COUNT(bases) * PG_COUNT(moduli) + PG_COUNT(separators);
    printf("%zu\n", models * CASES_PER_MODEL + 2 * pairs);

    uint64_t seed = 0;
    for (size_t i = 0; i < models; i++)
        print_single_cases(solver, &(model){java[i / 4], i % 2, i / 2 % 2}, ++seed);
    for (size_t b = 0; b < PG_COUNT(bases); b++)
        for (size_t m = 0; m < PG_COUNT(moduli); m++)
            print_pair(solver, &(polynomial){bases[b], moduli[m]}, ++seed);
    for (size_t s = 0; s < PG_COUNT(separators); s++)
        print_pair(solver, &(polynomial){31, WORD, 0, separators[s]}, ++seed);
    pg_context_destroy(solver);
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
