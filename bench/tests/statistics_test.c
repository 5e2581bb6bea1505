/* The statistics, against published tables and worked examples, and the rule for a verdict. */
#include "tests/unit.h"

#include <math.h>

#include "compare/comparison.h"
#include "game/random.h"

#define assert_near(actual, expected) assert_true(fabs((actual) / (expected)-1) < 1e-3)

TEST(t_matches_the_tables)
{
    assert_near(t_quantile(0.025, 1), 12.706);
    assert_near(t_quantile(0.05, 2), 2.920);
    assert_near(t_quantile(0.005, 19), 2.861);
    assert_near(t_quantile(0.0005, 5), 6.869);
    assert_near(t_quantile(0.05, 1e9), 1.645);
}

TEST(welch_matches_a_worked_example)
{
    moments before = {0}, after = {0};
    for (int i = 1; i <= 3; i++)
        moments_add(&before, i); /* mean 2, variance 1 */
    for (int i = 1; i <= 5; i++)
        moments_add(&after, 2 * i); /* mean 6, variance 10 */
    const estimate difference = estimate_difference(&before, &after);
    assert_near(difference.value, 4);
    assert_near(difference.standard_error, sqrt(7.0 / 3));
    assert_near(difference.freedom, 98.0 / 19);
}

TEST(the_median_ignores_an_outlier)
{
    assert_near(median((double[]){900, 1, 3}, 3), 3);
    assert_near(median((double[]){900, 1, 3, 2}, 4), 2.5);
}

TEST(the_overhead_is_left_out_of_a_ratio)
{
    const pair_list costs = {(cost_pair[]){{11, 23}, {13, 25}}, 2};
    const pair_list overhead = {(cost_pair[]){{10, 20}, {10, 20}}, 2};
    assert_near(estimate_ratio(&(ratio_request){&costs, &overhead}).log_ratio.value, log(4.0 / 2));
    assert_near(estimate_ratio(&(ratio_request){&costs, &overhead, true}).log_ratio.value, log(7));
    const mean_ratio raised = estimate_ratio(&(ratio_request){&costs, &overhead, false, 0.25});
    assert_near(raised.log_ratio.value, log(6.0 / 4));
    assert_true(raised.keeps_overhead);
}

/* One case in fifty takes 26 times as long, and a row has as few cases as it can end with. */
TEST(the_interval_holds_a_change_that_few_cases_carry)
{
    pg_random random = {1};
    int held = 0;
    for (int trial = 0; trial < 100; trial++) {
        cost_pair blocks[6] = {{0}};
        for (size_t i = 0; i < 40 * PG_COUNT(blocks); i++) {
            const double cost = 1 + pg_random_below(&random, 4);
            blocks[i / 40].before += cost;
            blocks[i / 40].after += pg_random_below(&random, 50) ? cost : 26 * cost;
        }
        const pair_list costs = {blocks, PG_COUNT(blocks)};
        row one = {.looks = 4, .log_ratio = estimate_ratio(&(ratio_request){&costs}).log_ratio};
        row_judge(&one, &(comparison){.threshold = 5}, 1);
        held += one.low < 50 && 50 < one.high;
    }
    assert_in_range(held, 88, 100);
}

static row_status status_of(double change, double standard_error, size_t benchmarks)
{
    comparison result = {.threshold = 2.5};
    comparison_reserve(&result, benchmarks);
    for (size_t i = 0; i < benchmarks; i++)
        comparison_add(&result, "a")->log_ratio = (estimate){log1p(change), standard_error, 19};
    assert_ok(comparison_judge(&result, NULL));
    const row_status status = result.rows[0].status;
    comparison_free(&result);
    return status;
}

TEST(a_change_must_be_both_large_and_certain)
{
    assert_int_equal(status_of(0.04, 0.001, 1), ROW_SLOWER);
    assert_int_equal(status_of(-0.04, 0.001, 1), ROW_FASTER);
    assert_int_equal(status_of(0.02, 0.001, 1), ROW_SAME);
    assert_int_equal(status_of(0.04, 0.03, 1), ROW_NOISY);
    assert_int_equal(status_of(0, 0.05, 1), ROW_NOISY);
    assert_int_equal(status_of(0.5, NAN, 1), ROW_TOO_FEW);
}

TEST(more_benchmarks_need_more_evidence)
{
    assert_int_equal(status_of(0.04, 0.018, 1), ROW_SLOWER);
    assert_int_equal(status_of(0.04, 0.018, 8), ROW_NOISY);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(t_matches_the_tables),
        cmocka_unit_test(welch_matches_a_worked_example),
        cmocka_unit_test(the_median_ignores_an_outlier),
        cmocka_unit_test(the_overhead_is_left_out_of_a_ratio),
        cmocka_unit_test(the_interval_holds_a_change_that_few_cases_carry),
        cmocka_unit_test(a_change_must_be_both_large_and_certain),
        cmocka_unit_test(more_benchmarks_need_more_evidence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
