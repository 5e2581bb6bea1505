#include "io/plain.h"

#include <string.h>
#ifdef __SSE2__
#include <immintrin.h>
#endif

#include "system/cpu.h"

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

/* 1 << value where that fits, or else 0. A look-up is quicker than the shift and its check. */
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

typedef bool row_reader(const uint8_t *row, unsigned length, pg_perm *perm);

/* Returns the length of the case, or 0 if it is not plain. */
static inline __attribute__((always_inline)) size_t read_case(const uint8_t *text, unsigned max_n,
                                                              row_reader *read, pg_perm *perm)
{
    const uint8_t *row = text;
    unsigned n = 0;
    for (; row < text + 2 && *row >= '0' && *row <= '9'; row++)
        n = 10 * n + (*row - (unsigned)'0');
    if (n < 1 || n > max_n || !read_line_end(&row))
        return 0;

    /* Known beforehand, so the processor can start on the next case without waiting for this. */
    const unsigned length = ROW_LENGTH(n);
    const uint8_t *end = row + length;
    *perm = (pg_perm){.n = (uint8_t)n};
    return read(row, length, perm) && read_line_end(&end) ? (size_t)(end - text) : 0;
}

static inline __attribute__((always_inline)) size_t
read_cases(pg_plain_text *text, row_reader *read, pg_perm *cases, size_t capacity)
{
    const unsigned max_n = text->max_n < PG_PLAIN_MAX_N ? text->max_n : PG_PLAIN_MAX_N;
    const uint8_t *next = text->next;
    const uint8_t *const end = text->end;
    size_t count = 0;
    for (; count < capacity && end - next >= PG_PLAIN_REACH; count++) {
        const size_t length = read_case(next, max_n, read, &cases[count]);
        if (length == 0)
            break;
        next += length;
    }
    text->next = next;
    return count;
}

#ifdef __x86_64__
/* read_row() with the whole row in one vector, whose numbers one instruction packs together. */
PG_FOR_AVX512 static inline bool read_row_512(const uint8_t *row, unsigned length, pg_perm *perm)
{
    const __mmask64 inside = (UINT64_C(1) << length) - 1;
    const __m512i text = _mm512_loadu_si512(row);
    const __m512i units = _mm512_sub_epi8(text, _mm512_set1_epi8('0'));
    const __mmask64 digits = _mm512_mask_cmple_epu8_mask(inside, units, _mm512_set1_epi8(9));
    const __mmask64 spaces = _mm512_mask_cmpeq_epi8_mask(inside, text, _mm512_set1_epi8(' '));

    /* By a character's low four bits, which are those of '0' for a space. */
    const __m128i times_ten =
        _mm_setr_epi8(0, 10, 20, 30, 40, 50, 60, 70, 80, 90, 0, 0, 0, 0, 0, 0);
    const __m512i tens =
        _mm512_shuffle_epi8(_mm512_broadcast_i32x4(times_ten), _mm512_loadu_si512(row - 1));
    const __m256i entries = _mm512_castsi512_si256(
        _mm512_maskz_compress_epi8(digits & ~(digits >> 1), _mm512_add_epi8(units, tens)));
    _mm256_storeu_si256((__m256i *)(void *)perm->entries, entries);

    const __m512i one = _mm512_set1_epi32(1);
    __m512i bits = _mm512_sllv_epi32(one, _mm512_cvtepu8_epi32(_mm256_castsi256_si128(entries)));
    if (length > ROW_LENGTH(16))
        bits |= _mm512_sllv_epi32(one, _mm512_cvtepu8_epi32(_mm256_extracti128_si256(entries, 1)));
    const uint32_t seen = (uint32_t)_mm512_reduce_or_epi32(bits) | 1; /* unused entries are 0 */
    return (digits | spaces) == inside && seen == (UINT32_C(2) << perm->n) - 1;
}

PG_FOR_AVX512 static size_t read_cases_512(pg_plain_text *text, pg_perm *cases, size_t capacity)
{
    return read_cases(text, read_row_512, cases, capacity);
}
#endif

size_t pg_plain_read(pg_plain_text *text, pg_perm *cases, size_t capacity)
{
#ifdef __x86_64__
    if (pg_isa_width(text->isa) == PG_WIDTH_512)
        return read_cases_512(text, cases, capacity);
#endif
    return read_cases(text, read_row, cases, capacity);
}
