/* UTF-8, one character at a time. */
#ifndef PERMGAME_IO_UTF8_H
#define PERMGAME_IO_UTF8_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* How many bytes the character that starts with `first` takes; 1 if none starts that way. */
size_t pg_utf8_length(uint8_t first);

/* Decodes the first of `size` >= 1 bytes. Returns the bytes used, or 0 if they are not UTF-8. */
size_t pg_utf8_decode(const uint8_t *bytes, size_t size, uint32_t *character);

/* Returns the bytes written. */
size_t pg_utf8_encode(uint32_t character, char bytes[4]);

/* False for what would upset a terminal or an XML parser, or reorder the text around it. */
bool pg_is_printable(uint32_t character);

#endif
