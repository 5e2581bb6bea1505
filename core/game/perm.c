/* Positions. The solvers use none of this: each has its own idea of a move. */
#include <string.h>

#include "game/perm.h"
#include "system/error.h"

const char *pg_winner_name(pg_winner winner)
{
    return winner == PG_ALICE ? "Alice" : "Bob";
}

pg_status pg_size_validate(unsigned n, pg_error *error)
{
    if (n >= 1 && n <= PG_MAX_N)
        return PG_OK;
    const pg_status status = n ? PG_TOO_LARGE : PG_BAD_INPUT;
    return PG_FAIL(error, status, "found n = %u, expected a size from 1 to %d", n, PG_MAX_N);
}

static pg_status explain_fault(const pg_perm *perm, pg_error *error)
{
    unsigned i = 0;
    while (perm->entries[i] >= 1 && perm->entries[i] <= perm->n &&
           !memchr(perm->entries, perm->entries[i], i))
        i++;
    return PG_FAIL(error, PG_BAD_INPUT, "found %u as entry %u, expected each of 1 to %u once",
                   perm->entries[i], i + 1, perm->n);
}

/* Every case passes through here, so the loop has no branch. */
pg_status pg_perm_validate(const pg_perm *perm, pg_error *error)
{
    const unsigned n = perm->n;
    PG_TRY(pg_size_validate(n, error));
    uint64_t seen = 0;
    unsigned all = 0;
#pragma GCC unroll 4
    for (unsigned i = 0; i < n; i++) {
        seen |= UINT64_C(1) << perm->entries[i] % 64;
        all |= perm->entries[i];
    }
    return all < 64 && seen == (UINT64_C(2) << n) - 2 ? PG_OK : explain_fault(perm, error);
}

bool pg_perm_equal(const pg_perm *a, const pg_perm *b)
{
    return a->n == b->n && memcmp(a->entries, b->entries, a->n) == 0;
}

bool pg_perm_is_increasing(const pg_perm *perm)
{
    for (unsigned i = 1; i < perm->n; i++)
        if (perm->entries[i - 1] > perm->entries[i])
            return false;
    return true;
}

pg_perm pg_perm_delete(const pg_perm *perm, unsigned index)
{
    const uint8_t deleted = perm->entries[index];
    pg_perm rest = {0};
    for (unsigned i = 0; i < perm->n; i++)
        if (i != index)
            rest.entries[rest.n++] = (uint8_t)(perm->entries[i] - (perm->entries[i] > deleted));
    return rest;
}

pg_perm pg_perm_identity(unsigned n)
{
    pg_perm perm = {.n = (uint8_t)n};
    for (unsigned i = 0; i < n; i++)
        perm.entries[i] = (uint8_t)(i + 1);
    return perm;
}

pg_perm pg_perm_inverse(const pg_perm *perm)
{
    pg_perm inverse = {.n = perm->n};
    for (unsigned i = 0; i < perm->n; i++)
        inverse.entries[perm->entries[i] - 1] = (uint8_t)(i + 1);
    return inverse;
}

pg_perm pg_perm_reverse_complement(const pg_perm *perm)
{
    pg_perm turned = {.n = perm->n};
    for (unsigned i = 0; i < perm->n; i++)
        turned.entries[perm->n - 1 - i] = (uint8_t)(perm->n + 1 - perm->entries[i]);
    return turned;
}

pg_perm pg_perm_pad(const pg_perm *perm, unsigned before, unsigned after)
{
    pg_perm padded = pg_perm_identity(before + perm->n + after);
    for (unsigned i = 0; i < perm->n; i++)
        padded.entries[before + i] = (uint8_t)(before + perm->entries[i]);
    return padded;
}

void pg_perm_reverse(pg_perm *perm, unsigned from, unsigned to)
{
    for (; from + 1 < to; from++, to--)
        pg_perm_swap(perm, from, to - 1);
}

bool pg_perm_next(pg_perm *perm)
{
    unsigned tail = perm->n - 1U; /* where the final decreasing run starts */
    while (tail > 0 && perm->entries[tail - 1] > perm->entries[tail])
        tail--;
    if (tail == 0)
        return false;
    unsigned successor = perm->n - 1U;
    while (perm->entries[successor] < perm->entries[tail - 1])
        successor--;
    pg_perm_swap(perm, tail - 1, successor);
    pg_perm_reverse(perm, tail, perm->n);
    return true;
}

/* Where the last four entries rise, the next 24 ranks only reorder them, which needs no search. */
void pg_perm_list(pg_perm first, pg_perm *perms, size_t count)
{
    enum {
        MOVED = 4,
        ORDERS = 24
    };
    uint8_t orders[ORDERS][MOVED];
    pg_perm order = pg_perm_identity(MOVED);
    for (unsigned k = 0; k < ORDERS; k++, pg_perm_next(&order))
        memcpy(orders[k], order.entries, MOVED);

    const size_t fixed = first.n > MOVED ? first.n - MOVED : 0;
    const uint8_t *last = &first.entries[fixed];
    for (size_t done = 0; done < count; pg_perm_next(&first)) {
        if (fixed == 0 || count - done < ORDERS || last[0] > last[1] || last[1] > last[2] ||
            last[2] > last[3]) {
            perms[done++] = first;
            continue;
        }
        for (unsigned k = 0; k < ORDERS; k++, done++) {
            perms[done] = first;
            for (unsigned i = 0; i < MOVED; i++)
                perms[done].entries[fixed + i] = last[orders[k][i] - 1];
        }
        pg_perm_reverse(&first, (unsigned)fixed, first.n);
    }
}
