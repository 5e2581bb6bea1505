/*
 * The reader of the judge format, on any bytes.
 *
 *   - The result does not depend on how the reads are split, or on how many cases are asked for.
 *   - What is accepted holds the numbers of the input, and is the same when written and read again.
 *   - What the strict reader accepts, the lenient one reads alike, and it is within the limits.
 *   - An error is printable and points inside the input.
 *   - A read that fails is never taken for the end of the input.
 *   - The fast path reads the same cases at every instruction-set level.
 */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "fuzz/mutators.h"
#include "game/random.h"
#include "io/plain.h"
#include "system/cpu.h"
#include "text/text.h"

/* How the bytes reach the reader, and how the cases leave it. */
typedef struct delivery {
    span rest;
    unsigned largest_piece; /* 0: all at once, from memory */
    int ending;             /* the errno value after the last byte */
    bool strict;
    pg_random random;
} delivery;

typedef struct reading {
    delivery how;
    pg_perm *cases;
    size_t count;
    pg_error error;
} reading;

static int read_piece(void *user, void *buffer, size_t capacity, size_t *size)
{
    delivery *how = user;
    *size = 1 + pg_random_below(&how->random, how->largest_piece);
    *size = *size < capacity ? *size : capacity;
    *size = *size < how->rest.size ? *size : how->rest.size;
    if (*size == 0)
        return how->ending;
    memcpy(buffer, how->rest.data, *size);
    how->rest = (span){how->rest.data + *size, how->rest.size - *size};
    return 0;
}

static reading read_all(delivery how)
{
    const size_t room = how.rest.size / 4 + 2; /* a case takes at least four bytes */
    reading result = {how, allocate(room, sizeof(pg_perm))};
    const pg_reader_options options = {how.largest_piece ? read_piece : NULL, &how, how.rest.data,
                                       how.rest.size, how.strict};
    CLEANUP(pg_reader_destroy_pointer) pg_reader *reader = NULL;
    REQUIRE_OK(pg_reader_create(&options, &reader, &result.error), &result.error);
    for (size_t count = 1; count > 0; result.count += count) {
        const size_t left = room - result.count;
        const size_t wanted =
            how.largest_piece ? 1 + pg_random_below(&how.random, (unsigned)left) : left;
        const pg_status status =
            pg_reader_read(reader, result.cases + result.count, wanted, &count, &result.error);
        REQUIRE(status == result.error.status && count <= (status == PG_OK ? wanted : 0));
    }
    return result;
}

static void add_input(text *out, span input)
{
    text_add(out, "\n  the input '");
    text_add_printable(out, input.data, input.size);
    text_add(out, "'");
}

static void add_reading(text *out, const reading *r)
{
    text_format(out, "\n    read %s", r->how.strict ? "strictly " : "");
    if (r->how.largest_piece)
        text_format(out, "in pieces of up to %u bytes", r->how.largest_piece);
    else
        text_add(out, "at once");
    text_format(out, " gives %zu case%s:", r->count, plural(r->count));
    for (size_t i = 0; i < r->count; i++) {
        text_add(out, " [");
        text_add_perm(out, &r->cases[i]);
        text_add(out, "]");
    }
    if (r->error.status != PG_OK)
        text_format(out, ", then at %" PRIu64 ":%" PRIu64 " the error '%s'", r->error.line,
                    r->error.column, r->error.message);
}

static _Noreturn void readings_differ(const reading *a, const reading *b)
{
    text shown = {0};
    add_input(&shown, a->how.rest);
    add_reading(&shown, a);
    if (b->how.rest.data != a->how.rest.data || b->how.rest.size != a->how.rest.size)
        add_input(&shown, b->how.rest);
    add_reading(&shown, b);
    fail_property("two readings differ:%s", text_string(&shown));
}

static void require_common_cases(const reading *a, const reading *b)
{
    for (size_t i = 0; i < a->count && i < b->count; i++)
        if (!pg_perm_equal(&a->cases[i], &b->cases[i]))
            readings_differ(a, b);
}

static void require_reads_as(delivery how, const reading *expected)
{
    const reading actual = read_all(how);
    const pg_error *a = &actual.error;
    const pg_error *b = &expected->error;
    if (actual.count != expected->count || a->line != b->line || a->column != b->column ||
        strcmp(a->message, b->message) != 0)
        readings_differ(expected, &actual);
    require_common_cases(expected, &actual);
    free(actual.cases);
}

/* Only then is a byte a character, so that the checks below need no decoder of their own. */
static bool is_ascii(span input)
{
    for (size_t i = 0; i < input.size; i++)
        if (input.data[i] == 0 || input.data[i] > 127)
            return false;
    return true;
}

static void require_inside(const pg_error *error, span input)
{
    REQUIRE(error->status == PG_BAD_INPUT);
    require_printable(error->message);
    REQUIRE(error->line >= 1 && error->column >= 1);
    REQUIRE((error->line - 1) + (error->column - 1) <= input.size);
    if (!is_ascii(input))
        return;
    for (uint64_t line = 1; line < error->line;) {
        const uint8_t c = take_byte(&input);
        REQUIRE(c != 0);
        line += c == '\n' || (c == '\r' && (input.size == 0 || *input.data != '\n'));
    }
    for (uint64_t column = 1; column < error->column; column++) {
        const uint8_t c = take_byte(&input);
        REQUIRE(c != 0 && c != '\n' && c != '\r');
    }
}

