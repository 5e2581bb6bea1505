/* Bytes into characters: buffering, and decoding whatever is not ASCII. */
#ifndef PERMGAME_IO_SOURCE_H
#define PERMGAME_IO_SOURCE_H

#include <permgame/permgame.h>

#include "io/encoding.h"
#include "system/capacity.h"

/* Past all that iconv yields: what pg_source_next() returns when it has no character. */
#define PG_CHAR_END UINT32_C(0x80000000)
#define PG_CHAR_BAD_BYTE UINT32_C(0x90000000) /* plus the byte */

typedef struct pg_source {
    const uint8_t *next; /* the bytes at hand */
    const uint8_t *end;
    pg_encoding encoding; /* unknown until the first character is asked for */
    bool exhausted;       /* nothing follows the bytes at hand */
    int failure;          /* the errno value of a read or of iconv; it ends the input */
    bool iconv_failed;

    int (*read)(void *user, void *buffer, size_t capacity, size_t *size);
    void *user;
    uint8_t *buffer;
    size_t capacity;

    unsigned decoded_next; /* characters that come before the bytes at hand */
    unsigned decoded_end;
    uint32_t decoded[PG_CAPACITY(256, 4)];
} pg_source;

/* The buffer is used only if the options have a `read`. */
pg_source pg_source_open(const pg_reader_options *options, uint8_t *buffer, size_t capacity);

uint32_t pg_source_next(pg_source *source);

/* Like pg_convert(), but a failure becomes the source's own. Returns whether all went well. */
bool pg_source_convert(pg_source *source, pg_conversion *job);

#endif
