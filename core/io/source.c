#include "io/source.h"

#include <string.h>

#include "io/utf8.h"

/* Enough to tell the encoding, and no more than the shortest input with a case. */
#define SNIFFED 6

pg_source pg_source_open(const pg_reader_options *options, uint8_t *buffer, size_t capacity)
{
    pg_source source = {.read = options->read, .user = options->user, .capacity = capacity};
    source.next = source.end = source.buffer = buffer;
    source.exhausted = !options->read;
    if (!options->read && options->size > 0) {
        source.next = options->bytes;
        source.end = source.next + options->size;
    }
    return source;
}

/* Reads until `wanted` bytes are at hand or the input ends. Returns how many are at hand. */
static size_t have(pg_source *source, size_t wanted)
{
    size_t held = (size_t)(source->end - source->next);
    while (held < wanted && !source->exhausted) {
        size_t got = 0;
        memmove(source->buffer, source->next, held);
        source->failure =
            source->read(source->user, source->buffer + held, source->capacity - held, &got);
        source->exhausted = source->failure != 0 || got == 0;
        held += source->exhausted ? 0 : got;
        source->next = source->buffer;
        source->end = source->buffer + held;
    }
    return held;
}

/* Without a byte-order mark, the zero bytes of the first few characters give UTF-16 away. */
static pg_encoding sniff(pg_source *source)
{
    const size_t held = have(source, SNIFFED);
    const uint8_t *bytes = source->next;
    if (held >= 4 && (memcmp(bytes, "\xff\xfe\0", 4) == 0 || memcmp(bytes, "\0\0\xfe\xff", 4) == 0))
        return PG_ENCODING_UTF32;
    if (held >= 2 && memcmp(bytes, "\xff\xfe", 2) == 0)
        return PG_ENCODING_UTF16_LE;
    if (held >= 2 && memcmp(bytes, "\xfe\xff", 2) == 0)
        return PG_ENCODING_UTF16_BE;

    unsigned little = 0;
    unsigned big = 0;
    unsigned units = 0;
    for (size_t i = 0; i + 1 < held && i < SNIFFED; i += 2, units++) {
        little += bytes[i] != 0 && bytes[i + 1] == 0;
        big += bytes[i] == 0 && bytes[i + 1] != 0;
    }
    if (2 * little > units)
        return PG_ENCODING_UTF16_LE;
    return 2 * big > units ? PG_ENCODING_UTF16_BE : PG_ENCODING_UTF8;
}

static uint32_t next_utf8(pg_source *source)
{
    const size_t held = have(source, pg_utf8_length(*source->next));
    uint32_t character;
    const size_t length = pg_utf8_decode(source->next, held, &character);
    if (length == 0)
        return PG_CHAR_BAD_BYTE + *source->next++;
    source->next += length;
    return character;
}

/* Surrogates stay apart: no character that needs them belongs in the format. */
static uint32_t next_utf16(pg_source *source)
{
    if (have(source, 2) < 2)
        return PG_CHAR_BAD_BYTE + *source->next++;
    const uint32_t first = *source->next++;
    const uint32_t second = *source->next++;
    return source->encoding == PG_ENCODING_UTF16_LE ? second << 8 | first : first << 8 | second;
}

uint32_t pg_source_next(pg_source *source)
{
    if (source->encoding == PG_ENCODING_UNKNOWN)
        source->encoding = sniff(source);
    if (have(source, 1) == 0)
        return PG_CHAR_END;
    const bool wide =
        source->encoding == PG_ENCODING_UTF16_LE || source->encoding == PG_ENCODING_UTF16_BE;
    return wide ? next_utf16(source) : next_utf8(source);
}
