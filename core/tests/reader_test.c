/* The judge format: what is taken, what is refused and where, however the reads are split. */
#include <errno.h>
#include <stdio.h>

#include "game/perm.h"
#include "io/encoding.h"
#include "io/plain.h"
#include "tests/oracle.h"

typedef struct feed {
    const char *bytes;
    size_t size;
    size_t step;
    int failure; /* in place of the end */
} feed;

static int read_feed(void *user, void *buffer, size_t capacity, size_t *size)
{
    feed *f = user;
    *size = f->size < f->step ? f->size : f->step;
    *size = *size < capacity ? *size : capacity;
    memcpy(buffer, f->bytes, *size);
    f->bytes += *size;
    f->size -= *size;
    return *size == 0 ? f->failure : 0;
}

/* The cases as "132 53214 ", then the fault as "line:column: message". */
static const char *transcript(feed source, pg_reader_options options)
{
    static char told[1 << 17];
    options.read = source.step ? read_feed : NULL;
    options.user = &source;
    options.bytes = source.bytes;
    options.size = source.size;
    pg_reader *reader;
    assert_ok(pg_reader_create(&options, &reader, NULL));
    char *end = told;
    pg_perm cases[7];
    size_t count;
    pg_error error = {PG_OK};
    while (pg_reader_read(reader, cases, PG_COUNT(cases), &count, &error) == PG_OK && count > 0) {
        for (size_t i = 0; i < count; i++, *end++ = ' ')
            for (unsigned k = 0; k < cases[i].n; k++)
                *end++ = (char)('0' + cases[i].entries[k]);
    }
    *end = '\0';
    if (error.status != PG_OK)
        snprintf(end, 600, "%u:%u: %s", (unsigned)error.line, (unsigned)error.column,
                 error.message);
    assert_int_equal(pg_reader_read(reader, cases, 1, &count, NULL), error.status);
    assert_int_equal(count, 0);
    pg_reader_destroy(reader);
    return told;
}

/* `expected` is the whole transcript, or the start of one that ends in a fault. */
static void assert_reads(const char *bytes, size_t size, bool strict, const char *expected)
{
    static const size_t steps[] = {0, 1, 3, 200, SIZE_MAX};
    for (size_t i = 0; i < PG_COUNT(steps); i++) {
        const char *told =
            transcript((feed){bytes, size, steps[i]}, (pg_reader_options){.strict = strict});
        const bool faulty = strstr(expected, ": found") != NULL;
        if (faulty ? strncmp(told, expected, strlen(expected)) != 0 : strcmp(told, expected) != 0)
            fail_msg("read \"%.60s\" as \"%s\", expected \"%s\"", bytes, told, expected);
    }
}

#define READS(literal, expected) assert_reads(literal, sizeof(literal) - 1, false, expected)
#define STRICTLY(literal, expected) assert_reads(literal, sizeof(literal) - 1, true, expected)

TEST(every_layout_and_spelling_reads_alike)
{
    const char *const both = "213 4312 ";
    READS("2\n3\n2 1 3\n4\n4 3 1 2\n", both);
    READS("2\r\n3\r\n2 1 3\r\n4\r\n4 3 1 2", both);
    READS("2\r3\r2 1 3\r4\r4 3 1 2\r", both);
    READS("\n\n 2\t\n\n3 \n2  1\v3\f\n\n4\n04 3 1 2\n\n\n", both);
    READS("2\n3 2 1 3\n4 4 3 1 2\n", both);
    READS("2\n3\n2 1 3\n4 4 3 1 2\n", both);
    READS("2 3 2 1 3\n4 4 3 1 2\n", both);
    READS("2 3 2 1 3 4 4 3 1 2\n\n", both);
    READS("2\n3\n2\n1\n3\n4\n4\n\n3\n1\n2", both);
    READS("2;;\n3;;\n[2, 1, 3]\n(4)\n{4;3;1;2},\n", both);
    READS("\357\273\2772\302\2053\342\200\2502\302\2401\343\200\2003\342\200\2514\n"
          "4\342\200\2003\342\200\2131\357\274\2142\342\200\257",
          both);
    READS("0\n", "");
    READS("3\n1\n1\n1\n1\n2\n2 1\n", "1 1 21 ");
    READS("2\n1\n1\n2\n2\n1\n", "1 21 ");
}

