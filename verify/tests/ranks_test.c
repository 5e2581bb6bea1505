/* Which times of a folder's solutions share a rank. */
#include "tests/unit.h"

#include "verify/folder/folder.h"

/* Both lists end with a zero. */
static void check_ranks(const double *milliseconds, const unsigned *ranks)
{
    folder_report f = {0};
    while (milliseconds[f.count] > 0)
        f.count++;
    f.rows = allocate(f.count, sizeof *f.rows);
    for (size_t i = 0; i < f.count; i++)
        f.rows[i] =
            (folder_row){"a.c", {.verdict = VERDICT_PASS}, .timed_seconds = milliseconds[i] / 1000};
    folder_rank(&f);
    for (size_t i = 0; i < f.count; i++)
        assert_int_equal(f.rows[i].rank, ranks[i]);
    free(f.rows);
}

TEST(close_times_share_a_rank)
{
    check_ranks((const double[]){109, 20, 400, 90, 0}, (const unsigned[]){1, 2, 2, 4, 0});
    check_ranks((const double[]){1, 2, 0}, (const unsigned[]){1, 1, 0});
}

TEST(a_long_chain_of_close_times_is_split_at_its_widest_gap)
{
    check_ranks((const double[]){100, 115, 130, 165, 190, 220, 0},
                (const unsigned[]){1, 1, 1, 4, 4, 4, 0});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(close_times_share_a_rank),
        cmocka_unit_test(a_long_chain_of_close_times_is_split_at_its_widest_gap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
