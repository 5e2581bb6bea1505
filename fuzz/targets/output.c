/*
 * The reader of what a program printed, on any bytes: it accepts them only if, without their
 * blanks, they spell the answers that it returns, and for one number of cases at most. Otherwise
 * it says why in one printable line. The escapers that quote such bytes in reports leave nothing
 * that a terminal, a browser or an XML reader would act on.
 */
#include <stdlib.h>
#include <string.h>

#include "fuzz/target.h"
#include "subject/answers.h"

static void require_spelled(span input, const pg_winner *winners, size_t count)
{
    if (input.size >= 3 && memcmp(input.data, "\xef\xbb\xbf", 3) == 0)
        input = (span){input.data + 3, input.size - 3};
    CLEANUP(text_free) text expected = {0};
    CLEANUP(text_free) text actual = {0};
    for (size_t i = 0; i < count; i++)
        text_add(&expected, pg_winner_name(winners[i]));
    for (size_t i = 0; i < input.size; i++)
        if (input.data[i] == 0 || !strchr(" \t\r\n", input.data[i]))
            text_add_bytes(&actual, &input.data[i], 1);
    REQUIRE(actual.size == expected.size);
    REQUIRE(strcmp(text_string(&actual), text_string(&expected)) == 0);
}

static bool is_accepted(span input, size_t count)
{
    CLEANUP(free_pointer) pg_winner *winners = allocate(count, sizeof *winners);
    CLEANUP(text_free) text detail = {0};
    const bool accepted = answers_parse(input.data, input.size, winners, count, &detail);
    REQUIRE(accepted == (detail.size == 0));
    if (accepted)
        require_spelled(input, winners, count);
    else
        require_printable(detail.bytes);
    return accepted;
}

/* So that a reader which refuses everything would not pass: each byte picks an answer and a line
 * end. */
static void require_well_formed_is_accepted(span input)
{
    static const char *const endings[] = {"\n", "\r\n", " \n", "\n\n"};
    CLEANUP(text_free) text output = {0};
    for (size_t i = 0; i < input.size; i++)
        text_format(&output, "%s%s", input.data[i] % 2 ? "Alice" : "Bob",
                    endings[input.data[i] / 2 % PG_COUNT(endings)]);
    REQUIRE(is_accepted((span){(const uint8_t *)text_string(&output), output.size}, input.size));
}

static void check_escapers(span input)
{
    CLEANUP(text_free) text escaped = {0};
    text_add_printable(&escaped, input.data, input.size);
    REQUIRE(escaped.size >= input.size);
    if (input.size > 0)
        require_printable(escaped.bytes);

    CLEANUP(free_pointer)
    char *string = memcpy(allocate(input.size + 1, 1), input.data, input.size);
    text_clear(&escaped);
    text_add_markup(&escaped, string);
    REQUIRE(!strpbrk(text_string(&escaped), "<>\"\033"));
}

void test_input(const uint8_t *data, size_t size)
{
    const span input = {data, size};
    size_t capitals = 0; /* each answer has one */
    for (size_t i = 0; i < size; i++)
        capitals += data[i] == 'A' || data[i] == 'B';
    is_accepted(input, capitals);
    REQUIRE(!is_accepted(input, capitals + 1));
    REQUIRE(capitals == 0 || !is_accepted(input, capitals - 1));
    require_well_formed_is_accepted(input);
    check_escapers(input);
}
