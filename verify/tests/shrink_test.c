/* The shrinker, against made-up faults. */
#include "game/perm.h"
#include "tests/unit.h"
#include "verify/finding/shrink.h"

typedef trial_outcome fault(const pg_perm *cases, size_t count);

typedef struct bench {
    fault *fault;
    unsigned affordable_n;
    unsigned runs_left;
    bool legal_only;
    unsigned cleared_upto;
} bench;

static trial_outcome run(void *user, const pg_perm *cases, size_t count)
{
    bench *b = user;
    assert_true(count > 0);
    for (size_t i = 0; i < count; i++) {
        assert_ok(pg_perm_validate(&cases[i], NULL));
        assert_false(b->legal_only && pg_perm_is_increasing(&cases[i]));
    }
    assert_true(b->runs_left > 0); /* nothing is run after a refusal */
    return --b->runs_left == 0 ? TRIAL_REFUSED : b->fault(cases, count);
}

static bool affords(void *user, unsigned n, uint64_t cases, uint64_t runs)
{
    const bench *b = user;
    assert_true(runs > 0 && cases >= pg_factorial(n));
    assert_true(n <= 4 || n > b->cleared_upto);
    return n <= b->affordable_n;
}

/* Cases are separated by slashes. */
static size_t parse_cases(const char *words, pg_perm *cases)
{
    size_t count = 0;
    for (const char *c = words; *c; count++) {
        char one[200] = {0};
        const size_t length = strcspn(c, "/");
        memcpy(one, c, length);
        cases[count] = perm_of(one);
        c += length + (c[length] == '/');
    }
    return count;
}

static void assert_shrinks(bench *b, const char *from, const char *to, bool minimal)
{
    pg_perm cases[16];
    pg_perm expected[16];
    size_t count = parse_cases(from, cases);
    b->runs_left = b->runs_left ? b->runs_left : 1000000;
    const shrink_rules rules = {run, affords, b, b->legal_only, b->cleared_upto};
    assert_int_equal(shrink(&rules, cases, &count), minimal);
    assert_int_equal(b->fault(cases, count), TRIAL_FAILS);
    assert_int_equal(count, parse_cases(to, expected));
    for (size_t i = 0; i < count; i++)
        assert_true(pg_perm_equal(&cases[i], &expected[i]));
}

static bool includes(const pg_perm *cases, size_t count, const char *words)
{
    const pg_perm wanted = perm_of(words);
    bool found = false;
    for (size_t i = 0; i < count; i++)
        found |= pg_perm_equal(&cases[i], &wanted);
    return found;
}

static trial_outcome at_odd_sizes_from_5(const pg_perm *cases, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (cases[i].n >= 5 && cases[i].n % 2)
            return TRIAL_FAILS;
    return TRIAL_PASSES;
}

TEST(a_case_is_isolated_cut_down_and_sorted)
{
    const char *start = "2 1/3 1 2/9 4 7 1 8 2 6 3 5/4 3 2 1/2 1";
    assert_shrinks(&(bench){at_odd_sizes_from_5, 9}, start, "1 2 3 4 5", true);
    assert_shrinks(&(bench){at_odd_sizes_from_5, 3}, start, "1 2 3 4 5", false);
    assert_shrinks(&(bench){at_odd_sizes_from_5, 9, .legal_only = true}, start, "2 1 3 4 5", true);
    assert_shrinks(&(bench){at_odd_sizes_from_5, 9, 1}, start, start, false);

    bench cleared = {at_odd_sizes_from_5, 9, .cleared_upto = 9};
    assert_shrinks(&cleared, start, "1 2 3 4 5", true);
}

static trial_outcome on_two_unrelated(const pg_perm *cases, size_t count)
{
    const bool fails =
        includes(cases, count, "7 1 2 3 4 5 6") || includes(cases, count, "5 4 3 2 1");
    return fails ? TRIAL_FAILS : TRIAL_PASSES;
}

static trial_outcome differently_when_small(const pg_perm *cases, size_t count)
{
    return includes(cases, count, "3 2 1") ? TRIAL_UNCLEAR : on_two_unrelated(cases, count);
}

static trial_outcome only_in_first_place(const pg_perm *cases, size_t count)
{
    (void)count;
    return includes(cases, 1, "4 3 2 1") ? TRIAL_FAILS : on_two_unrelated(cases, 1);
}

TEST(smaller_sizes_are_searched_in_full)
{
    assert_shrinks(&(bench){only_in_first_place, 9, .cleared_upto = 6}, "7 1 2 3 4 5 6", "4 3 2 1",
                   true);
    assert_shrinks(&(bench){on_two_unrelated, 9, .cleared_upto = 6}, "7 1 2 3 4 5 6",
                   "7 1 2 3 4 5 6", true);
    assert_shrinks(&(bench){on_two_unrelated, 9}, "7 1 2 3 4 5 6", "5 4 3 2 1", true);
    assert_shrinks(&(bench){on_two_unrelated, 4}, "7 1 2 3 4 5 6", "7 1 2 3 4 5 6", false);
    assert_shrinks(&(bench){differently_when_small, 9}, "7 1 2 3 4 5 6", "5 4 3 2 1", false);
}

