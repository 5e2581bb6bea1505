/* Which files a suite keeps, and what it does to the folder that it is written to. */
#include <stdio.h>
#include <unistd.h>

#include "process/temporary.h"
#include "support/files.h"
#include "tests/unit.h"
#include "verify/suite/directory.h"

/* Bit i of `catches` says that solution i fails the file. */
static void add(test_list *tests, test_role role, const char *name, unsigned catches)
{
    const test_file test = {role, name, "", 1, {{2, {2, 1}}}, {PG_ALICE}};
    test_list_add(tests, &test);
    for (size_t i = 0; i < tests->solution_count; i++)
        tests->files[tests->count - 1].verdicts[i] =
            catches >> i & 1 ? VERDICT_WRONG_ANSWER : VERDICT_PASS;
}

TEST(added_files_stay_only_if_they_are_needed)
{
    test_list tests = {4};
    add(&tests, TEST_ESSENTIAL, "standard", 1);
    add(&tests, TEST_ADDED, "as-standard", 1);
    add(&tests, TEST_ADDED, "one", 2);
    add(&tests, TEST_ADDED, "two", 2 | 4);
    add(&tests, TEST_ADDED, "flaky", 0);
    tests.files[4].verdicts[3] = VERDICT_FLAKY;
    tests_drop_needless(&tests);
    assert_int_equal(tests.count, 2);
    assert_string_equal(tests.files[1].name, "two");
    test_list_free(&tests);
}

TEST(room_is_made_among_needless_optional_files_first)
{
    test_list tests = {4};
    while (tests.count < SUITE_MAX_FILES - 2)
        add(&tests, TEST_ESSENTIAL, "essential", 0);
    add(&tests, TEST_OPTIONAL, "needless", 0);
    add(&tests, TEST_OPTIONAL, "needed", 1);
    add(&tests, TEST_ADDED, "first", 2);
    add(&tests, TEST_ADDED, "last", 4);
    tests_make_room(&tests);
    assert_int_equal(tests.count, SUITE_MAX_FILES);
    assert_string_equal(tests.files[SUITE_MAX_FILES - 2].name, "needed");
    assert_string_equal(tests.files[SUITE_MAX_FILES - 1].name, "first");
    test_list_free(&tests);
}

TEST(the_added_file_that_alone_catches_most_keeps_its_room)
{
    test_list tests = {4};
    while (tests.count < SUITE_MAX_FILES - 1)
        add(&tests, TEST_ESSENTIAL, "essential", 0);
    add(&tests, TEST_ADDED, "sequence", 1);
    add(&tests, TEST_ADDED, "joined", 2 | 4 | 8);
    tests_make_room(&tests);
    assert_int_equal(tests.count, SUITE_MAX_FILES);
    assert_string_equal(tests.files[SUITE_MAX_FILES - 1].name, "joined");
    test_list_free(&tests);
}

static int enter_empty_folder(void **state)
{
    (void)state;
    text path = {0};
    const bool entered = temporary_directory_create(&path, NULL) == PG_OK && chdir(path.bytes) == 0;
    text_free(&path);
    return entered ? 0 : -1;
}

static pg_status write_suite(suite_layout layout, size_t count)
{
    test_list tests = {0};
    while (tests.count < count)
        add(&tests, TEST_ESSENTIAL, "a", 0);
    pg_error error;
    const pg_status status = suite_write(&(suite_directory){".", layout}, &tests, &error);
    test_list_free(&tests);
    return status;
}

static void put(const char *path, const char *content)
{
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(content, file);
    assert_int_equal(fclose(file), 0);
}

static void assert_holds(const char *path, const char *expected)
{
    text content = {0};
    assert_ok(file_read(path, PG_MIB, &content, NULL));
    assert_string_equal(text_string(&content), expected);
    text_free(&content);
}

static bool exists(const char *path)
{
    return access(path, F_OK) == 0;
}

TEST(a_later_run_removes_only_its_own_stale_files)
{
    assert_ok(write_suite(LAYOUT_KATTIS, 3));
    assert_holds("sample/00-a.in", "1\n2\n2 1\n");
    put("secret/09-mine.in", "mine");
    put("secret/02-a.ans", "edited");
    assert_ok(write_suite(LAYOUT_HACKERRANK, 2));
    assert_holds("output/output01.txt", "Alice\n");
    assert_false(exists("sample") || exists("secret/01-a.in") || exists("secret/01-a.ans"));
    assert_holds("secret/09-mine.in", "mine");
    assert_holds("secret/02-a.ans", "edited");
    assert_true(exists("secret/02-a.in"));
}

TEST(nothing_is_written_if_an_edited_or_foreign_file_is_in_the_way)
{
    assert_ok(write_suite(LAYOUT_KATTIS, 2));
    put("secret/03-a.ans", "Alice\n");
    assert_int_equal(write_suite(LAYOUT_KATTIS, 4), PG_BAD_INPUT);
    put("secret/01-a.in", "edited");
    assert_int_equal(write_suite(LAYOUT_KATTIS, 3), PG_BAD_INPUT);
    assert_holds("secret/01-a.in", "edited");
    assert_int_equal(rename("secret/01-a.in", "moved"), 0);
    assert_int_equal(symlink("../elsewhere", "secret/01-a.in"), 0);
    assert_int_equal(write_suite(LAYOUT_KATTIS, 3), PG_BAD_INPUT);
    assert_false(exists("secret/02-a.in") || exists("elsewhere"));
}

TEST(a_record_of_format_1_opens_and_any_other_file_is_refused)
{
    assert_ok(directory_create("input", NULL));
    put("input/input00.txt", "old");
    put(SUITE_RECORD,
        "{\"format\": 1, \"files\": [{\"path\": \"input/input00.txt\", \"hash\": "
        "\"4528691619759236678\"}, {\"path\": \"output/output00.txt\", \"hash\": \"0\"}]}");
    assert_ok(write_suite(LAYOUT_KATTIS, 1));
    assert_false(exists("input"));

    static const char *const others[] = {"notes", "{\"format\": 2, \"files\": []}",
                                         "{\"format\": 1, \"files\": [{\"path\": \"../a.c\"}]}"};
    for (size_t i = 0; i < PG_COUNT(others); i++) {
        put(SUITE_RECORD, others[i]);
        assert_int_equal(write_suite(LAYOUT_HACKERRANK, 1), PG_BAD_INPUT);
        assert_holds(SUITE_RECORD, others[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(added_files_stay_only_if_they_are_needed),
        cmocka_unit_test(room_is_made_among_needless_optional_files_first),
        cmocka_unit_test(the_added_file_that_alone_catches_most_keeps_its_room),
        cmocka_unit_test_setup(a_later_run_removes_only_its_own_stale_files, enter_empty_folder),
        cmocka_unit_test_setup(nothing_is_written_if_an_edited_or_foreign_file_is_in_the_way,
                               enter_empty_folder),
        cmocka_unit_test_setup(a_record_of_format_1_opens_and_any_other_file_is_refused,
                               enter_empty_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