TEST(only_a_byte_order_mark_names_another_encoding)
{
    const char *plain = "1\r\n3\r\n2 1 3\r\n";
    for (unsigned variant = 0; variant < 4; variant++) {
        const size_t width = variant < 2 ? 2 : 4;
        const size_t low = variant % 2 ? width - 1 : 0; /* where a unit has its lowest byte */
        char bytes[64] = {0};
        bytes[low] = '\xff';
        bytes[low ? low - 1 : 1] = '\xfe';
        size_t size = width;
        for (const char *c = plain; *c; c++, size += width)
            bytes[size + low] = *c;
        assert_reads(bytes, size, false, "213 ");
        assert_reads(bytes, size + 1, false, "213 4:1: found the byte 0x00 (not UTF-");
        assert_reads(bytes + width, size - width, false,
                     "1:1: found a zero byte (UTF-16 needs a byte-order mark");
    }
    READS("\377\376\074\330\262\337", "1:1: found the text '\360\237\216\262'");
}

TEST(a_fault_is_told_with_its_place_and_cause)
{
    READS("", "1:1: found the end of the input (it is empty), expected the number of cases");
    READS("Cases: 1\n", "1:1: found the text 'Cases:', expected the number of cases");
    READS("1\n0\n",
          "2:1: found 0, expected the size n of case 1, from 1 to permgame's limit of 36");
    READS("1\n 37\n", "2:2: found 37, expected the size n");
    READS("1\n-2\n", "2:1: found the negative number '-2'");
    READS("1\n18446744073709551615\n", "2:1: found 18446744073709551615, expected");
    READS("1\n18446744073709551616\n", "2:1: found the number '18446744073709551616' (too large");
    READS("1\n2\n1 0\n", "3:3: found 0, expected a value from 1 to 2 (values count from 1");
    READS("1\n2\n3 1\n", "3:1: found 3, which is above n");
    READS("1\r\n2\r\n2 2\r\n", "3:3: found 2 repeated, expected each value from 1 to 2 once");
    READS("2\r\n2\r\n2 1\r\n\n0", "21 5:1: found 0");
    READS("1\n2\n2 1.0\n", "3:3: found the text '1.0', expected a value from 1 to 2");
    READS("1\n2\n2 1 #\n", "3:5: found the text '#' after 2 values, expected the end of the line");
    READS("\357\273\2771\302\240x\303\251", "1:3: found the text 'x\303\251'");
    READS("1\n2\n2 \033[1m", "3:3: found the character U+001B");
    READS("1\n2\n2\2401\n", "3:1: found the byte 0xA0");
    READS("1\n\300\240", "2:1: found the byte 0xC0");
    READS("1\n\342\200", "2:1: found the byte 0xE2");
    READS("1\nabcdefghijklmnopqrstuvwxyz", "2:1: found the text 'abcdefghijklmnopqrstuvwx...'");
    READS("2\n2\n2 1\n", "21 4:1: found the end of the input after 1 case, fewer than promised");
    READS("1\n2\n2 1\n1\n1\n", "21 4:1: found 1 starting more cases than promised");
    READS("1\n2\n2 1\nend", "21 4:1: found the text 'end', expected the end of the input");
    READS("3\n2 3 1\n", "2:3: found 3, which is above n, expected a value from 1 to 2 (is the "
                        "count of cases missing from the first line?)");
    assert_null(strstr(transcript((feed){"3\n2 3 3\n", 8}, (pg_reader_options){0}), "missing"));
    assert_null(strstr(transcript((feed){"2\n65 2\n", 7}, (pg_reader_options){0}), "missing"));
}