static trial_outcome on_a_repeated_size(const pg_perm *cases, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (cases[i].n == cases[i - 1].n && cases[i].n > 2 && cases[i - 1].entries[0] > 1)
            return TRIAL_FAILS;
    return TRIAL_PASSES;
}

static trial_outcome on_two_unrelated_pairs(const pg_perm *cases, size_t count)
{
    const bool fails =
        count == 2 && ((includes(cases, 1, "5 1 2 3 4") && includes(cases + 1, 1, "1")) ||
                       (includes(cases, 1, "3 2 1") && includes(cases + 1, 1, "2 1")));
    return fails ? TRIAL_FAILS : TRIAL_PASSES;
}

static trial_outcome differently_on_a_small_pair(const pg_perm *cases, size_t count)
{
    const bool unclear = count == 2 && cases[0].n == 1 && cases[1].n == 1;
    return unclear ? TRIAL_UNCLEAR : on_two_unrelated_pairs(cases, count);
}

static trial_outcome on_a_third_case(const pg_perm *cases, size_t count)
{
    (void)cases;
    return count >= 3 ? TRIAL_FAILS : TRIAL_PASSES;
}

TEST(stale_state_keeps_a_sequence)
{
    const char *start = "2 1/6 2 5 1 4 3/3 6 1 5 2 4/1";
    assert_shrinks(&(bench){on_a_repeated_size, 9}, start, "2 1 3/1 2 3", true);
    assert_shrinks(&(bench){on_a_repeated_size, 0}, start, "2 1 3/1 2 3", false);
    assert_shrinks(&(bench){on_two_unrelated_pairs, 9}, "5 1 2 3 4/1", "3 2 1/2 1", true);
    assert_shrinks(&(bench){differently_on_a_small_pair, 9}, "5 1 2 3 4/1", "3 2 1/2 1", false);
    assert_shrinks(&(bench){on_a_third_case, 9}, start, "1/1/1", false);
    assert_shrinks(&(bench){on_a_third_case, 9, .legal_only = true}, "2 1/3 2 1/2 3 1/2 1",
                   "2 1/2 1/2 1", false);
}

static trial_outcome fails_if_large_or_many(void *user, const pg_perm *cases, size_t count)
{
    (void)user;
    return count > 1 || cases[0].n >= 6 ? TRIAL_FAILS : TRIAL_PASSES;
}

static bool affords_runs(void *most, unsigned n, uint64_t cases, uint64_t runs)
{
    (void)n, (void)cases;
    return runs <= *(const uint64_t *)most;
}

TEST(a_smaller_size_that_fails_only_in_company_leaves_the_result_unproven)
{
    const shrink_rules rules = {fails_if_large_or_many, affords_runs, &(uint64_t){UINT64_MAX}};
    pg_perm perm = perm_of("6 5 4 3 2 1");
    size_t count = 1;
    assert_false(shrink(&rules, &perm, &count));
    assert_int_equal(perm.n, 6);
}

TEST(entries_are_deleted_for_as_long_as_that_helps)
{
    const shrink_rules rules = {fails_if_large_or_many, affords_runs, &(uint64_t){0}};
    pg_perm perm = perm_of("1 2 3 4 5 6 7 8");
    size_t count = 1;
    shrink(&rules, &perm, &count);
    assert_int_equal(perm.n, 6);
}

static trial_outcome fails_as_a_pair_of_sixes(void *user, const pg_perm *cases, size_t count)
{
    (void)user;
    return count == 2 && cases[0].n == 6 && cases[1].n == 6 ? TRIAL_FAILS : TRIAL_PASSES;
}

TEST(pairs_are_priced_at_their_number)
{
    const uint64_t pairs = 153 * 153; /* of the cases up to n = 5 */
    for (uint64_t most = pairs - 1; most <= pairs; most++) {
        const shrink_rules rules = {fails_as_a_pair_of_sixes, affords_runs, &most};
        pg_perm cases[] = {perm_of("1 2 3 4 5 6"), perm_of("1 2 3 4 5 6")};
        size_t count = 2;
        assert_int_equal(shrink(&rules, cases, &count), most == pairs);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_case_is_isolated_cut_down_and_sorted),
        cmocka_unit_test(smaller_sizes_are_searched_in_full),
        cmocka_unit_test(stale_state_keeps_a_sequence),
        cmocka_unit_test(a_smaller_size_that_fails_only_in_company_leaves_the_result_unproven),
        cmocka_unit_test(entries_are_deleted_for_as_long_as_that_helps),
        cmocka_unit_test(pairs_are_priced_at_their_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
