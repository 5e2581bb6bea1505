#include "io/source.h"

#include <errno.h>
#include <string.h>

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

bool pg_source_convert(pg_source *source, pg_conversion *job)
{
    const int failure = pg_convert(job);
    if (failure != 0) {
        source->failure = failure;
        source->iconv_failed = source->exhausted = true;
        source->next = source->end;
    }
    return failure == 0;
}

/* In UTF-8 that is the rest of the line at most, so that the next may take the fast path again. */
static size_t bytes_to_decode(const pg_source *source)
{
    const size_t held = (size_t)(source->end - source->next);
    if (source->encoding != PG_ENCODING_UTF8)
        return held;
    size_t size = 0;
    while (size < held && size < sizeof source->decoded && source->next[size] != '\n' &&
           source->next[size] != '\r')
        size++;
    return size;
}

/* Decodes a run of characters from the bytes at hand, and returns the first. */
static uint32_t decode(pg_source *source)
{
    for (;;) {
        const size_t held = (size_t)(source->end - source->next);
        pg_conversion run = {source->encoding,        source->next,    bytes_to_decode(source),
                             PG_ENCODING_CODE_POINTS, source->decoded, sizeof source->decoded};
        if (!pg_source_convert(source, &run))
            return PG_CHAR_END;
        source->next += run.read;
        if (run.written > 0) {
            source->decoded_next = 1;
            source->decoded_end = (unsigned)(run.written / sizeof source->decoded[0]);
            return source->decoded[0];
        }
        const bool cut_short = run.stop == EINVAL && run.size == held;
        if (!cut_short || have(source, held + 1) == held)
            return PG_CHAR_BAD_BYTE + *source->next++;
    }
}

uint32_t pg_source_next(pg_source *source)
{
    if (source->decoded_next < source->decoded_end)
        return source->decoded[source->decoded_next++];
    if (source->encoding == PG_ENCODING_UNKNOWN) {
        const size_t held = have(source, PG_MARK_SIZE);
        source->encoding = pg_encoding_of(source->next, held);
    }
    if (have(source, 1) == 0)
        return PG_CHAR_END;
    if (source->encoding == PG_ENCODING_UTF8 && *source->next < 0x80)
        return *source->next++;
    return decode(source);
}
