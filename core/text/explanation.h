/* Why a position is won or lost, in words that a person can check by hand. */
#ifndef PERMGAME_TEXT_EXPLANATION_H
#define PERMGAME_TEXT_EXPLANATION_H

#include "text/text.h"

/*
 * Appends the winner; the first moves that win and lose, or Bob's reply to each; and a line of
 * best play. Entries keep their values throughout. Unless
 * `labels` is NULL, labels[v - 1] is shown for the value v.
 */
pg_status explain_position(pg_context *context, const pg_perm *position, const uint64_t *labels,
                           text *out, pg_error *error);

#endif
