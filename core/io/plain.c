#include "io/plain.h"

#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

static char *write_number(char *text, unsigned value, char after)
{
    if (value >= 10)
        *text++ = (char)('0' + value / 10);
    *text++ = (char)('0' + value % 10);
    *text++ = after;
    return text;
}

size_t pg_format_case(const pg_perm *perm, char text[PG_CASE_TEXT_SIZE])
{
    char *end = write_number(text, perm->n, '\n');
    for (unsigned i = 0; i < perm->n; i++)
        end = write_number(end, perm->entries[i], i + 1 < perm->n ? ' ' : '\n');
    *end = '\0';
    return (size_t)(end - text);
}

/* The characters from a row's first digit to its last. */
#define ROW_LENGTH(n) (2 * (n)-1 + ((n) > 9 ? (n)-9 : 0))
#define SCANNED 64

_Static_assert(ROW_LENGTH(PG_PLAIN_MAX_N) < SCANNED, "a row fits the masks of a scan");
_Static_assert(SCANNED / 2 <= PG_MAX_N, "all the numbers of a bad row fit a pg_perm");
_Static_assert(sizeof "24 \r\n" + SCANNED + sizeof " \r\n" <= PG_PLAIN_REACH, "all is in reach");

typedef uint8_t characters __attribute__((vector_size(16)));

/* The start of a row. Bit k of a mask, and element k of the array, describe its character k. */
typedef struct scan {
    uint64_t digits;
    uint64_t spaces;
    uint8_t values[SCANNED]; /* at a digit: the number that it makes with any digit before it */
} scan;

static inline characters load(const uint8_t *text)
{
    characters loaded;
    memcpy(&loaded, text, sizeof loaded);
    return loaded;
}

/* One bit for each element of a comparison's result. */
static inline uint64_t mask_of(characters flags)
{
#ifdef __SSE2__
    return (uint64_t)_mm_movemask_epi8((__m128i)flags);
#else
    const uint64_t ones = UINT64_C(0x0101010101010101); /* a product with it adds up the bytes */
    flags &= (characters){1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    uint64_t halves[2];
    memcpy(halves, &flags, sizeof halves);
    return (halves[0] * ones >> 56) | (halves[1] * ones >> 56) << 8;
#endif
}

/* Where a random row has two digits cannot be predicted, so nothing here branches on that. */
static inline void scan_row(const uint8_t *row, unsigned length, scan *found)
{
    uint64_t digits = 0;
    uint64_t spaces = 0;
#pragma GCC unroll 4
    for (unsigned at = 0; at < SCANNED; at += sizeof(characters)) {
        if (at >= length)
            break;
        const characters units = load(row + at) - '0';
        const characters tens = load(row + at - 1) - '0';
        const characters values = units + (10 * tens & (characters)(tens <= 9));
        memcpy(&found->values[at], &values, sizeof values);
        digits |= mask_of((characters)(units <= 9)) << at;
        spaces |= mask_of((characters)(load(row + at) == ' ')) << at;
    }
    found->digits = digits;
    found->spaces = spaces;
}

/* 1 << value where that fits, and otherwise 0. A look-up is quicker than the shift and its check.
 */
#define FOUR_BITS(from) 1U << (from), 2U << (from), 4U << (from), 8U << (from)
static const uint32_t bit_of[UINT8_MAX + 1] = {
    FOUR_BITS(0),  FOUR_BITS(4),  FOUR_BITS(8),  FOUR_BITS(12),
    FOUR_BITS(16), FOUR_BITS(20), FOUR_BITS(24), FOUR_BITS(28),
};

/*
 * `length` is just enough for the numbers 1 to n and a space between each two. So a row that has
 * them all has no room for a repeat, a third digit or a second space.
 */
static inline bool read_row(const uint8_t *row, unsigned length, pg_perm *perm)
{
    scan found;
    scan_row(row, length, &found);
    const uint64_t inside = (UINT64_C(1) << length) - 1;
    if (inside & ~(found.digits | found.spaces))
        return false;

    const unsigned n = perm->n;
    const uint64_t digits = found.digits & inside;
    uint64_t ends = digits & ~(digits >> 1);
    uint32_t seen = 0;
#pragma GCC unroll 4
    for (uint8_t *entry = perm->entries; ends != 0; ends &= ends - 1) {
        *entry = found.values[(unsigned)__builtin_ctzll(ends)];
        seen |= bit_of[*entry++];
    }
    return seen == (UINT32_C(2) << n) - 2;
}

static inline bool read_line_end(const uint8_t **cursor)
{
    if (**cursor == ' ')
        ++*cursor;
    if (**cursor == '\r')
        ++*cursor;
    return *(*cursor)++ == '\n';
}

size_t pg_plain_read(const uint8_t *text, pg_perm *perm)
{
    const uint8_t *row = text;
    unsigned n = 0;
    for (; row < text + 2 && *row >= '0' && *row <= '9'; row++)
        n = 10 * n + (*row - (unsigned)'0');
    if (n < 1 || n > PG_PLAIN_MAX_N || !read_line_end(&row))
        return 0;

    /* Known beforehand, so the processor can start on the next case without waiting for this. */
    const unsigned length = ROW_LENGTH(n);
    const uint8_t *end = row + length;
    *perm = (pg_perm){.n = (uint8_t)n};
    return read_row(row, length, perm) && read_line_end(&end) ? (size_t)(end - text) : 0;
}
