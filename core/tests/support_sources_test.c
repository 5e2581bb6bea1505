/* What holds for solutions in any language: paths, toolchains, plug-ins, and how crashes are told.
 */
#include "tests/sources.h"

#include <stdio.h>
#include <sys/stat.h>

#include "subject/error_line.h"
#include "subject/source.h"

#define SAYS_ALICE "#include <stdio.h>\nint main(void) { puts(ANSWER); }"

static text plugin_source;

TEST(says_why_a_path_is_no_solution)
{
    assert_ok(directory_create("folder.c", NULL));
    static const example rows[] = {
        {"a.hs", "main = return ()", "refused", "-- PROGRAM"},
        {"missing.c", NULL, "refused", "cannot read missing.c"},
        {"folder.c", NULL, "refused", "found 0 source files"},
        {"mine.so", "\177ELF", "refused", "shared library"},
        {"script", "#!/bin/sh\necho Alice", "refused", "chmod +x"},
        {"wide.py", "\xff\xfep", "refused", "UTF-16"},
        {"a.py", "", "refused", "only C and C++", SANITIZED},
    };
    for (size_t i = 0; i < PG_COUNT(rows); i++)
        check_example(&rows[i]);

    assert_int_equal(chmod("script", 0700) | chmod("a.hs", 0700), 0);
    check_example(&(example){"script", NULL, "pass"});
    assert_int_equal(solution_check_path("a.hs", NULL), PG_BAD_INPUT);
}

static void check_with_variable(const char *name, const char *value, example row)
{
    assert_int_equal(setenv(name, value, 1), 0);
    check_example(&row);
    assert_int_equal(unsetenv(name), 0);
}

TEST(honours_the_usual_variables)
{
    write_file("a.c", SAYS_ALICE);
    check_with_variable("CFLAGS", "-O0 '-DANSWER=\"Ali\" \"ce\"'", (example){"a.c", NULL, "pass"});
    check_with_variable("CC", "cc -DANSWER='\"Bob\"'", (example){"a.c", NULL, "wrong-answer"});
    check_with_variable("CFLAGS", "'open", (example){"a.c", NULL, "refused", "CFLAGS"});
}

TEST(does_not_blame_a_file_for_its_toolchain)
{
    write_file("a.c", "#define ANSWER \"Alice\"\n" SAYS_ALICE);
    check_with_variable("CC", "no-such-cc", (example){"a.c", NULL, "no-verdict", "no-such-cc"});
    check_with_variable("RUBY", "false", (example){"a.rb", "", "no-verdict", "Ruby needs ruby"});
    check_with_variable("GO", "no-such-go", (example){"a.go", "", "no-verdict", "golang-go"});
    check_with_variable("PYTHON2", "false",
                        (example){"a.py", "print 1", "no-verdict", "looks like Python 2"});
    assert_int_equal(setenv("MCS", "false", 1), 0);
    check_with_variable("DOTNET", "false", (example){"a.cs", "", "no-verdict", "mono-mcs"});
    check_with_variable("CFLAGS", "--no-such-flag",
                        (example){"a.c", NULL, "no-verdict", "no-such-flag"});

    write_file("plain-cc", "#!/bin/sh\ncase $* in *-fsanitize*) exit 1 ;; esac\nexec cc \"$@\"");
    assert_int_equal(chmod("plain-cc", 0700), 0);
    check_with_variable(
        "CC", "./plain-cc",
        (example){"a.c", NULL, "refused", "cannot build with sanitizers", SANITIZED});
    write_file("stop.h", "__attribute__((constructor)) static void f(void) { __builtin_trap(); }");
    check_with_variable("CFLAGS", "-include stop.h",
                        (example){"a.c", NULL, "refused", "do not start", SANITIZED});
}