TEST(a_miscounted_row_is_never_another_case)
{
    READS("2\n3\n2 1\n3\n3 2 1\n", "3:4: found the end of the line after 2 values, expected 3");
    READS("2\n2\n2 1 1\n1\n", "3:5: found 1 after 2 values, expected the end of the line: the row");
    READS("2\n2\n1\n2\n2 1\n", "3:2: found the end of the line after 1 value, expected 2");
    READS("2 2 2 1 3\n3 2 1\n", "1:9: found 3 after 2 values");
    READS("2\n1 1\n2\n1\n2\n", "1 4:2: found the end of the line after 1 value");
    READS("1\n4\n2 1\n4 3\n", "3:4: found the end of the line after 2 values");
    READS("1 3 2 1", "1:8: found the end of the input after 2 values, expected 3");
}

/* 300 cases, each written as `unit`, then `last`. */
static void assert_long_input(const char *first, const char *unit, const char *last,
                              const char *unit_told, const char *last_told)
{
    static char bytes[1 << 16];
    static char expected[1 << 16];
    size_t size = (size_t)snprintf(bytes, sizeof bytes, "%s", first);
    size_t told = 0;
    for (unsigned i = 0; i < 300; i++) {
        size += (size_t)snprintf(bytes + size, sizeof bytes - size, "%s", unit);
        told += (size_t)snprintf(expected + told, sizeof expected - told, "%s", unit_told);
    }
    /* The blanks let the plain reader, which needs bytes to spare, reach the last case. */
    size += (size_t)snprintf(bytes + size, sizeof bytes - size, "%s%200s", last, "");
    snprintf(expected + told, sizeof expected - told, "%s", last_told);
    assert_reads(bytes, size, false, expected);
}

TEST(long_inputs_keep_their_layout)
{
    assert_long_input("301 ", "2 2 1 ", "1 1\n", "21 ", "1 ");
    assert_long_input("301 ", "2 2 1 ", "2 2\n1", "21 ", "2:1: found 1 on a second line");
    assert_long_input("301\n", "2\n2\n1\n", "2\n2 1\n", "21 ",
                      "903:3: found 1, expected one number");
}

TEST(the_plain_reader_takes_nothing_that_the_lexer_would_not)
{
    const char *const rows[][2] = {
        {"3\n3 1 2\n", "312 "},
        {"3 \r\n3 1 2 \r\n", "312 "},
        {"3\n3 01 2\n", "312 "},
        {"3\n3,1,2\n", "312 "},
        {"3\n3 1 1\n", "603:5: found 1 repeated"},
        {"3\n3 1 66\n", "603:5: found 66, which is above n"},
        {"3\n3 1x2\n", "603:3: found the text '1x2'"},
        {"3\n3 1 2 4\n", "603:7: found 4 after 3 values"},
        {"3\n3 1 20\n", "603:5: found 20"},
        {"3\n3 1\n2\n", "603:4: found the end of the line"},
        {"0\n\n", "602:1: found 0"},
        {":\n1 2 3 4 5 6 7 8 9 10\n", "602:1: found the text ':'"},
        {"10\n1 2 3 4 5 6 7 8 : 9 \n", "603:17: found the text ':'"},
    };
    for (size_t i = 0; i < PG_COUNT(rows); i++) {
        assert_long_input("301\n", "2\n2 1\n", rows[i][0], "21 ", rows[i][1]);
        assert_long_input("301\r\n", "2\r\n2 1\r\n", rows[i][0], "21 ", rows[i][1]);
    }
    assert_long_input("300\n", "2\n2 1\n", "2\n1 2\n", "21 ", "602:1: found 2 starting more");
}

TEST(strict_adds_the_judges_limits)
{
    STRICTLY("\357\273\2771\r\n\r\n2\r\n[2, 1]", "21 ");
    STRICTLY("0\n", "1:1: found 0, expected a number of cases from 1 to the judge's limit of 100");
    STRICTLY("101\n", "1:1: found 101");
    STRICTLY("100\n", "2:1: found the end of the input after 0 cases");
    STRICTLY("1\n1\n1\n",
             "2:1: found 1, expected the size n of case 1, from 2 to the judge's limit");
    STRICTLY("1\n16\n", "2:1: found 16");
    STRICTLY("1\n2\n1 2\n", "3:1: found 1 starting an increasing row");
    STRICTLY("1 2\n2 1\n", "1:3: found 2, expected the number of cases alone on its line");
    STRICTLY("1\n2 2 1\n", "2:3: found 2, expected n alone on its line");
    STRICTLY("1\n2\n2\n1\n", "3:2: found the end of the line");

    char padded[256]; /* within the plain reader's reach */
    const int size = snprintf(padded, sizeof padded, "3\n2\n2 1\n2\n2 1\n2\n1 2\n%200s", "");
    assert_reads(padded, (size_t)size, true, "21 21 7:1: found 1 starting an increasing row");
}

