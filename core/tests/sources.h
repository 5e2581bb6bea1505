/* For tests that build users' files. Each test works in an empty directory of its own. */
#ifndef PERMGAME_TESTS_SOURCES_H
#define PERMGAME_TESTS_SOURCES_H

#include "tests/unit.h"

#include <unistd.h>

#include "process/temporary.h"
#include "subject/subject.h"
#include "support/files.h"
#include "text/list.h"

#define SOURCE_TEST(name) cmocka_unit_test_setup(name, enter_empty_directory)

static inline int enter_empty_directory(__attribute__((unused)) void **state)
{
    text path = {0};
    const bool entered = temporary_directory_create(&path, NULL) == PG_OK && chdir(path.bytes) == 0;
    text_free(&path);
    return entered ? 0 : -1;
}

static inline void write_file(const char *name, const char *content)
{
    text bytes = {0};
    text_add(&bytes, content);
    assert_ok(file_replace(name, &bytes, NULL));
    text_free(&bytes);
}

typedef enum build_variant {
    AS_JUDGED,
    SANITIZED,
} build_variant;

/* What becomes of a file that is asked about "2 1", which Alice wins. */
typedef struct example {
    const char *file;
    const char *content; /* NULL if the file is there already */
    const char *outcome; /* a verdict, "build-error", "refused" or "no-verdict" */
    const char *words;   /* a part of the detail, of the compiler's words or of the message */
    build_variant variant;
    unsigned mebibytes; /* the memory limit; 0 is 512 */
    solution_entry entry;
} example;

/* The same for several files, which are one solution in a folder. */
typedef struct folder_example {
    const char *files[5][2]; /* a path in the folder, and the content */
    const char *outcome;
    const char *words;
    build_variant variant;
} folder_example;

static inline const char *run_example(const subject *who, text *words)
{
    session *s;
    run_result result = {0};
    const pg_perm game = perm_of("2 1");
    pg_winner winner = PG_BOB;
    s = session_open(who, NULL);
    pg_error error = {0};
    const pg_status status = session_run(s, &game, 1, &winner, &result, &error);
    assert_true(status == PG_OK || status == PG_SYSTEM);
    text_add(words, status == PG_OK ? "" : error.message);
    const bool wrong = result.verdict == VERDICT_PASS && winner != PG_ALICE;
    const char *outcome = verdict_name(wrong ? VERDICT_WRONG_ANSWER : result.verdict);
    text_format(words, "%s\n%s", text_string(&result.detail), text_string(&result.hint));
    const subject_traits *about = subject_about(who);
    if (about->language)
        text_format(words, "(the %s, in %s)\n", about->driven ? "function" : "program",
                    about->language);
    for (const char *line = NULL; (line = text_next_item(&about->warnings, line));)
        text_format(words, "%s\n", line);
    run_result_free(&result);
    session_close(s);
    return status == PG_OK ? outcome : "no-verdict";
}

static inline void check_example(const example *row)
{
    if (row->content)
        write_file(row->file, row->content);
    const subject_settings settings = {
        .limits = {.cpu_seconds = 10, .memory = (row->mebibytes ? row->mebibytes : 512) * PG_MIB},
        .time_rule = TIME_AS_GIVEN,
        .memory_given = true,
        .entry = row->entry};
    subject *who;
    text words = {0};
    pg_error error = {0};
    const pg_status status =
        subject_open_solution(row->file, &(build_options){.sanitized = row->variant == SANITIZED},
                              &settings, &who, &words, &error);
    const char *outcome = status == PG_OK       ? run_example(who, &words)
                          : status == PG_SYSTEM ? "no-verdict"
                          : words.size > 0      ? "build-error"
                                                : "refused";
    text_add(&words, status == PG_OK ? "" : error.message);
    if (strcmp(outcome, row->outcome) != 0)
        fail_msg("%s: found %s, expected %s: %s", row->file, outcome, row->outcome, words.bytes);
    assert_contains(text_string(&words), row->words ? row->words : "");
    if (strstr(text_string(&words), "/permgame-"))
        fail_msg("%s: a temporary file is named: %s", row->file, words.bytes);
    subject_close(who);
    text_free(&words);
}

static inline void check_folder_example(const folder_example *row)
{
    text path = {0};
    directory_remove("kim");
    for (size_t i = 0; i < PG_COUNT(row->files) && row->files[i][0]; i++) {
        text_clear(&path);
        text_format(&path, "kim/%s", row->files[i][0]);
        char *slash = strrchr(path.bytes, '/');
        *slash = '\0';
        assert_ok(directory_create(path.bytes, NULL));
        *slash = '/';
        write_file(path.bytes, row->files[i][1]);
    }
    check_example(&(example){"kim", NULL, row->outcome, row->words, row->variant});
    text_free(&path);
}

#endif