TEST(takes_a_plugin_as_a_solver_and_as_a_solution)
{
    check_example(&(example){"mine.c", plugin_source.bytes, "pass"});
    subject *who;
    assert_ok(subject_open_solution("mine.c", &(build_options){0}, NULL, &who, NULL, NULL));
    assert_int_equal(subject_about(who)->max_n, 16);
    subject_close(who);

    text words = {0};
    assert_ok(subject_open_solver("./mine.c", NULL, &who, NULL));
    assert_string_equal(run_example(who, &words), "pass");
    subject_close(who);
    text_free(&words);

    check_example(&(example){
        "newer.c", "#include <permgame/permgame.h>\nconst pg_plugin permgame_plugin = {9};",
        "refused", "version 9, expected version 1"});
}

static void check_command(const char *const *argv, const char *outcome, const char *words)
{
    subject *who;
    text found = {0};
    const subject_settings settings = {.limits = {.cpu_seconds = 10, .memory = 8 * PG_MIB}};
    who = subject_open_command(argv, &settings);
    assert_string_equal(run_example(who, &found), outcome);
    assert_contains(found.bytes, words);
    subject_close(who);
    text_free(&found);
}

TEST(advises_on_commands)
{
    const char *hog = "#!/bin/sh\n# __asan_init\nhead -c 90000000 /dev/zero | tail | sleep 15";
    write_file("java", hog);
    write_file("checked", hog);
    assert_int_equal(chmod("java", 0700) | chmod("checked", 0700), 0);
    check_command((const char *[]){"./java", "Solution", NULL}, "memory-limit", "-Xmx");
    check_command((const char *[]){"./checked", NULL}, "memory-limit", "AddressSanitizer");
    check_command(
        (const char *[]){"sh", "-c", "echo Alice; echo 'a.c:1:2: runtime error: bad' >&2", NULL},
        "crash", "a.c:1:2: runtime error: bad");
    check_command((const char *[]){"sh", "-c", "printf 'one\\ntwo\\n\\n' >&2; exit 1", NULL},
                  "crash", "status 1: two\n");
}

TEST(tells_the_role_of_a_file_from_its_name_and_its_code)
{
    static const struct {
        const char *file, *content;
        source_role role;
    } rows[] = {
        {"notes.txt", "scanf", ROLE_OTHER},
        {"build.sh", "cc a.c", ROLE_OTHER},
        {"a.c.d", "a.o: a.c", ROLE_OTHER},
        {"io.hpp", "int f() { return getchar(); }", ROLE_HEADER},
        {"Main.hs", "", ROLE_FOREIGN},
        {"kim.zip", "", ROLE_FOREIGN},
        {"play.sh", "echo Alice", ROLE_FOREIGN},
        {"game.test.ts", "", ROLE_TEST},
        {"checks.cc", "#include <gtest/gtest.h>\nTEST(A, B) { std::cin.rdbuf(0); }", ROLE_TEST},
        {"latest.py", "import unittest\nif 1: input()", ROLE_PROGRAM},
        {"calls.c", "int f(void) { if (permutationGame(1, a)) { g(); } }", ROLE_HELPER},
        {"a.c", "char *permutationGame(int n, int *a) { /* scanf */ puts(\"\\\"cin\"); } // stdin",
         ROLE_FUNCTION},
        {"a.c", "int n = 1'000, c = '\"'; int f(void) { return getchar(); }", ROLE_PROGRAM},
        {"a.cpp", "auto s = R\"x(\n\" cin )x\";", ROLE_HELPER},
        {"a.cpp", "#include \"io.hpp\"\nint main() { f(); }", ROLE_PROGRAM},
        {"a.c", "int main(void) { syscall(0, 0, line, 9); }", ROLE_PROGRAM},
        {"a.py", "\"\"\"\ninput()\n\"\"\"\ndef permutationGame(input): pass # stdin",
         ROLE_FUNCTION},
        {"a.py", "half = 4 // 2; mark = '#'; input()", ROLE_PROGRAM},
        {"a.js", "const s = `\nprocess.stdin`; // stdin", ROLE_HELPER},
        {"a.js", "const s = f('/dev/stdin');", ROLE_PROGRAM},
        {"a.rs", "fn f<'a>(s: &'a str) { stdin(); g('x'); }", ROLE_PROGRAM},
        {"a.java", "import java.util.Scanner;\nString permutationGame(int[] a) throws Error {}",
         ROLE_FUNCTION},
        {"a.kt", "val s = System.`in`", ROLE_PROGRAM},
        {"a.cs", "string s = @\"\\\"; int n = Console.Read();", ROLE_PROGRAM},
        {"a.php", "<?php # STDIN\nfunction permutationGame($arr) {}", ROLE_FUNCTION},
        {"a.rb", "=begin\ngets\n=end\nputs 'gets'", ROLE_HELPER},
        {"a.lisp", "; (read)\n#| (read) |# (princ \"(read)\")", ROLE_HELPER},
    };
    for (size_t i = 0; i < PG_COUNT(rows); i++) {
        write_file(rows[i].file, rows[i].content);
        if (source_role_of(rows[i].file) != rows[i].role)
            fail_msg("%s: found role %d: %s", rows[i].file, source_role_of(rows[i].file),
                     rows[i].content);
    }
}

