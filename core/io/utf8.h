/* The characters of a UTF-8 string, and which of them are safe to print. */
#ifndef PERMGAME_IO_UTF8_H
#define PERMGAME_IO_UTF8_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Decodes the first of `size` >= 1 bytes. Returns the bytes used, or 0 if they are not UTF-8. */
size_t pg_utf8_decode(const uint8_t *bytes, size_t size, uint32_t *character);

/* False for what would upset a terminal or an XML parser, or reorder the text around it. */
bool pg_is_printable(uint32_t character);

#endif
