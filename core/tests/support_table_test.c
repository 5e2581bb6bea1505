/* The table printer. */
#include "tests/unit.h"
#include "text/table.h"

static void finish_plain(table *grid, text *out)
{
    table_write_plain(grid, out);
    table_free(grid);
}

static void assert_prints(void (*finish)(table *, text *), table *grid, const char *expected)
{
    text out = {0};
    finish(grid, &out);
    assert_string_equal(text_string(&out), expected);
    text_free(&out);
}

TEST(columns_are_measured_in_characters)
{
    table grid = TABLE_OF(1 << 0 | 1 << 2, "name", "n", "note");
    table_add(&grid, "\316\243\316\243");
    table_format(&grid, "%d", 100);
    table_add(&grid, "");
    assert_prints(finish_plain, &grid, "name    n  note\n\316\243\316\243    100\n");
}

/* 3 columns of indentation, then 93 digits: " abc" ends in column 100, and " abcd" would not. */
static void assert_wraps(const char *tail, const char *expected_tail)
{
    table grid = {.columns = 2, .wrap = true};
    table_add(&grid, "a");
    table_format(&grid, "%093d%s", 0, tail);
    text expected = {0};
    text_format(&expected, "a  %093d%s\n", 0, expected_tail);
    assert_prints(finish_plain, &grid, expected.bytes);
    text_free(&expected);
}

TEST(the_last_column_wraps_under_its_start)
{
    assert_wraps(" ab\316\243", " ab\316\243");
    assert_wraps(" abcd", "\n   abcd");
    assert_wraps(" abc d", " abc\n   d");
    assert_wraps(", a bc", ",\n   a bc");
    assert_wraps("-a-word-longer-than-the-line-and-than-any-buffer-of-128 b",
                 "-a-word-longer-than-the-line-and-than-any-buffer-of-128\n   b");
}

TEST(csv_cells_stay_text)
{
    table grid = TABLE_OF(0, "=SUM(1)", " @a", "-1+2", "-1.5", "-", "a,\"b\"", "=a;b", "\t=1\n");
    assert_prints(table_finish_csv, &grid,
                  "'=SUM(1),' @a,'-1+2,-1.5,-,\"a,\"\"b\"\"\",\"'=a;b\",\\t=1\\n\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(columns_are_measured_in_characters),
        cmocka_unit_test(the_last_column_wraps_under_its_start),
        cmocka_unit_test(csv_cells_stay_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