TEST(has_a_sample_of_every_language)
{
    const language *row;
    for (size_t i = 0; (row = language_at(i)); i++) {
        char path[64];
        snprintf(path, sizeof path, "solutions/template%s", row->extensions[0]);
        assert_int_equal(access(path, R_OK), 0);
    }
}

TEST(finds_the_error_line)
{
    static const char *const rows[][2] = {
        {"==9==ERROR: AddressSanitizer: SEGV on unknown address 0x0\n #0 f /x/data.c:3\n"
         " #1 main /x/a.c:8:2\nShadow byte legend\n",
         "AddressSanitizer: SEGV, at src/a.c:8"},
        {"thread 'main' panicked at a.rs:2:5:\nno move\nnote: run with RUST_BACKTRACE=1\n",
         "panicked at a.rs:2:5: no move"},
        {"thread 'main' panicked at 'no move', a.rs:2:5\nnote: run with RUST_BACKTRACE=1\n",
         "panicked at 'no move', a.rs:2:5"},
        {"Exception in thread \"main\" java.lang.Error\n\tat A\nCaused by: java.X: y\n\t... 1 more",
         "java.X: y"},
        {"KeyError: 1\n\nDuring handling:\n\nValueError: \033[2J\n", "ValueError: \\x1b[2J"},
        {"RangeError: too deep\n    at f (node:x:1:1)\n\nNode.js v20.0.0\n",
         "RangeError: too deep"},
        {"thinking\n", ""},
    };
    for (size_t i = 0; i < PG_COUNT(rows); i++) {
        const text files = {(char[]){"src/a.c"}, sizeof "src/a.c"};
        text report = {0}, line = {0};
        text_add(&report, rows[i][0]);
        assert_int_equal(error_line_add(&report, &files, &line), rows[i][1][0] != '\0');
        assert_string_equal(text_string(&line), rows[i][1]);
        text_free(&report);
        text_free(&line);
    }
}

int main(void)
{
    static const char *const variables[] = {"CC", "CFLAGS", "CPPFLAGS", "LDFLAGS"};
    for (size_t i = 0; i < PG_COUNT(variables); i++)
        unsetenv(variables[i]);
    if (file_read("solutions/plugin.c", PG_MIB, &plugin_source, NULL) != PG_OK)
        return EXIT_FAILURE;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(has_a_sample_of_every_language), /* before the others change directory */
        SOURCE_TEST(says_why_a_path_is_no_solution),
        SOURCE_TEST(tells_the_role_of_a_file_from_its_name_and_its_code),
        SOURCE_TEST(honours_the_usual_variables),
        SOURCE_TEST(does_not_blame_a_file_for_its_toolchain),
        SOURCE_TEST(takes_a_plugin_as_a_solver_and_as_a_solution),
        SOURCE_TEST(advises_on_commands),
        SOURCE_TEST(finds_the_error_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
