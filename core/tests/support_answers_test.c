/* A solution's answers, or the reason why it has none. */
#include "tests/unit.h"

#include "subject/answers.h"
#include "subject/subject.h"

TEST(accepts_harmless_differences)
{
    const char *const outputs[] = {"Alice\nBob\n", "Alice\r\nBob\r\n", "Alice \t\n\n Bob",
                                   "\357\273\277Alice\nBob\n\n"};
    for (size_t i = 0; i < PG_COUNT(outputs); i++) {
        pg_winner winners[2] = {PG_BOB, PG_ALICE};
        text detail = {0};
        assert_true(answers_parse(outputs[i], strlen(outputs[i]), winners, 2, &detail));
        assert_true(winners[0] == PG_ALICE && winners[1] == PG_BOB && detail.size == 0);
    }
}

TEST(names_each_fault)
{
    static const struct {
        const char *script;
        const char *outcome;
        const char *detail;
    } rows[] = {
        {"[ \"$(tr '\\n' /)\" = '2/3/1 3 2/2/2 1/' ] && echo Alice && echo Bob", "pass", ""},
        {"echo Alice; echo bob", "bad-output", "line 2 of the output: found 'bob'"},
        {"echo Alice Bob", "bad-output", "found 'Alice Bob'"},
        {"printf 'A\\0\\377\\033'", "bad-output", "'A\\x00\\xff\\x1b'"},
        {"yes Bob | head -3", "bad-output", "expected the end after 2 answers"},
        {":", "bad-output", "found 0 answers in the output, expected 2"},
        {"echo Alice; echo Bob; exit 7", "crash", "status 7"},
        {"kill -KILL $$", "crash", "signal 9"},
        {"while :; do :; done", "time-limit", "200 ms of CPU time"},
        {"yes", "output-limit", "printed more than 16.0 MiB"},
    };
    const pg_perm cases[] = {{3, {1, 3, 2}}, {2, {2, 1}}};
    run_result result = {0};
    for (size_t i = 0; i < PG_COUNT(rows); i++) {
        const char *const argv[] = {"sh", "-c", rows[i].script, NULL};
        pg_winner winners[2];
        subject *who = subject_open_command(argv, &(subject_settings){.limits = {0.2, 60}});
        session *s = session_open(who, NULL);
        assert_ok(session_run(s, cases, 2, winners, &result, NULL));
        session_close(s);
        subject_close(who);
        assert_string_equal(verdict_name(result.verdict), rows[i].outcome);
        assert_contains(text_string(&result.detail), rows[i].detail);
    }
    run_result_free(&result);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(accepts_harmless_differences),
        cmocka_unit_test(names_each_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
