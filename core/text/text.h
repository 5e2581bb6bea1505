/* Growing strings, escaping, and numbers as people read them. */
#ifndef PERMGAME_TEXT_TEXT_H
#define PERMGAME_TEXT_TEXT_H

#include <stdarg.h>

#include "system/error.h"
#include "system/memory.h"
#include "text/allocate.h"
#include "text/cleanup.h"

/* Starts as {0}. */
typedef struct text {
    char *bytes; /* NULL until something is added, then always followed by a NUL */
    size_t size;
    size_t capacity;
} text;

void text_free(text *out);
void text_clear(text *out);

/* Never NULL. */
const char *text_string(const text *built);

bool text_equal(const text *a, const text *b);

void text_add(text *out, const char *string);
void text_add_bytes(text *out, const void *bytes, size_t size);
void text_format(text *out, const char *format, ...) PG_PRINTF(2, 3);
void text_vformat(text *out, const char *format, va_list arguments) PG_PRINTF(2, 0);

/* For a function whose last parameters are `format, ...`: appends what they give. */
#define FORMAT_INTO(out, format)              \
    do {                                      \
        va_list arguments;                    \
        va_start(arguments, format);          \
        text_vformat(out, format, arguments); \
        va_end(arguments);                    \
    } while (0)

/* "4 2 3 1". */
void text_add_perm(text *out, const pg_perm *perm);

/* A whole input in the judge's layout. */
void text_add_cases(text *out, const pg_perm *cases, size_t count);

/* Any bytes as printable UTF-8 on one line: the rest becomes \n, \t, \r or \xNN. */
void text_add_printable(text *out, const void *bytes, size_t size);
void text_add_plain(text *out, const char *string);

/* Any string as XML or HTML text, safe in a quoted attribute too. Keeps its line feeds. */
void text_add_markup(text *out, const char *string);

/* One word for any POSIX shell, quoted if it has to be. Always printable, and on one line. */
void text_add_shell_word(text *out, const char *word);

/* A NULL-terminated argument list as a shell command. */
void text_add_command(text *out, const char *const *argv);

/* "1,307,674,368,000". */
pg_label format_count(uint64_t count);

/* About three digits: "2.21 ns", "180 us", "9.40 s", "12.0 min". */
pg_label format_seconds(double seconds);

/* "" for 1, otherwise "s". */
const char *plural(uint64_t count);

#endif
