/* The statistics, against published tables and worked examples, and the rule for a verdict. */
#include "tests/unit.h"

#include <math.h>

#include "compare/comparison.h"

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
        cmocka_unit_test(a_change_must_be_both_large_and_certain),
        cmocka_unit_test(more_benchmarks_need_more_evidence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
