/* Lexicographic ranks. Digit i of a rank counts the later entries that are smaller than entry i. */
#include <inttypes.h>
#include <string.h>

#include "game/perm.h"
#include "system/error.h"

uint64_t pg_factorial(unsigned n)
{
    if (n > PG_MAX_RANK_N)
        return 0;
    uint64_t product = 1;
    for (unsigned factor = 2; factor <= n; factor++)
        product *= factor;
    return product;
}

static pg_status require_rankable(unsigned n, pg_error *error)
{
    if (n > PG_MAX_RANK_N)
        return PG_FAIL(error, PG_TOO_LARGE, "found n = %u, expected at most %d for a 64-bit rank",
                       n, PG_MAX_RANK_N);
    return pg_size_validate(n, error);
}

pg_status pg_rank(const pg_perm *perm, uint64_t *rank, pg_error *error)
{
    PG_TRY(pg_perm_validate(perm, error));
    PG_TRY(require_rankable(perm->n, error));
    *rank = 0;
    for (unsigned i = 0; i < perm->n; i++) {
        unsigned digit = 0;
        for (unsigned later = i + 1; later < perm->n; later++)
            digit += perm->entries[later] < perm->entries[i];
        *rank = *rank * (perm->n - i) + digit;
    }
    return PG_OK;
}

pg_status pg_unrank(unsigned n, uint64_t rank, pg_perm *perm, pg_error *error)
{
    PG_TRY(require_rankable(n, error));
    uint64_t weight = pg_factorial(n);
    if (rank >= weight)
        return PG_FAIL(error, PG_BAD_INPUT,
                       "found rank %" PRIu64 ", expected less than %u! = %" PRIu64, rank, n,
                       weight);
    *perm = pg_perm_identity(n);
    for (unsigned i = 0; i < n; i++) {
        weight /= n - i;
        const size_t digit = (size_t)(rank / weight);
        rank %= weight;
        const uint8_t chosen = perm->entries[i + digit];
        memmove(&perm->entries[i + 1], &perm->entries[i], digit);
        perm->entries[i] = chosen;
    }
    return PG_OK;
}
