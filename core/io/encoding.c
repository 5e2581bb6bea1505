#include "io/encoding.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

_Static_assert(sizeof(wchar_t) == sizeof(uint32_t), "iconv's WCHAR_T is a code point");

static const struct {
    const char *name; /* as iconv knows it */
    const char *mark;
    size_t mark_size;
} encodings[] = {
    [PG_ENCODING_UTF8] = {"UTF-8"},
    [PG_ENCODING_UTF16_LE] = {"UTF-16LE", "\xff\xfe", 2},
    [PG_ENCODING_UTF16_BE] = {"UTF-16BE", "\xfe\xff", 2},
    [PG_ENCODING_UTF32_LE] = {"UTF-32LE", "\xff\xfe\0\0", 4},
    [PG_ENCODING_UTF32_BE] = {"UTF-32BE", "\0\0\xfe\xff", 4},
    [PG_ENCODING_CODE_POINTS] = {"WCHAR_T"},
};

/* The longer marks are tried first, because that of UTF-32LE starts with that of UTF-16LE. */
pg_encoding pg_encoding_of(const uint8_t *bytes, size_t size)
{
    for (pg_encoding one = PG_ENCODING_UTF32_BE; one > PG_ENCODING_UTF8; one--)
        if (size >= encodings[one].mark_size &&
            memcmp(bytes, encodings[one].mark, encodings[one].mark_size) == 0)
            return one;
    return PG_ENCODING_UTF8;
}

const char *pg_encoding_name(pg_encoding encoding)
{
    return encodings[encoding].name;
}

/* Opened for each call, in about a microsecond, so that callers have nothing to close or share. */
int pg_convert(pg_conversion *job)
{
    job->read = job->written = 0;
    iconv_t converter = iconv_open(encodings[job->to].name, encodings[job->from].name);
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

#define LAST_CODE_POINT 0x10ffff

bool pg_is_printable(uint32_t character)
{
    const bool control = character < 0x20 || (character >= 0x7f && character < 0xa0);
    const bool layout = (character >= 0x2028 && character <= 0x202e) ||
                        (character >= 0x2066 && character <= 0x2069) || character == 0xfeff;
    const bool unassigned =
        character == 0xfffe || character == 0xffff || character > LAST_CODE_POINT;
    const bool surrogate = character >= 0xd800 && character <= 0xdfff;
    return !control && !layout && !unassigned && !surrogate;
}
