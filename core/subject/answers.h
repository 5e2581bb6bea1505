/* What a program printed, read as answers. */
#ifndef PERMGAME_SUBJECT_ANSWERS_H
#define PERMGAME_SUBJECT_ANSWERS_H

#include "text/text.h"

/*
 * Reads exactly `count` lines of "Alice" or "Bob" from any bytes. Blank lines, blanks around an
 * answer, CRLF and a byte-order mark are allowed. Otherwise returns false, and appends one
 * printable line to `detail`.
 */
bool answers_parse(const void *bytes, size_t size, pg_winner *winners, size_t count, text *detail);

#endif
