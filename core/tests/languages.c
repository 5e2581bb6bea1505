/*
 * Usage: languages EXTENSION. Tests one language, with its real toolchain, and exits with 77 if
 * that is missing. Every language has a sample in solutions/ in the style of the judge's template,
 * and may have a second in free style. To save time, all but C build only one file. With
 * PERMGAME_ALL_LANGUAGES set, nothing is left out, and a missing toolchain is a failure.
 */
#include "tests/sources.h"

#include <stdio.h>

#include "game/random.h"
#include "subject/language.h"
#include "tests/language_examples.h"

#define CASES 40
#define MAIN_PART "The template's main part."
#define SKIPPED 77

static const char *extension;
static const language *tested;
static char *solutions; /* the folder of the files below */

/* Sets `content` to one of the solutions in core/tests/solutions, and says whether it is there. */
static bool read_solution(const char *style, text *content)
{
    text path = {0};
    text_format(&path, "%s/%s.%s", solutions, style, extension);
    text_clear(content);
    const bool found = file_read(path.bytes, PG_MIB, content, NULL) == PG_OK;
    text_free(&path);
    return found;
}

static void replace_all(text *content, const char *old, const char *new)
{
    text changed = {0};
    const char *at = content->bytes;
    for (const char *found; (found = strstr(at, old)); at = found + strlen(old))
        text_format(&changed, "%.*s%s", (int)(found - at), at, new);
    text_add(&changed, at);
    text_free(content);
    *content = changed;
}

static void answer(subject *who, const pg_perm *cases, pg_winner *winners)
{
    session *s;
    run_result result = {0};
    s = session_open(who, NULL);
    assert_ok(session_run(s, cases, CASES, winners, &result, NULL));
    assert_string_equal(text_string(&result.detail), "");
    run_result_free(&result);
    session_close(s);
    subject_close(who);
}

/* Saves the solution under that name, and says whether all its answers are right. */
static bool is_right(const char *name, const text *content, bool driven)
{
    pg_perm cases[CASES];
    for (unsigned i = 0; i < CASES; i++) {
        const unsigned n = 2 + i % 9;
        assert_ok(pg_unrank(n, 1 + pg_hash_bytes(1, &i, sizeof i) % (pg_factorial(n) - 1),
                            &cases[i], NULL));
    }
    text path = {0}, errors = {0};
    text_format(&path, "%s.%s", name, extension);
    write_file(path.bytes, content->bytes);

    subject *who;
    pg_error error;
    const subject_settings settings = {.limits = {.cpu_seconds = 20, .memory = 512 * PG_MIB},
                                       .time_rule = TIME_AS_GIVEN,
                                       .memory_given = true};
    if (subject_open_solution(path.bytes, &(build_options){0}, &settings, &who, &errors, &error))
        fail_msg("%s\n%s", error.message, text_string(&errors));
    assert_string_equal(subject_about(who)->name, path.bytes);
    assert_int_equal(subject_about(who)->driven, driven);
    pg_winner found[CASES], expected[CASES];
    answer(who, cases, found);
    assert_ok(subject_open_solver("bottomup", NULL, &who, NULL));
    answer(who, cases, expected);

    /* The directory can go only if nothing was written beside the source. */
    assert_int_equal(unlink(path.bytes), 0);
    char *directory = getcwd(NULL, 0);
    assert_int_equal(rmdir(directory), 0);
    assert_int_equal(enter_empty_directory(NULL), 0);
    free(directory);
    text_free(&path);
    text_free(&errors);
    return memcmp(found, expected, sizeof found) == 0;
}

TEST(takes_a_file_as_an_editor_saved_it)
{
    text content = {0}, saved = {0};
    assert_true(read_solution("free", &content) || read_solution("template", &content));
    replace_all(&content, "\n", "\r\n");
    text_format(&saved, "\xef\xbb\xbf%s", content.bytes);
    assert_true(is_right("-Zo\xc3\xab's \"best\" $try* (2)", &saved, false));
    text_free(&content);
    text_free(&saved);
}

