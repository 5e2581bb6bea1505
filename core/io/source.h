/* Bytes into characters: buffering, and telling UTF-8 from UTF-16. */
#ifndef PERMGAME_IO_SOURCE_H
#define PERMGAME_IO_SOURCE_H

#include <permgame/permgame.h>

/* Past Unicode: what pg_source_next() returns when it has no character. */
#define PG_CHAR_END UINT32_C(0x200000)
#define PG_CHAR_BAD_BYTE UINT32_C(0x300000) /* plus the byte */

typedef enum pg_encoding {
    PG_ENCODING_UNKNOWN, /* until the first character is asked for */
    PG_ENCODING_UTF8,
    PG_ENCODING_UTF16_LE,
    PG_ENCODING_UTF16_BE,
    PG_ENCODING_UTF32, /* recognised only to be refused by name */
} pg_encoding;

typedef struct pg_source {
    const uint8_t *next; /* the bytes at hand */
    const uint8_t *end;
    pg_encoding encoding;
    bool exhausted; /* nothing follows the bytes at hand */
    int failure;    /* the errno value of a read; it ends the input */

    int (*read)(void *user, void *buffer, size_t capacity, size_t *size);
    void *user;
    uint8_t *buffer;
    size_t capacity;
} pg_source;

/* The buffer is used only if the options have a `read`. */
pg_source pg_source_open(const pg_reader_options *options, uint8_t *buffer, size_t capacity);

uint32_t pg_source_next(pg_source *source);

#endif
