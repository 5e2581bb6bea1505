/* Which encoding a file has, and the one call that converts text: the C library's iconv. */
#ifndef PERMGAME_IO_ENCODING_H
#define PERMGAME_IO_ENCODING_H

#include <stddef.h>
#include <stdint.h>

/* Enough bytes to tell the encoding, and no more than the shortest input with a case. */
#define PG_ENCODING_PREFIX 6

/* Follows "cannot " when pg_convert() fails. glibc loads UTF-16 from a module at run time. */
#define PG_CONVERT_ACTION "start the C library's iconv to decode the text"

typedef enum pg_encoding {
    PG_ENCODING_UNKNOWN,
    PG_ENCODING_UTF8,
    PG_ENCODING_UTF16_LE,
    PG_ENCODING_UTF16_BE,
    PG_ENCODING_UTF32,       /* recognised only to be refused by name */
    PG_ENCODING_CODE_POINTS, /* an array of uint32_t */
} pg_encoding;

/* The encoding of a file that starts with these bytes: UTF-8, UTF-16 or UTF-32. */
pg_encoding pg_encoding_of(const uint8_t *bytes, size_t size);

typedef struct pg_conversion {
    pg_encoding from;
    const void *input;
    size_t size;
    pg_encoding to;
    void *output;
    size_t capacity;

    size_t read; /* these two count bytes */
    size_t written;
    int stop; /* 0 at the end of the input, or E2BIG, EILSEQ or EINVAL as iconv(3) has them */
} pg_conversion;

/*
 * Converts as much as is valid and fits. Returns 0, or an errno value if iconv cannot start,
 * which is the machine's fault and never the text's.
 */
int pg_convert(pg_conversion *job);

#endif