/* The next run of digits, or UINT64_MAX. A number stops growing before it would wrap around. */
static uint64_t take_number(span *input)
{
    uint64_t number = UINT64_MAX;
    while (input->size > 0) {
        const unsigned digit = take_byte(input) - (unsigned)'0';
        if (digit <= 9 && number == UINT64_MAX)
            number = digit;
        else if (digit <= 9)
            number = number > UINT32_MAX ? number : 10 * number + digit;
        else if (number != UINT64_MAX)
            break;
    }
    return number;
}

static bool holds_numbers_of(const reading *accepted, span input)
{
    bool same = take_number(&input) == accepted->count;
    for (const pg_perm *perm = accepted->cases; perm < accepted->cases + accepted->count; perm++) {
        same &= take_number(&input) == perm->n;
        for (unsigned i = 0; i < perm->n; i++)
            same &= take_number(&input) == perm->entries[i];
    }
    return same && take_number(&input) == UINT64_MAX;
}

static void require_same_numbers(const reading *accepted, span input)
{
    if (holds_numbers_of(accepted, input))
        return;
    text shown = {0};
    add_input(&shown, input);
    text_add(&shown, "\n    holds the numbers");
    for (uint64_t number; (number = take_number(&input)) != UINT64_MAX;)
        text_format(&shown, " %" PRIu64, number);
    add_reading(&shown, accepted);
    fail_property("a reading differs from the input:%s", text_string(&shown));
}

static bool within_judges_limits(const reading *accepted)
{
    for (const pg_perm *perm = accepted->cases; perm < accepted->cases + accepted->count; perm++)
        if (perm->n > PG_JUDGE_MAX_N || pg_perm_is_increasing(perm))
            return false;
    return accepted->count >= 1 && accepted->count <= PG_JUDGE_MAX_CASES;
}

static void require_round_trip(const reading *accepted)
{
    CLEANUP(text_free) text written = {0};
    text_add_cases(&written, accepted->cases, accepted->count);
    const span again = {(const uint8_t *)written.bytes, written.size};
    require_reads_as((delivery){again}, accepted);

    const reading strict = read_all((delivery){again, .strict = true});
    REQUIRE((strict.error.status == PG_OK) == within_judges_limits(accepted));
    free(strict.cases);
}

static void check_strict(span input, const reading *lenient)
{
    const reading strict = read_all((delivery){input, .strict = true});
    require_common_cases(&strict, lenient);
    if (strict.error.status == PG_OK)
        REQUIRE(lenient->error.status == PG_OK && lenient->count == strict.count &&
                within_judges_limits(&strict));
    else
        require_inside(&strict.error, input);
    free(strict.cases);
}

static void check_failing_read(span input, const reading *whole, pg_random random)
{
    input.size = pg_random_below(&random, (unsigned)input.size + 1);
    const reading cut = read_all((delivery){input, 512, EIO, .random = random});
    REQUIRE(cut.error.status == PG_SYSTEM ||
            (cut.error.status == PG_BAD_INPUT && whole->error.status == PG_BAD_INPUT));
    require_common_cases(&cut, whole);
    free(cut.cases);
}

static void check_single_row(span input)
{
    CLEANUP(free_pointer)
    char *string = memcpy(allocate(input.size + 1, 1), input.data, input.size);
    pg_perm perm;
    pg_error error;
    if (pg_parse_perm(string, &perm, &error) == PG_OK)
        REQUIRE_OK(pg_perm_validate(&perm, &error), &error);
    else
        require_inside(&error, input);
}

/* A reader takes the fast path of the best instruction set, so the others are compared with that.
 */
static void check_fast_paths(span input)
{
    while (input.size > 0 && take_byte(&input) != '\n')
        continue;
    pg_isa levels[PG_WIDTH_COUNT];
    const size_t level_count = pg_isa_levels(levels);
    pg_perm cases[2][8];
    pg_plain_text best = {input.data, input.data + input.size, PG_MAX_N, levels[0]};
    const size_t count = pg_plain_read(&best, cases[0], PG_COUNT(cases[0]));
    for (size_t level = 1; level < level_count; level++) {
        pg_plain_text other = {input.data, best.end, PG_MAX_N, levels[level]};
        REQUIRE(pg_plain_read(&other, cases[1], PG_COUNT(cases[1])) == count &&
                other.next == best.next);
        for (size_t i = 0; i < count; i++)
            REQUIRE(pg_perm_equal(&cases[0][i], &cases[1][i]));
    }
}

void test_input(const uint8_t *data, size_t size)
{
    const span input = {data, size};
    const pg_random random = {pg_hash_bytes(0, data, size)};
    const reading whole = read_all((delivery){input});
    pg_error error;
    for (size_t i = 0; i < whole.count; i++)
        REQUIRE_OK(pg_perm_validate(&whole.cases[i], &error), &error);

    if (whole.error.status != PG_OK) {
        require_inside(&whole.error, input);
    } else {
        require_round_trip(&whole);
        if (is_ascii(input))
            require_same_numbers(&whole, input);
    }
    require_reads_as((delivery){input, 2, .random = random}, &whole);
    require_reads_as((delivery){input, 512, .random = random}, &whole);
    check_strict(input, &whole);
    check_failing_read(input, &whole, random);
    check_single_row(input);
    check_fast_paths(input);
    free(whole.cases);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    return input_mutate(PG_MAX_N, data, size, max_size, seed);
}
