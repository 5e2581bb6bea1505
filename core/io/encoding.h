/* Which encoding a file has, and the one call that converts text: the C library's iconv. */
#ifndef PERMGAME_IO_ENCODING_H
#define PERMGAME_IO_ENCODING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The longest byte-order mark. */
#define PG_MARK_SIZE 4

/* The words for a zero byte, which no text in UTF-8 has. */
#define PG_ZERO_BYTE "a zero byte (UTF-16 needs a byte-order mark; save the file as UTF-8)"

/* Follows "cannot " when pg_convert() fails. glibc loads UTF-16 from a module at run time. */
#define PG_CONVERT_ACTION "start the C library's iconv to decode the text"

typedef enum pg_encoding {
    PG_ENCODING_UNKNOWN,
    PG_ENCODING_UTF8,
    PG_ENCODING_UTF16_LE,
    PG_ENCODING_UTF16_BE,
    PG_ENCODING_UTF32_LE,
    PG_ENCODING_UTF32_BE,
    PG_ENCODING_CODE_POINTS, /* an array of uint32_t */
} pg_encoding;

/* The encoding that a file's byte-order mark names, or UTF-8 if it has none. */
pg_encoding pg_encoding_of(const uint8_t *bytes, size_t size);

/* Such as "UTF-16LE". */
const char *pg_encoding_name(pg_encoding encoding);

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

/* False for what would upset a terminal or an XML parser, or reorder the text around it. */
bool pg_is_printable(uint32_t character);

#endif
