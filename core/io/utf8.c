#include "io/utf8.h"

#include "io/encoding.h"

#define LAST_CODE_POINT 0x10ffff

size_t pg_utf8_decode(const uint8_t *bytes, size_t size, uint32_t *character)
{
    *character = bytes[0];
    if (bytes[0] < 0x80)
        return 1;
    pg_conversion one = {PG_ENCODING_UTF8,        bytes,     size,
                         PG_ENCODING_CODE_POINTS, character, sizeof *character};
    return pg_convert(&one) == 0 && *character <= LAST_CODE_POINT ? one.read : 0;
}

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
