/* Ranks, moves and families. */
#include "game/perm.h"
#include "game/random.h"
#include "game/shapes.h"
#include "tests/oracle.h"

static void assert_perm(pg_perm actual, const char *expected)
{
    const pg_perm wanted = perm_of(expected);
    assert_true(pg_perm_equal(&actual, &wanted));
}

TEST(positions_transform_as_defined)
{
    const pg_perm perm = perm_of("2 5 3 1 4");
    assert_perm(pg_perm_delete(&perm, 2), "2 4 1 3");
    assert_perm(pg_perm_inverse(&perm), "4 1 3 5 2");
    assert_perm(pg_perm_reverse_complement(&perm), "2 5 3 1 4");
    assert_perm(pg_perm_pad(&perm, 2, 1), "1 2 4 7 5 3 6 8");
    const pg_perm other = perm_of("2 3 1");
    assert_perm(pg_perm_reverse_complement(&other), "3 1 2");
    assert_false(pg_perm_equal(&perm, &other));
}

TEST(ranks_count_in_lexicographic_order)
{
    for (unsigned n = 1; n <= 6; n++) {
        pg_perm perm = pg_perm_identity(n);
        uint64_t expected = 0;
        do {
            uint64_t rank;
            pg_perm back;
            assert_ok(pg_rank(&perm, &rank, NULL));
            assert_int_equal(rank, expected++);
            assert_ok(pg_unrank(n, rank, &back, NULL));
            assert_true(pg_perm_equal(&perm, &back));
        } while (pg_perm_next(&perm));
        assert_int_equal(expected, pg_factorial(n));
    }
}

TEST(ranks_end_at_twenty)
{
    const uint64_t last = UINT64_C(2432902008176639999);
    pg_perm perm;
    uint64_t rank;
    assert_ok(pg_unrank(20, last, &perm, NULL));
    assert_perm(perm, "20 19 18 17 16 15 14 13 12 11 10 9 8 7 6 5 4 3 2 1");
    assert_ok(pg_rank(&perm, &rank, NULL));
    assert_int_equal(rank, last);
    assert_int_equal(pg_unrank(20, last + 1, &perm, NULL), PG_BAD_INPUT);
    assert_int_equal(pg_unrank(21, 0, &perm, NULL), PG_TOO_LARGE);
    assert_int_equal(pg_unrank(0, 0, &perm, NULL), PG_BAD_INPUT);
    perm = pg_perm_identity(21);
    assert_int_equal(pg_rank(&perm, &rank, NULL), PG_TOO_LARGE);
    assert_int_equal(pg_rank(&(pg_perm){2, {2, 2}}, &rank, NULL), PG_BAD_INPUT);
    assert_int_equal(pg_factorial(21), 0);
}

TEST(winning_and_best_moves_agree_with_the_oracle)
{
    pg_context *context = context_with((pg_options){0});
    for (unsigned i = 0; i < 300; i++) {
        const pg_perm perm = drawn(context, 2 + i % 7, i);
        uint64_t expected = 0;
        for (unsigned k = 0; k < perm.n; k++) {
            const pg_perm child = pg_perm_delete(&perm, k);
            expected |= (uint64_t)(oracle(&child) == PG_BOB) << k;
        }
        uint64_t moves;
        unsigned best;
        assert_ok(pg_winning_moves(context, &perm, &moves, NULL));
        assert_int_equal(moves, expected);
        assert_ok(pg_best_move(context, &perm, &best, NULL));
        assert_true(best < perm.n && (moves == 0 || (moves >> best & 1)));
    }
    const pg_perm sorted = perm_of("1 2 3");
    const pg_perm lost = perm_of("3 2 1 4 5"); /* deleting 3, 2 or 1 lets Bob end it */
    uint64_t moves;
    unsigned best;
    assert_ok(pg_winning_moves(context, &sorted, &moves, NULL));
    assert_int_equal(moves, 0);
    assert_int_equal(pg_best_move(context, &sorted, &best, NULL), PG_BAD_INPUT);
    assert_ok(pg_best_move(context, &lost, &best, NULL));
    assert_int_equal(best, 3);
    assert_int_equal(pg_winning_moves(context, &(pg_perm){0}, &moves, NULL), PG_BAD_INPUT);
    pg_context_destroy(context);
}

static pg_perm member(pg_context *context, const char *family, unsigned n, uint64_t index)
{
    pg_perm perm;
    assert_non_null(pg_family_find(family));
    assert_ok(pg_generate(context, &(pg_draw){pg_family_find(family), n, 42, index}, &perm, NULL));
    return perm;
}

/* The hash pins every draw: users keep seeds, and expect the same cases on every platform. */
TEST(every_family_is_legal_and_stable_at_every_size)
{
    pg_context *context = context_with((pg_options){0});
    uint64_t hash = 0;
    for (size_t i = 0; i < pg_family_count(); i++) {
        const pg_family *family = pg_family_at(i);
        for (unsigned n = pg_family_min_n(family); n <= PG_MAX_N; n++) {
            for (unsigned index = 0; index < 20; index++) {
                const pg_perm perm = member(context, pg_family_name(family), n, index);
                assert_int_equal(perm.n, n);
                assert_ok(pg_perm_validate(&perm, NULL));
                assert_int_equal(pg_perm_is_increasing(&perm), n == 1);
                hash = i < 11 ? pg_hash_bytes(hash, perm.entries, n) : hash;
            }
        }
    }
    assert_int_equal(hash, UINT64_C(0xa5548bab0e320230));
    pg_context_destroy(context);
}

