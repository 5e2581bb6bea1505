/* Escaping, and numbers for people. */
#include <stdio.h>

#include "tests/unit.h"
#include "text/text.h"

static void assert_becomes(void (*add)(text *, const char *), const char *raw, const char *expected)
{
    text out = {0};
    add(&out, raw);
    assert_string_equal(text_string(&out), expected);
    text_free(&out);
}

static void add_printable(text *out, const char *string)
{
    text_add_printable(out, string, strlen(string));
}

TEST(any_bytes_become_printable)
{
    assert_becomes(add_printable, "\316\243 \360\237\216\262", "\316\243 \360\237\216\262");
    assert_becomes(add_printable, "a\n\t\r\033\177", "a\\n\\t\\r\\x1b\\x7f");
    assert_becomes(add_printable, "\377\355\240\200\357\277\277\316",
                   "\\xff\\xed\\xa0\\x80\\xef\\xbf\\xbf\\xce");
    assert_becomes(add_printable, "\302\233\364\220\200\200", "\\xc2\\x9b\\xf4\\x90\\x80\\x80");
}

TEST(markup_stays_text)
{
    assert_becomes(text_add_markup, "<a b=\"c\">'&\n\001",
                   "&lt;a b=&quot;c&quot;&gt;&#39;&amp;\n\\x01");
}

TEST(shell_words_are_quoted_when_they_must_be)
{
    assert_becomes(text_add_shell_word, "./a-b_c.py", "./a-b_c.py");
    assert_becomes(text_add_shell_word, "", "''");
    assert_becomes(text_add_shell_word, "it's $(x)", "'it'\\''s $(x)'");
    assert_becomes(text_add_shell_word, "a'\n\377", "\"$(printf 'a\\047\\n\\377')\"");
}

TEST(the_shell_reads_back_any_word)
{
    char every_byte[256] = {0};
    for (unsigned i = 0; i < 255; i++)
        every_byte[i] = (char)(i + 1);
    const char *const words[] = {every_byte, "\n", "-v\t%s\\n\n\n", "\0011 \316\243)\"$x`"};
    for (size_t i = 0; i < PG_COUNT(words); i++) {
        text command = {0};
        text_add_command(&command, (const char *[]){"printf", "%s", words[i], NULL});
        assert_becomes(add_printable, command.bytes, command.bytes);
        FILE *shell = popen(command.bytes, "r"); /* NOLINT(cert-env33-c): the shell is under test */
        char printed[512] = {0};
        assert_int_equal(fread(printed, 1, sizeof printed - 1, shell), strlen(words[i]));
        assert_int_equal(pclose(shell), 0);
        assert_string_equal(printed, words[i]);
        text_free(&command);
    }
}

TEST(numbers_read_well)
{
    assert_string_equal(format_count(999).chars, "999");
    assert_string_equal(format_count(UINT64_MAX).chars, "18,446,744,073,709,551,615");
    assert_string_equal(format_seconds(2.214e-9).chars, "2.21 ns");
    assert_string_equal(format_seconds(999.7e-6).chars, "1.00 ms");
    assert_string_equal(format_seconds(90).chars, "90.0 s");
    assert_string_equal(format_seconds(7000).chars, "117 min");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_bytes_become_printable),
        cmocka_unit_test(markup_stays_text),
        cmocka_unit_test(shell_words_are_quoted_when_they_must_be),
        cmocka_unit_test(the_shell_reads_back_any_word),
        cmocka_unit_test(numbers_read_well),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
