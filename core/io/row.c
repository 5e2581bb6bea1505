#include "io/row.h"

#include <string.h>

pg_status pg_row_to_perm(const pg_lexer *lexer, const pg_token *values, unsigned n, pg_perm *perm,
                         pg_error *error)
{
    *perm = (pg_perm){.n = (uint8_t)n};
    uint64_t seen = 0;
    for (unsigned i = 0; i < n; i++) {
        const uint64_t value = values[i].value;
        if (value == 0)
            return pg_lexer_fail(lexer, values[i], error,
                                 ", expected a value from 1 to %u (values count from 1, not from "
                                 "zero)",
                                 n);
        if (value > n)
            return pg_lexer_fail(lexer, values[i], error,
                                 ", which is above n, expected a value from 1 to %u", n);
        if (seen >> value & 1)
            return pg_lexer_fail(lexer, values[i], error,
                                 " repeated, expected each value from 1 to %u once", n);
        seen |= UINT64_C(1) << value;
        perm->entries[i] = (uint8_t)value;
    }
    return PG_OK;
}

pg_status pg_parse_perm(const char *text, pg_perm *perm, pg_error *error)
{
    uint8_t unused = 0;
    const pg_reader_options options = {.bytes = text, .size = strlen(text)};
    pg_lexer lexer;
    pg_lexer_start(&lexer, pg_source_open(&options, &unused, 0));

    pg_token values[PG_MAX_N];
    unsigned n = 0;
    for (;;) {
        const pg_token token = pg_lexer_take(&lexer);
        if (token.kind == PG_TOKEN_LINE_END)
            continue;
        if (token.kind == PG_TOKEN_END && n > 0)
            return pg_row_to_perm(&lexer, values, n, perm, error);
        if (token.kind != PG_TOKEN_NUMBER)
            return pg_lexer_fail(&lexer, token, error, ", expected a permutation such as 4 2 3 1");
        if (n == PG_MAX_N)
            return pg_lexer_fail(&lexer, token, error, " as entry %d, expected at most %d entries",
                                 PG_MAX_N + 1, PG_MAX_N);
        values[n++] = token;
    }
}
