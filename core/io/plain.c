#include "io/plain.h"

#include <string.h>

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

/* One bit for each element of a comparison's result. The product adds up the bytes of a word. */
static inline uint64_t mask_of(characters flags)
{
    const uint64_t ones = UINT64_C(0x0101010101010101);
    flags &= (characters){1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    uint64_t halves[2];
    memcpy(halves, &flags, sizeof halves);
    return (halves[0] * ones >> 56) | (halves[1] * ones >> 56) << 8;
}

/* Where a random row has two digits cannot be predicted, so nothing here branches on that. */
static inline void scan_row(const uint8_t *row, unsigned length, scan *found)
{
    found->digits = found->spaces = 0;
    for (unsigned at = 0; at < length; at += sizeof(characters)) {
        const characters units = load(row + at) - '0';
        const characters tens = load(row + at - 1) - '0';
        const characters values = units + (10 * tens & (characters)(tens <= 9));
        memcpy(&found->values[at], &values, sizeof values);
        found->digits |= mask_of((characters)(units <= 9)) << at;
        found->spaces |= mask_of((characters)(load(row + at) == ' ')) << at;
    }
}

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

    const uint64_t wanted = (UINT64_C(2) << perm->n) - 2;
    const uint64_t digits = found.digits & inside;
    uint64_t seen = 0;
    unsigned value_bits = 0;
    uint8_t *entry = perm->entries;
    for (uint64_t ends = digits & ~(digits >> 1); ends != 0; ends &= ends - 1) {
        const uint8_t value = found.values[__builtin_ctzll(ends)];
        value_bits |= value;
        seen |= UINT64_C(1) << value % 64;
        *entry++ = value;
    }
    return value_bits < 64 && seen == wanted;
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
