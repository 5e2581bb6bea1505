/* For tests that build users' files. Each test works in an empty directory of its own. */
#ifndef PERMGAME_TESTS_SOURCES_H
#define PERMGAME_TESTS_SOURCES_H

#include "tests/unit.h"

#include <unistd.h>

#include "process/temporary.h"
#include "subject/subject.h"
#include "support/files.h"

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

/* What becomes of a file that is asked about "2 1", which Alice wins. */
typedef struct example {
    const char *file;
    const char *content; /* NULL if the file is there already */
    const char *outcome; /* a verdict, "build-error", "refused" or "no-toolchain" */
    const char *words;   /* a part of the detail, of the compiler's words or of the message */
    subject_variant variant;
    unsigned mebibytes; /* the memory limit; 0 is 512 */
} example;

static inline const char *run_example(const subject *who, text *words)
{
    session *s;
    run_result result = {0};
    const pg_perm game = perm_of("2 1");
    pg_winner winner = PG_BOB;
    s = session_open(who, NULL);
    assert_ok(session_run(s, &game, 1, &winner, &result, NULL));
    const bool wrong = result.verdict == VERDICT_PASS && winner != PG_ALICE;
    const char *outcome = verdict_name(wrong ? VERDICT_WRONG_ANSWER : result.verdict);
    text_format(words, "%s\n%s", text_string(&result.detail), text_string(&result.hint));
    run_result_free(&result);
    session_close(s);
    return outcome;
}

static inline void check_example(const example *row)
{
    if (row->content)
        write_file(row->file, row->content);
    const subject_settings settings = {
        .limits = {.cpu_seconds = 10, .memory = (row->mebibytes ? row->mebibytes : 512) * PG_MIB}};
    subject *who;
    text words = {0};
    pg_error error = {0};
    const pg_status status =
        subject_open_solution(row->file, row->variant, &settings, &who, &words, &error);
    const char *outcome = status == PG_OK       ? run_example(who, &words)
                          : status == PG_SYSTEM ? "no-toolchain"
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

#endif
