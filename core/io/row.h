/* A row of numbers into a permutation, or into the reason why it is none. */
#ifndef PERMGAME_IO_ROW_H
#define PERMGAME_IO_ROW_H

#include "io/lexer.h"

/* `values` are n number tokens, for 1 <= n <= PG_MAX_N. */
pg_status pg_row_to_perm(const pg_lexer *lexer, const pg_token *values, unsigned n, pg_perm *perm,
                         pg_error *error);

#endif