TEST(what_is_written_reads_back_up_to_the_limit)
{
    static char bytes[1 << 18]; /* several buffers */
    static pg_perm cases[3000];
    static pg_perm back[3000];
    pg_context *context = context_with((pg_options){0});
    size_t size = (size_t)snprintf(bytes, sizeof bytes, "%zu\n", PG_COUNT(cases));
    for (unsigned i = 0; i < PG_COUNT(cases); i++) {
        cases[i] = drawn(context, 1 + i % PG_MAX_N, i);
        size += pg_format_case(&cases[i], bytes + size);
    }
    pg_context_destroy(context);

    for (unsigned max_n = 35; max_n <= PG_MAX_N; max_n++) {
        feed source = {bytes, size, SIZE_MAX};
        pg_reader *reader;
        size_t count;
        assert_ok(pg_reader_create(&(pg_reader_options){read_feed, &source, .max_n = max_n},
                                   &reader, NULL));
        assert_int_equal(pg_reader_read(reader, back, 0, &count, NULL), PG_BAD_INPUT);
        assert_ok(pg_reader_read(reader, back, PG_COUNT(back), &count, NULL));
        assert_int_equal(count, max_n == 35 ? 35 : PG_COUNT(cases));
        for (size_t i = 0; i < count; i++)
            assert_true(pg_perm_equal(&back[i], &cases[i]));
        pg_reader_destroy(reader);
    }
}

TEST(a_failed_read_is_not_the_end_of_a_row)
{
    const char *told = transcript((feed){"2\n2\n2 1\n2\n2 1", 13, 5, EIO}, (pg_reader_options){0});
    assert_string_equal(told, "21 0:0: cannot read: Input/output error");
    told = transcript((feed){"1\n2\n2 1\n", 8, 5, EIO}, (pg_reader_options){0});
    assert_string_equal(told, "21 0:0: cannot read: Input/output error");
}

TEST(a_failed_read_decides_no_layout)
{
    /* Cut short, the first looks like rows, and the others like streams that hold a case. */
    const char *const inputs[] = {"1\n2\n2\n1\n", "2\n2\n2\n1\n2\n2 1\n", "2 2 2 1 2\n2 1\n"};
    for (size_t i = 0; i < PG_COUNT(inputs); i++) {
        for (size_t size = 0; size < strlen(inputs[i]) - 2; size++) {
            const char *told = transcript((feed){inputs[i], size, 3, EIO}, (pg_reader_options){0});
            assert_string_equal(told, "0:0: cannot read: Input/output error");
        }
    }
}

TEST(one_position_parses_without_its_size)
{
    pg_perm perm;
    pg_error error;
    assert_ok(pg_parse_perm("[4,2,\n3,1]", &perm, NULL));
    assert_memory_equal(&perm, "\4\4\2\3\1", 5);
    assert_int_equal(pg_parse_perm("", &perm, NULL), PG_BAD_INPUT);
    assert_int_equal(pg_parse_perm("2 x", &perm, &error), PG_BAD_INPUT);
    assert_int_equal(error.column, 3);
    char too_long[2 * PG_MAX_N + 3] = {0};
    for (size_t i = 0; i <= PG_MAX_N; i++) {
        too_long[2 * i] = '1';
        too_long[2 * i + 1] = ' ';
    }
    assert_int_equal(pg_parse_perm(too_long, &perm, &error), PG_BAD_INPUT);
    assert_contains(error.message, "as entry 37, expected at most 36");
}

