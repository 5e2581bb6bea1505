/* The judge's own layout, two plain lines a case, written and read at full speed. */
#ifndef PERMGAME_IO_PLAIN_H
#define PERMGAME_IO_PLAIN_H

#include <permgame/permgame.h>

/* The largest row that fits a mask of 64 characters. Beyond it, solving dwarfs reading anyway. */
#define PG_PLAIN_MAX_N 24

/* pg_plain_read() may look at this many bytes for a case, and stops where there are fewer. */
#define PG_PLAIN_REACH 80

typedef struct pg_plain_text {
    const uint8_t *next;
    const uint8_t *end;
    unsigned max_n;
    pg_isa isa; /* one that is available */
} pg_plain_text;

/*
 * Reads valid cases of up to PG_PLAIN_MAX_N entries, written with single spaces and with LF or
 * CRLF, and returns how many. It stops before anything else, which is then the lexer's to accept or
 * to explain.
 */
size_t pg_plain_read(pg_plain_text *text, pg_perm *cases, size_t capacity);

#endif