static unsigned longest_monotone(const pg_perm *perm, bool falling)
{
    unsigned ending_at[PG_MAX_N];
    unsigned longest = 0;
    for (unsigned i = 0; i < perm->n; i++) {
        ending_at[i] = 1;
        for (unsigned k = 0; k < i; k++)
            if ((perm->entries[k] > perm->entries[i]) == falling && ending_at[k] >= ending_at[i])
                ending_at[i] = ending_at[k] + 1;
        longest = ending_at[i] > longest ? ending_at[i] : longest;
    }
    return longest;
}

TEST(families_have_their_shapes)
{
    for (unsigned i = 0; i < 200; i++) {
        pg_perm perm = member(NULL, "no-decreasing-triple", 20, i);
        assert_int_equal(longest_monotone(&perm, true), 2);
        perm = member(NULL, "no-increasing-triple", 20, i);
        assert_true(longest_monotone(&perm, false) <= 2);
        perm = member(NULL, "nearly-sorted", 20, i);
        assert_true(longest_monotone(&perm, false) >= 12);
        perm = member(NULL, "nearly-reversed", 20, i);
        assert_true(longest_monotone(&perm, true) >= 12);
        perm = member(NULL, "long-runs", 20, i);
        assert_true(longest_monotone(&perm, true) >= 5 || longest_monotone(&perm, false) >= 5);
        perm = member(NULL, "layered", 20, i);
        for (unsigned k = 1; k < perm.n; k++)
            assert_true(perm.entries[k] + 1 >= perm.entries[k - 1]);
    }
    assert_perm(member(NULL, "extreme", 6, 0), "6 5 4 3 2 1");
    assert_perm(member(NULL, "extreme", 6, PG_EXTREME_COUNT + 2), "2 1 3 4 5 6");
}

TEST(uniform_is_even_and_balanced_is_fair)
{
    unsigned counts[24] = {0};
    for (unsigned i = 0; i < 23000; i++) {
        const pg_perm perm = member(NULL, "uniform", 4, i);
        uint64_t rank;
        assert_ok(pg_rank(&perm, &rank, NULL));
        counts[rank]++;
    }
    for (unsigned rank = 1; rank < 24; rank++)
        assert_in_range(counts[rank], 870, 1130);

    pg_context *context = context_with((pg_options){0});
    const unsigned sizes[] = {3, 14, 15, 18, 19};
    for (size_t k = 0; k < PG_COUNT(sizes); k++) {
        unsigned alice = 0;
        for (unsigned i = 0; i < 400; i++) {
            const pg_perm perm = member(context, "balanced", sizes[k], i);
            pg_winner winner;
            assert_ok(pg_solve(context, &perm, &winner, NULL));
            alice += winner == PG_ALICE;
        }
        assert_in_range(alice, 165, 235);
    }
    pg_perm perm;
    const pg_family *balanced = pg_family_find("balanced");
    assert_int_equal(pg_generate(context, &(pg_draw){balanced, 2}, &perm, NULL), PG_BAD_INPUT);
    assert_int_equal(pg_generate(NULL, &(pg_draw){balanced, 5}, &perm, NULL), PG_BAD_INPUT);
    assert_int_equal(pg_generate(NULL, &(pg_draw){NULL, 37}, &perm, NULL), PG_TOO_LARGE);
    assert_null(pg_family_at(pg_family_count()));
    pg_context_destroy(context);
}

TEST(a_list_of_ranks_may_start_and_end_anywhere)
{
    pg_perm listed[100];
    for (unsigned n = 1; n <= 7; n++) {
        for (uint64_t first = 0, total = pg_factorial(n); first < total; first += 1 + first / 16) {
            const size_t count = total - first < 100 ? (size_t)(total - first) : 100;
            pg_perm perm;
            assert_ok(pg_unrank(n, first, &perm, NULL));
            pg_perm_list(perm, listed, count);
            for (size_t i = 0; i < count; i++) {
                assert_ok(pg_unrank(n, first + i, &perm, NULL));
                assert_true(pg_perm_equal(&listed[i], &perm));
            }
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_list_of_ranks_may_start_and_end_anywhere),
        cmocka_unit_test(positions_transform_as_defined),
        cmocka_unit_test(ranks_count_in_lexicographic_order),
        cmocka_unit_test(ranks_end_at_twenty),
        cmocka_unit_test(winning_and_best_moves_agree_with_the_oracle),
        cmocka_unit_test(every_family_is_legal_and_stable_at_every_size),
        cmocka_unit_test(families_have_their_shapes),
        cmocka_unit_test(uniform_is_even_and_balanced_is_fair),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
