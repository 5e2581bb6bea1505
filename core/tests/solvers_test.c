/* Every solver, at every instruction set, against known counts and against the oracle. */
#include "game/perm.h"
#include "solvers/context.h"
#include "solvers/retrograde.h"
#include "tests/oracle.h"

typedef void solver_test(pg_context *context, const pg_solver *solver);

static void for_every_kernel(solver_test *test)
{
    pg_isa levels[PG_WIDTH_COUNT];
    const size_t level_count = pg_isa_levels(levels);
    for (size_t i = 0; i < pg_solver_count(); i++) {
        const pg_solver *solver = pg_solver_at(i);
        for (size_t k = 0; k < (pg_solver_is_vectorized(solver) ? level_count : 1); k++) {
            pg_context *context = context_with((pg_options){solver, levels[k]});
            test(context, solver);
            pg_context_destroy(context);
        }
    }
}

static const uint64_t bob_wins[] = {0, 1, 1, 2, 5, 52, 132, 2257, 11559, 134606, 1481357};

static void count_small_sizes(pg_context *context, const pg_solver *solver)
{
    static pg_perm cases[5040];
    static pg_winner winners[5040];
    (void)solver;
    for (unsigned n = 1; n <= 7; n++) {
        size_t count = 0;
        pg_perm perm = pg_perm_identity(n);
        do
            cases[count++] = perm;
        while (pg_perm_next(&perm));
        assert_ok(pg_solve_batch(context, cases, count, winners, NULL));
        uint64_t bob = 0;
        for (size_t i = 0; i < count; i++)
            bob += winners[i] == PG_BOB;
        assert_int_equal(bob, bob_wins[n]);
    }
}

TEST(small_sizes_have_the_known_counts)
{
    for_every_kernel(count_small_sizes);
}

#define MIXED 384
static pg_perm mixed[MIXED];
static pg_winner mixed_winners[MIXED];

static void answer_mixed(pg_context *context, const pg_solver *solver)
{
    pg_perm cases[MIXED];
    pg_winner expected[MIXED];
    pg_winner actual[MIXED];
    size_t count = 0;
    for (size_t i = 0; i < MIXED; i++) {
        if (mixed[i].n <= pg_solver_max_n(solver) && pg_solver_cost(solver, mixed[i].n, 1) < 5e5) {
            cases[count] = mixed[i];
            expected[count++] = mixed_winners[i];
        }
    }
    assert_true(count > MIXED / 2);
    assert_ok(pg_solve_batch(context, cases, count, actual, NULL));
    assert_memory_equal(actual, expected, count * sizeof *actual);
}

TEST(mixed_sizes_and_families_agree_with_the_oracle)
{
    pg_context *context = context_with((pg_options){0});
    for (unsigned i = 0; i < MIXED; i++) {
        const unsigned n = 1 + i * 7 % 16;
        mixed[i] = i < 16 ? pg_perm_identity(n) : drawn(context, n, i);
        mixed_winners[i] = oracle(&mixed[i]);
    }
    pg_context_destroy(context);
    for_every_kernel(answer_mixed);
}

#define LARGE 44
static pg_perm large[LARGE];
static pg_winner large_winners[LARGE];

static void answer_large(pg_context *context, const pg_solver *solver)
{
    for (size_t i = 0; i < LARGE; i++) {
        pg_winner winner;
        if (large[i].n > pg_solver_max_n(solver) || pg_solver_cost(solver, large[i].n, 1) > 2e6)
            continue;
        assert_ok(pg_solve(context, &large[i], &winner, NULL));
        assert_int_equal(winner, large_winners[i]);
    }
}

TEST(sizes_with_several_blocks_agree_with_the_baseline)
{
    pg_context *baseline = context_with((pg_options){pg_solver_find("bottomup")});
    for (unsigned i = 0; i < LARGE; i++)
        large[i] = drawn(baseline, 17 + i % 3, i);
    assert_ok(pg_solve_batch(baseline, large, LARGE, large_winners, NULL));
    pg_context_destroy(baseline);
    for_every_kernel(answer_large);
}

/* Wherever the padding goes, the core falls on other lanes, steps and blocks. */
TEST(padding_keeps_the_winner_on_two_threads)
{
    pg_isa levels[PG_WIDTH_COUNT];
    for (size_t k = 0, count = pg_isa_levels(levels); k < count; k++) {
        pg_context *context =
            context_with((pg_options){pg_solver_find("simd"), levels[k], .threads = 2});
        for (unsigned i = 0; i < 4; i++) {
            const pg_perm core = drawn(context, 13 - i % 2, 9 + 11 * i);
            const unsigned before = i < 2 ? 14 : 5 * (i - 2);
            const pg_perm padded = pg_perm_pad(&core, before, 14 - before);
            pg_winner winner;
            assert_ok(pg_solve(context, &padded, &winner, NULL));
            assert_int_equal(winner, oracle(&core));
        }
        pg_context_destroy(context);
    }
}