TEST(takes_the_template_with_or_without_its_main_part)
{
    text content = {0};
    const bool tested_above = !read_solution("free", &content);
    assert_true(read_solution("template", &content));
    assert_true(tested_above || is_right("whole", &content, false));
    char *main_part = strstr(content.bytes, MAIN_PART);
    if (main_part) {
        /* The comment stays, and names a main that is not there. */
        main_part[strlen(MAIN_PART)] = '\0';
        assert_true(is_right("-\"function\" alone", &content, true));
    }
    text_free(&content);
}

TEST(passes_on_wrong_answers)
{
    static const char *const styles[] = {"free", "template"};
    text content = {0};
    for (size_t i = 0; i < PG_COUNT(styles); i++) {
        if (!read_solution(styles[i], &content))
            continue;
        replace_all(&content, "\"Bob\"", "\"Alice\"");
        assert_false(is_right("wrong", &content, false));
    }
    text_free(&content);
}

TEST(handles_its_examples)
{
    for (size_t i = 0; i < PG_COUNT(neighbours); i++)
        write_file(neighbours[i].file, neighbours[i].content);
    for (size_t i = 0; i < PG_COUNT(examples); i++) {
        if (language_of(examples[i].file) == tested)
            check_example(&examples[i]);
    }
    /* Python 2 is recognised by what is in a file, whose name it shares with Python 3. */
    for (size_t i = 0; tested == language_named("Python 2") && i < PG_COUNT(python_2_examples); i++)
        check_example(&python_2_examples[i]);
    for (size_t i = 0; i < PG_COUNT(folder_examples); i++)
        if (language_of(folder_examples[i].files[0][0]) == tested)
            check_folder_example(&folder_examples[i]);
}

/* The row's stand-in serves, right and wrong, when its own tool is missing. */
TEST(turns_to_the_stand_in)
{
    assert_int_equal(setenv(tested->tool_variable, "no-such-tool", 1), 0);
    takes_a_file_as_an_editor_saved_it(NULL);
    passes_on_wrong_answers(NULL);
    handles_its_examples(NULL);
    assert_int_equal(unsetenv(tested->tool_variable), 0);
}

static bool is_installed(const language *row)
{
    const char *const argv[] = {row->tool, row->version_option, NULL};
    process_result result = {0};
    const bool works =
        process_run(&(process_request){argv}, &result, NULL) == PG_OK && process_succeeded(&result);
    process_result_free(&result);
    return works;
}

int main(int argc, char **argv)
{
    char suffix[16];
    extension = argv[argc - 1];
    snprintf(suffix, sizeof suffix, ".%s", extension);
    const language *row = tested = language_of(suffix);
    solutions = realpath("solutions", NULL);
    if (!row || !solutions)
        return EXIT_FAILURE;
    const bool all = getenv("PERMGAME_ALL_LANGUAGES");
    if (!all && !is_installed(row) &&
        !(row->stand_in && is_installed(language_named(row->stand_in)))) {
        printf("skipped: %s needs %s\n", row->name, row->tool);
        return SKIPPED;
    }
    if (!all && strcmp(extension, "c") != 0)
        cmocka_set_test_filter("takes_a_file_*");

    const struct CMUnitTest tests[] = {
        SOURCE_TEST(takes_a_file_as_an_editor_saved_it),
        SOURCE_TEST(takes_the_template_with_or_without_its_main_part),
        SOURCE_TEST(passes_on_wrong_answers),
        SOURCE_TEST(handles_its_examples),
    };
    const struct CMUnitTest stand_in_tests[] = {SOURCE_TEST(turns_to_the_stand_in)};
    return cmocka_run_group_tests(tests, NULL, NULL) +
           (row->stand_in ? cmocka_run_group_tests(stand_in_tests, NULL, NULL) : 0);
}
