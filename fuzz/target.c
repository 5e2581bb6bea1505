#include "fuzz/target.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "io/utf8.h"

void finding(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("finding: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    abort();
}

void require_printable(const char *message)
{
    const size_t size = strlen(message);
    REQUIRE(size > 0);
    for (size_t at = 0, length; at < size; at += length) {
        uint32_t character;
        length = pg_utf8_decode((const uint8_t *)message + at, size - at, &character);
        if (length == 0 || !pg_is_printable(character))
            finding("byte %zu of this message is not printable: %s", at + 1, message);
    }
}

void *allocate(size_t count, size_t size)
{
    void *memory = count > 0 ? calloc(count, size) : malloc(1);
    REQUIRE(memory != NULL);
    return memory;
}