/* The bytes that the plain reader takes for one case, which is the same with every width. */
static size_t plain_length(const void *text, pg_perm *perm)
{
    uint8_t reach[PG_PLAIN_REACH]; /* a sanitizer sees any read beyond it */
    memcpy(reach, text, sizeof reach);
    pg_plain_text narrow = {reach, reach + sizeof reach, PG_MAX_N, PG_ISA_SCALAR};
    pg_plain_text wide = {reach, reach + sizeof reach, PG_MAX_N, PG_ISA_BEST};
    pg_perm other;
    const size_t count = pg_plain_read(&narrow, perm, 1);
    assert_int_equal(pg_plain_read(&wide, &other, 1), count);
    assert_ptr_equal(wide.next, narrow.next);
    assert_true(count == 0 || memcmp(perm, &other, sizeof other) == 0);
    return (size_t)(narrow.next - reach);
}

TEST(the_plain_reader_takes_what_the_writer_writes_up_to_its_limit)
{
    for (unsigned n = 1; n <= PG_MAX_N; n++) {
        char text[PG_CASE_TEXT_SIZE] = {0};
        const pg_perm written = pg_perm_identity(n);
        const size_t length = pg_format_case(&written, text);
        assert_int_equal(strlen(text), length);

        pg_perm back;
        assert_int_equal(plain_length(text, &back), n <= PG_PLAIN_MAX_N ? length : 0);
        assert_true(n > PG_PLAIN_MAX_N || pg_perm_equal(&back, &written));
    }
    pg_perm perm;
    assert_int_equal(plain_length((const uint8_t[PG_PLAIN_REACH]){"2 \r\n2 1 \r\n"}, &perm), 10);
}

TEST(the_plain_reader_notices_any_changed_byte_of_a_row)
{
    for (unsigned n = 1; n <= PG_PLAIN_MAX_N; n++) {
        char text[PG_CASE_TEXT_SIZE] = {0};
        pg_perm perm = pg_perm_identity(n);
        pg_format_case(&perm, text);
        for (uint8_t *byte = (uint8_t *)strchr(text, '\n') + 1; *byte != '\n'; byte++) {
            const uint8_t original = *byte;
            for (++*byte; *byte != original; ++*byte)
                assert_int_equal(plain_length(text, &perm), 0);
        }
    }
}

TEST(what_could_move_a_cursor_is_not_printable)
{
    const uint32_t ranges[][2] = {{0x7f, 0x9f},     {0x2028, 0x202e}, {0x2066, 0x2069},
                                  {0xd800, 0xdfff}, {0xfeff, 0xfeff}, {0xfffe, 0xffff}};
    for (size_t i = 0; i < PG_COUNT(ranges); i++) {
        assert_true(pg_is_printable(ranges[i][0] - 1) && pg_is_printable(ranges[i][1] + 1));
        assert_false(pg_is_printable(ranges[i][0]) || pg_is_printable(ranges[i][1]));
    }
    assert_true(pg_is_printable(' ') && pg_is_printable(0x10ffff));
    assert_false(pg_is_printable(0x1f) || pg_is_printable(0x110000));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_layout_and_spelling_reads_alike),
        cmocka_unit_test(only_a_byte_order_mark_names_another_encoding),
        cmocka_unit_test(a_fault_is_told_with_its_place_and_cause),
        cmocka_unit_test(a_miscounted_row_is_never_another_case),
        cmocka_unit_test(long_inputs_keep_their_layout),
        cmocka_unit_test(the_plain_reader_takes_nothing_that_the_lexer_would_not),
        cmocka_unit_test(strict_adds_the_judges_limits),
        cmocka_unit_test(what_is_written_reads_back_up_to_the_limit),
        cmocka_unit_test(a_failed_read_is_not_the_end_of_a_row),
        cmocka_unit_test(a_failed_read_decides_no_layout),
        cmocka_unit_test(one_position_parses_without_its_size),
        cmocka_unit_test(the_plain_reader_takes_what_the_writer_writes_up_to_its_limit),
        cmocka_unit_test(the_plain_reader_notices_any_changed_byte_of_a_row),
        cmocka_unit_test(what_could_move_a_cursor_is_not_printable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
