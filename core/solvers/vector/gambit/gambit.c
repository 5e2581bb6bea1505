/*
 * gambit: proves the win on a smaller game, and solves the whole one only where that fails. Every
 * answer is exact; what is guessed here decides only how long it takes.
 *
 * The rule. Take a player P and a set K of m entries. Let s be the number of entries left at P's
 * turn after m turns of P's: n - 2m if P moves first, and n - 2m - 1 otherwise.
 *
 *     If the mover wins every subset of s entries that avoids K, then P wins.
 *
 * Proof. P spends m turns deleting entries of K, or any entry once K is gone. Suppose that both
 * players went on like that until P's next turn, even if the game was over. What is left has s
 * entries and avoids K, so the mover wins it. It is therefore not increasing, and nor was any set
 * before it, as subsets of an increasing set are increasing. So the game was not over, and P, who
 * is to move, wins.
 *
 * The test is the usual recurrence on n - m entries, which costs 2^-m of the whole. One that fails
 * proves nothing. On uniform input one with m near n / 4 usually succeeds.
 *
 * Patterns. A position is two or more deletions from increasing exactly when it holds a triple
 * (321) or a quad (2143, 2413, 3142 or 3412). So whoever deletes the last such pattern lets the
 * opponent win at once. Call the players Odd and Even, for the sizes at which they move.
 *
 *     With a quad and no triple, Odd wins. With a triple and no quad, Even wins.
 *
 * Proof. Deleting makes no new pattern. In the first case Odd moves with five or more entries, and
 * so can always keep a quad. It is Even who deletes the last one, at size four if not before. The
 * second case is the same with the players exchanged, and ends at size three.
 *
 * That is also the guide to K: Odd deletes entries that make triples, and Even those of quads.
 *
 * Idle entries invert with nothing.
 *
 *     Dropping two idle entries does not change the winner.
 *
 * Proof. The winner of the game without them plays as there, and answers the deletion of one with
 * the deletion of the other. Whether a set is increasing never depends on them.
 *
 * The files:
 *
 *     rule.h      the players, and s
 *     single.c    the tests of one case, on the kernel of simd     position.c   its choice of K
 *     batch.c     the tests of many, on the kernel of sliced       lanes.c      their choice of K
 *     search.c    a search for one case that consists of a few runs
 */
#include "solvers/vector/gambit/batch.h"
#include "solvers/vector/gambit/single.h"
#include "solvers/vector/simd.h"

static pg_status solve(const pg_batch *batch, pg_error *error)
{
    if (batch->n <= COLUMNS_MAX_N && batch->count >= VECTOR_BITS) {
        pg_error failure;
        const pg_status status = pg_gambit_batch(batch, &failure);
        if (status == PG_OK)
            return PG_OK;
        if (status != PG_NO_MEMORY) /* single cases need less */
            return pg_error_copy(error, &failure);
    }
    for (size_t i = 0; i < batch->count; i++) {
        PG_TRY(pg_poll(batch->options, error));
        PG_TRY(pg_gambit_single(batch, &batch->cases[i], &batch->winners[i], error));
    }
    return PG_OK;
}

/*
 * The tests of a batch waste about a vector each, which weighs more the larger the game is. From
 * n = 16 the state of the costly ones also outgrows the second-level cache.
 */
static bool prefers_narrower(unsigned n, size_t count)
{
    if (VECTOR_BITS < 512 || n > COLUMNS_MAX_N || count < VECTOR_BITS / 2)
        return false;
    return n > 15 || count < (size_t)VECTOR_BITS << PG_CAPACITY(n < 15 ? 0 : 3, 0);
}

const pg_kernel KERNEL(pg_gambit) = {solve, NULL, SIMD_STATE_SIZE, prefers_narrower};
