/* Where outputs go, the check that they spoil no input, and temporary folders. */
#include "tests/unit.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "process/temporary.h"
#include "support/files.h"
#include "support/interrupt.h"

static pg_error error;

static pg_status write_file(const char *path, const char *string)
{
    text content = {0};
    text_add(&content, string);
    const pg_status status = file_replace(path, &content, &error);
    text_free(&content);
    return status;
}

static void assert_holds(const char *path, const char *expected)
{
    text content = {0};
    assert_ok(file_read(path, PG_KIB, &content, NULL));
    assert_string_equal(text_string(&content), expected);
    text_free(&content);
}

static pg_status check_one(const char *output, const char *input)
{
    return destinations_check(&output, 1, (const char *const[]){input, NULL}, &error);
}

static pg_status check_two(const char *first, const char *second)
{
    return destinations_check((const char *const[]){first, NULL, second}, 3, NULL, &error);
}

TEST(an_input_is_refused_as_an_output_under_any_name)
{
    assert_ok(write_file("a.py", "pass"));
    assert_int_equal(symlink("a.py", "soft") | link("a.py", "hard"), 0);
    const char *const words[] = {"a.py", "./a.py", "soft", "hard", "python3 a.py", "--from=a.py"};
    for (size_t i = 0; i < PG_COUNT(words); i++) {
        assert_int_equal(check_one("a.py", words[i]), PG_BAD_INPUT);
        assert_contains(error.message, "would overwrite");
    }
    assert_ok(check_one("a.py", "data.py"));
    assert_ok(check_one("a.py", NULL));
    assert_ok(check_one("/dev/null", "/dev/null"));
    assert_holds("a.py", "pass");
}

TEST(the_file_on_stdin_is_an_input)
{
    assert_ok(write_file("cases", "1"));
    assert_non_null(freopen("cases", "r", stdin));
    assert_int_equal(check_one("cases", "-"), PG_BAD_INPUT);
    assert_contains(error.message, "stdin");
}

TEST(outputs_must_differ_and_be_writable)
{
    assert_int_equal(symlink("future", "to-future"), 0);
    assert_int_equal(check_two("future", "./future"), PG_BAD_INPUT);
    assert_int_equal(check_two("future", "to-future"), PG_BAD_INPUT);
    assert_int_equal(check_two("future", "missing/file"), PG_BAD_INPUT);
    assert_int_equal(check_two("future", "."), PG_BAD_INPUT);
    assert_int_equal(check_two("future", "/dev/fd/99"), PG_BAD_INPUT);
    assert_ok(check_two("future", "-"));
    assert_int_not_equal(access("future", F_OK), 0);
}

TEST(a_descriptor_is_written_where_it_stands)
{
    assert_ok(write_file("log", "old "));
    const int fd = open("log", O_WRONLY | O_APPEND | O_CLOEXEC);
    char name[32];
    snprintf(name, sizeof name, "/dev/fd/%d", fd);
    assert_int_equal(symlink(name, "to-descriptor"), 0);
    assert_ok(write_file(name, "new "));
    assert_ok(write_file("to-descriptor", "newer"));
    assert_int_equal(check_two(name, "to-descriptor"), PG_BAD_INPUT);
    close(fd);
    assert_holds("log", "old new newer");
}

TEST(a_dangling_link_is_followed_and_a_loop_refused)
{
    assert_ok(directory_create("links", NULL));
    assert_int_equal(symlink("../target", "links/dangling") | symlink("loop", "loop"), 0);
    assert_ok(write_file("links/dangling", "results"));
    assert_holds("target", "results");
    assert_int_equal(check_one("loop", NULL), PG_BAD_INPUT);
}

TEST(removing_a_folder_follows_no_link)
{
    assert_ok(directory_create("tree/deep/locked", NULL));
    assert_ok(directory_create("kept", NULL));
    assert_ok(write_file("kept/file", "safe"));
    assert_ok(write_file("tree/deep/locked/file", ""));
    assert_ok(write_file("tree/deep/file", ""));
    assert_int_equal(symlink("../kept", "tree/link"), 0);
    assert_int_equal(chmod("tree/deep/locked", 0) | chmod("tree/deep", 0500), 0);
    assert_true(directory_remove("tree"));
    assert_int_not_equal(access("tree", F_OK), 0);
    assert_holds("kept/file", "safe");
}

/* The last test, for the interrupt stays set. */
TEST(a_named_pipe_is_written_but_not_waited_for_after_an_interrupt)
{
    assert_int_equal(mkfifo("pipe", 0600), 0);
    assert_ok(check_one("pipe", NULL));
    interrupt_record(1);
    assert_int_equal(write_file("pipe", "lost"), PG_SYSTEM);
    assert_contains(error.message, "nothing reads");

    const int reader = open("pipe", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    assert_ok(write_file("pipe", "heard"));
    char heard[8] = "";
    assert_int_equal(read(reader, heard, sizeof heard - 1), 5);
    assert_string_equal(heard, "heard");
    close(reader);
}

int main(void)
{
    text scratch = {0};
    const bool ready =
        temporary_directory_create(&scratch, NULL) == PG_OK && chdir(scratch.bytes) == 0;
    text_free(&scratch);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_input_is_refused_as_an_output_under_any_name),
        cmocka_unit_test(the_file_on_stdin_is_an_input),
        cmocka_unit_test(outputs_must_differ_and_be_writable),
        cmocka_unit_test(a_descriptor_is_written_where_it_stands),
        cmocka_unit_test(a_dangling_link_is_followed_and_a_loop_refused),
        cmocka_unit_test(removing_a_folder_follows_no_link),
        cmocka_unit_test(a_named_pipe_is_written_but_not_waited_for_after_an_interrupt),
    };
    return ready ? cmocka_run_group_tests(tests, NULL, NULL) : 1;
}