/* The ranks start and end within tails, and the first of them are those of the increasing case. */
TEST(consecutive_ranks_are_right_however_far_down_the_table_is)
{
    enum {
        N = 11,
        COUNT = 3000
    };
    static pg_perm cases[COUNT];
    static pg_winner expected[COUNT];
    static pg_winner actual[COUNT];
    for (unsigned i = 0; i < COUNT; i++)
        assert_ok(pg_unrank(N, i < 800 ? i : 31234567 + i + i / 2000 * 99999, &cases[i], NULL));
    cases[1500] = cases[0];
    pg_context *context = context_with((pg_options){pg_solver_find("bitmask")});
    assert_ok(pg_solve_batch(context, cases, COUNT, expected, NULL));
    pg_context_destroy(context);
    for (unsigned table_n = N - 4; table_n <= N; table_n++) {
        context = context_with(
            (pg_options){pg_solver_find("table"), .table_memory = 2 * pg_table_bytes(table_n)});
        memset(actual, 0xff, sizeof actual);
        assert_ok(pg_solve_batch(context, cases, COUNT, actual, NULL));
        assert_int_equal(context->siblings->tables.largest, table_n);
        assert_memory_equal(actual, expected, sizeof actual);
        pg_context_destroy(context);
    }
}

/* Its state starts with the number of keys, and has nine bytes for each slot. */
TEST(the_memo_stays_bounded_and_right_as_it_fills)
{
    const pg_kernel *memo = pg_solver_kernel(pg_solver_find("memo"), PG_WIDTH_64);
    const size_t slots = memo->state_size / 9;
    uint32_t *keys = calloc(1, memo->state_size);
    assert_non_null(keys);
    pg_context *fast = context_with((pg_options){0});
    for (unsigned i = 0, emptied = 0; emptied < 2; i++) {
        pg_perm perm;
        pg_winner expected;
        pg_winner actual;
        assert_true(i < 5000);
        assert_ok(pg_generate(NULL, &(pg_draw){NULL, 16, 1, i}, &perm, NULL));
        assert_ok(pg_solve(fast, &perm, &expected, NULL));
        const uint32_t before = *keys;
        const pg_batch one = {.cases = &perm,
                              .winners = &actual,
                              .count = 1,
                              .n = perm.n,
                              .state = keys,
                              .options = &(pg_options){0}};
        assert_ok(memo->solve(&one, NULL));
        assert_int_equal(actual, expected);
        assert_in_range(*keys, 1, slots * 3 / 4);
        emptied += *keys < before;
    }
    pg_context_destroy(fast);
    free(keys);
}

TEST(retrograde_tables_have_the_known_counts_and_bits)
{
    static pg_spreads spreads;
    pg_spreads_prepare(&spreads);
    pg_block *below = NULL;
    for (unsigned n = 1; n < PG_COUNT(bob_wins); n++) {
        pg_block *table = aligned_alloc(sizeof(pg_block), (size_t)pg_table_bytes(n));
        for (uint64_t slice = 0; slice < pg_slice_count(n); slice++)
            pg_slice_solve(&(pg_retrograde){&spreads, n, below}, slice,
                           table + slice * PG_SLICE_BLOCKS);
        uint64_t bob = 0;
        for (size_t i = 0; i < pg_table_bytes(n) / sizeof(pg_block); i++)
            bob +=
                (uint64_t)(__builtin_popcountll(table[i][0]) + __builtin_popcountll(table[i][1]));
        assert_int_equal(bob, bob_wins[n]);
        for (uint64_t rank = 0; rank < pg_factorial(n); rank += pg_factorial(n) / 97 + 1) {
            pg_perm perm;
            assert_ok(pg_unrank(n, rank, &perm, NULL));
            assert_int_equal(pg_table_loses(table, rank), oracle(&perm) == PG_BOB);
        }
        free(below);
        below = table;
    }
    free(below);
}

TEST(only_solvers_without_common_logic_are_independent)
{
    const pg_solver *rules = pg_solver_find("rules");
    const pg_solver *simd = pg_solver_find("simd");
    const pg_solver *sliced = pg_solver_find("sliced");
    const pg_solver *gambit = pg_solver_find("gambit");
    assert_true(pg_solvers_independent(simd, sliced));
    assert_true(pg_solvers_independent(gambit, rules));
    assert_true(pg_solvers_independent(NULL, rules));
    assert_true(pg_solvers_independent(pg_solver_find("table"), NULL));
    assert_false(pg_solvers_independent(rules, rules));
    assert_false(pg_solvers_independent(gambit, simd));
    assert_false(pg_solvers_independent(sliced, gambit));
    assert_false(pg_solvers_independent(NULL, NULL));
    assert_false(pg_solvers_independent(NULL, gambit));
    assert_false(pg_solvers_independent(NULL, simd));
    assert_false(pg_solvers_independent(sliced, NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_sizes_have_the_known_counts),
        cmocka_unit_test(mixed_sizes_and_families_agree_with_the_oracle),
        cmocka_unit_test(sizes_with_several_blocks_agree_with_the_baseline),
        cmocka_unit_test(padding_keeps_the_winner_on_two_threads),
        cmocka_unit_test(consecutive_ranks_are_right_however_far_down_the_table_is),
        cmocka_unit_test(the_memo_stays_bounded_and_right_as_it_fills),
        cmocka_unit_test(retrograde_tables_have_the_known_counts_and_bits),
        cmocka_unit_test(only_solvers_without_common_logic_are_independent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
