/* The judge's own layout, two plain lines a case, written and read at full speed. */
#ifndef PERMGAME_IO_PLAIN_H
#define PERMGAME_IO_PLAIN_H

#include <permgame/permgame.h>

/* The largest row that fits a mask of 64 characters. Beyond it, solving dwarfs reading anyway. */
#define PG_PLAIN_MAX_N 24

/* pg_plain_read() may look at this many bytes. */
#define PG_PLAIN_REACH 80

/*
 * Reads one valid case of up to PG_PLAIN_MAX_N entries, written with single spaces and with LF or
 * CRLF, and returns its length. Returns 0 for anything else, which is then the lexer's to accept
 * or to explain.
 */
size_t pg_plain_read(const uint8_t *text, pg_perm *perm);

#endif
