/* Characters into numbers and line ends, each with its place, and a bounded look ahead. */
#ifndef PERMGAME_IO_LEXER_H
#define PERMGAME_IO_LEXER_H

#include "io/source.h"
#include "system/error.h"

#define PG_LOOK_AHEAD PG_CAPACITY(512, PG_MAX_N + 4)

typedef enum pg_token_kind {
    PG_TOKEN_NUMBER,
    PG_TOKEN_LINE_END, /* of a line that has a number; the last line gets one too */
    PG_TOKEN_END,
    PG_TOKEN_JUNK, /* nothing is read past it */
} pg_token_kind;

typedef struct pg_token {
    pg_token_kind kind;
    uint64_t value;
    uint64_t line;
    uint64_t column;
} pg_token;

typedef struct pg_lexer {
    pg_source source;
    uint64_t line; /* of the next character */
    uint64_t column;
    uint32_t held; /* the character that ended a number, if `holding` */
    bool holding;
    bool after_return; /* a line feed now is the second half of a line end */
    bool line_has_number;

    pg_token queue[PG_LOOK_AHEAD];
    unsigned first;
    unsigned queued;
    char junk[160]; /* what the junk token is, in words */
} pg_lexer;

void pg_lexer_start(pg_lexer *lexer, pg_source source);

/* The token `ahead` < PG_LOOK_AHEAD places on. The end and junk repeat for ever. */
pg_token pg_lexer_peek(pg_lexer *lexer, unsigned ahead);
pg_token pg_lexer_take(pg_lexer *lexer);

/* Whether the next byte at hand starts a line of UTF-8, with nothing read ahead of it. */
bool pg_lexer_at_line_start(pg_lexer *lexer);

/* Fails if any read so far has. */
pg_status pg_lexer_check_reads(const pg_lexer *lexer, pg_error *error);

/* Fails with "found TOKEN" and the given words, at the token's place. */
pg_status pg_lexer_fail(const pg_lexer *lexer, pg_token token, pg_error *error, const char *format,
                        ...) PG_PRINTF(4, 5);

#endif
