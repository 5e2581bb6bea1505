/* Command lines, and the values of options. */
#include "tests/unit.h"

#include <stdio.h>

#include "support/values.h"

static pg_status add_length(const char *word, void *total, pg_error *error)
{
    (void)error;
    *(size_t *)total += strlen(word);
    return PG_OK;
}

TEST(the_items_of_a_list_may_be_long)
{
    char list[1024];
    snprintf(list, sizeof list, "%0500d,%0400d", 0, 0);
    size_t total = 0;
    assert_ok(parse_list(list, add_length, &total, NULL));
    assert_int_equal(total, 900);
}

TEST(families_become_a_mask)
{
    char list[128];
    snprintf(list, sizeof list, "%s,%s", pg_family_name(pg_family_at(2)),
             pg_family_name(pg_family_at(0)));
    uint64_t mask = 0;
    assert_ok(parse_family_mask(list, &mask, NULL));
    assert_int_equal(mask, 5);
    assert_int_equal(parse_family_mask("", &mask, NULL), PG_BAD_INPUT);
}

TEST(zero_is_allowed_only_where_asked_for)
{
    double seconds = 1;
    assert_int_equal(parse_positive("0", &seconds, NULL), PG_BAD_INPUT);
    assert_ok(parse_non_negative("0", &seconds, NULL));
    assert_true(seconds == 0);
    const char *const refused[] = {"", "-1", "nan", "1s"};
    for (size_t i = 0; i < PG_COUNT(refused); i++)
        assert_int_equal(parse_non_negative(refused[i], &seconds, NULL), PG_BAD_INPUT);
}

static int count_operands(void *settings, const command_line *line)
{
    (void)settings;
    assert_non_null(getenv("POSIXLY_CORRECT"));
    return (int)line->operand_count;
}

TEST(options_may_follow_operands_under_posixly_correct)
{
    setenv("POSIXLY_CORRECT", "1", 1);
    unsigned threads = 0;
    const option rows[] = {threads_option(&threads), {0}};
    const command_syntax syntax = {.tables = {rows}, .max_operands = 9};
    const char *const argv[] = {"command", "file", "-j", "3", NULL};
    assert_int_equal(command_run(&syntax, argv, count_operands, NULL), 1);
    assert_int_equal(threads, 3);
}

static int check_repeats(void *names, const command_line *line)
{
    (void)line;
    assert_string_equal(*(const char **)names, "a,b,c");
    return 0;
}

TEST(a_list_adds_up_and_any_other_repeat_is_refused)
{
    const char *names = NULL;
    size_t total = 0;
    unsigned threads = 0;
    bool flag = false;
    const option rows[] = {{"names", "A,B", parse_string, &names},
                           {"file", "FILE...", add_length, &total},
                           {"flag", NULL, NULL, &flag},
                           threads_option(&threads),
                           {0}};
    const command_syntax syntax = {.tables = {rows}};
    const char *const lists[] = {"command",   "--names=a,b", "--file=x,y",
                                 "--names=c", "--file=z",    NULL};
    assert_int_equal(command_run(&syntax, lists, check_repeats, &names), 0);
    assert_int_equal(total, 4);
    const char *const repeats[][4] = {{"command", "-j1", "--jobs=1"},
                                      {"command", "--flag", "--flag"}};
    for (size_t i = 0; i < PG_COUNT(repeats); i++)
        assert_int_equal(command_run(&syntax, repeats[i], check_repeats, &names), 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_items_of_a_list_may_be_long),
        cmocka_unit_test(families_become_a_mask),
        cmocka_unit_test(zero_is_allowed_only_where_asked_for),
        cmocka_unit_test(options_may_follow_operands_under_posixly_correct),
        cmocka_unit_test(a_list_adds_up_and_any_other_repeat_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
