#include "io/encoding.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

_Static_assert(sizeof(wchar_t) == sizeof(uint32_t), "iconv's WCHAR_T is a code point");

pg_encoding pg_encoding_of(const uint8_t *bytes, size_t size)
{
    if (size >= 4 && (memcmp(bytes, "\xff\xfe\0", 4) == 0 || memcmp(bytes, "\0\0\xfe\xff", 4) == 0))
        return PG_ENCODING_UTF32;
    if (size >= 2 && memcmp(bytes, "\xff\xfe", 2) == 0)
        return PG_ENCODING_UTF16_LE;
    if (size >= 2 && memcmp(bytes, "\xfe\xff", 2) == 0)
        return PG_ENCODING_UTF16_BE;

    /* Without a byte-order mark, the zero bytes of the first few characters show UTF-16. */
    unsigned little = 0;
    unsigned big = 0;
    unsigned units = 0;
    for (size_t i = 0; i + 1 < size && i < PG_ENCODING_PREFIX; i += 2, units++) {
        little += bytes[i] != 0 && bytes[i + 1] == 0;
        big += bytes[i] == 0 && bytes[i + 1] != 0;
    }
    if (2 * little > units)
        return PG_ENCODING_UTF16_LE;
    return 2 * big > units ? PG_ENCODING_UTF16_BE : PG_ENCODING_UTF8;
}

/* Opened for each call, in about a microsecond, so that callers have nothing to close or share. */
int pg_convert(pg_conversion *job)
{
    static const char *const names[] = {
        [PG_ENCODING_UTF8] = "UTF-8",
        [PG_ENCODING_UTF16_LE] = "UTF-16LE",
        [PG_ENCODING_UTF16_BE] = "UTF-16BE",
        [PG_ENCODING_CODE_POINTS] = "WCHAR_T",
    };
    job->read = job->written = 0;
    iconv_t converter = iconv_open(names[job->to], names[job->from]);
    if ((intptr_t)converter == -1)
        return errno == EINVAL ? ENOTSUP : errno; /* EINVAL: the module is not installed */

    char *input = (char *)job->input; /* only read, although it is not const */
    char *output = job->output;
    size_t unread = job->size;
    size_t room = job->capacity;
    job->stop = iconv(converter, &input, &unread, &output, &room) == (size_t)-1 ? errno : 0;
    job->read = job->size - unread;
    job->written = job->capacity - room;
    iconv_close(converter);
    return 0;
}
