#include "io/plain.h"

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

/*
 * One or two digits; sets *odd if there is none. In a random row their number cannot be
 * predicted, so nothing here branches on it.
 */
static inline unsigned read_number(const uint8_t **cursor, unsigned *odd)
{
    const unsigned first = (*cursor)[0] - (unsigned)'0';
    const unsigned second = (*cursor)[1] - (unsigned)'0';
    const unsigned two = second <= 9;
    *odd |= first > 9;
    *cursor += 1 + two;
    return first + (-two & (9 * first + second));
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
    const uint8_t *cursor = text;
    unsigned odd = 0;
    const unsigned n = read_number(&cursor, &odd);
    if (odd || n < 1 || n > PG_MAX_N || !read_line_end(&cursor))
        return 0;

    /* Known beforehand, so the processor can start on the next case without waiting for this. */
    const uint8_t *end = cursor + 2 * n - 1 + (n > 9 ? n - 9 : 0);
    *perm = (pg_perm){.n = (uint8_t)n};
    uint64_t seen = 0;
    for (unsigned i = 0; i < n; i++) {
        if (i > 0)
            odd |= *cursor++ ^ (unsigned)' ';
        const unsigned value = read_number(&cursor, &odd);
        odd |= value / 64;
        seen |= UINT64_C(1) << value % 64;
        perm->entries[i] = (uint8_t)value;
    }
    odd |= (unsigned)(cursor - end);
    const bool complete = seen == (UINT64_C(2) << n) - 2;
    return !odd && complete && read_line_end(&end) ? (size_t)(end - text) : 0;
}
