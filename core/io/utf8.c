#include "io/utf8.h"

/* The least character that takes each number of bytes. */
static const uint32_t least_of_length[] = {0, 0, 0x80, 0x800, 0x10000};

static bool is_surrogate(uint32_t character)
{
    return character >= 0xd800 && character <= 0xdfff;
}

size_t pg_utf8_length(uint8_t first)
{
    return first < 0xc0 || first >= 0xf8 ? 1 : first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
}

size_t pg_utf8_decode(const uint8_t *bytes, size_t size, uint32_t *character)
{
    const size_t length = pg_utf8_length(bytes[0]);
    if (length == 1) {
        *character = bytes[0];
        return bytes[0] < 0x80;
    }
    if (length > size)
        return 0;
    uint32_t value = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        value = value << 6 | (bytes[i] & 0x3fU);
    }
    *character = value;
    const bool valid = value >= least_of_length[length] && value <= 0x10ffff;
    return valid && !is_surrogate(value) ? length : 0;
}

size_t pg_utf8_encode(uint32_t character, char bytes[4])
{
    size_t length = 4;
    while (character < least_of_length[length])
        length--;
    for (size_t i = length - 1; i > 0; i--, character >>= 6)
        bytes[i] = (char)(0x80 | (character & 0x3f));
    bytes[0] = (char)(length == 1 ? character : (0xf00U >> length | character) & 0xff);
    return length;
}

bool pg_is_printable(uint32_t character)
{
    const bool control = character < 0x20 || (character >= 0x7f && character < 0xa0);
    const bool layout = (character >= 0x2028 && character <= 0x202e) ||
                        (character >= 0x2066 && character <= 0x2069) || character == 0xfeff;
    const bool unassigned = character == 0xfffe || character == 0xffff || character > 0x10ffff;
    return !control && !layout && !unassigned && !is_surrogate(character);
}
