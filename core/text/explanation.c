#include "text/explanation.h"

#include <string.h>

/* A position in play: renumbered for the solver, and with its first values for the reader. */
typedef struct board {
    pg_perm position;
    pg_perm shown;
} board;

typedef struct narrator {
    pg_context *context;
    const char *indent;
    text *out;
} narrator;

/* Returns the value that was deleted. */
static unsigned play(board *b, unsigned index)
{
    const unsigned value = b->shown.entries[index];
    b->position = pg_perm_delete(&b->position, index);
    b->shown.n--;
    memmove(&b->shown.entries[index], &b->shown.entries[index + 1], b->shown.n - index);
    return value;
}

/* Makes the best move, and tells it. */
static pg_status tell_move(const narrator *say, board *b, pg_winner player, pg_error *error)
{
    unsigned index;
    PG_TRY(pg_best_move(say->context, &b->position, &index, error));
    text_format(say->out, "%s deletes %u, leaving ", pg_winner_name(player), play(b, index));
    text_add_perm(say->out, &b->shown);
    text_add(say->out, pg_perm_is_increasing(&b->position) ? ", and wins\n" : "\n");
    return PG_OK;
}

static void list_moves(const narrator *say, const pg_perm *position, const char *title,
                       uint64_t moves)
{
    text_format(say->out, "%s%s first moves:", say->indent, title);
    const char *before = " delete ";
    for (unsigned i = 0; i < position->n; i++) {
        if (moves >> i & 1) {
            text_format(say->out, "%s%u", before, position->entries[i]);
            before = ", ";
        }
    }
    text_add(say->out, before[0] == ',' ? "\n" : " none\n");
}

static pg_status tell_replies(const narrator *say, const pg_perm *position, pg_error *error)
{
    text_format(say->out, "%sBob has a reply to each:\n", say->indent);
    for (unsigned i = 0; i < position->n; i++) {
        board b = {*position, *position};
        text_format(say->out, "%s  if Alice deletes %u, ", say->indent, play(&b, i));
        PG_TRY(tell_move(say, &b, PG_BOB, error));
    }
    return PG_OK;
}

static pg_status tell_best_play(const narrator *say, const pg_perm *position, pg_error *error)
{
    text_format(say->out, "%sBest play:\n", say->indent);
    board b = {*position, *position};
    for (unsigned turn = 0; !pg_perm_is_increasing(&b.position); turn++) {
        text_format(say->out, "%s  ", say->indent);
        PG_TRY(tell_move(say, &b, turn % 2 ? PG_BOB : PG_ALICE, error));
    }
    return PG_OK;
}

pg_status explain_position(pg_context *context, const pg_perm *position, const char *indent,
                           text *out, pg_error *error)
{
    const narrator say = {context, indent, out};
    uint64_t winning;
    PG_TRY(pg_winning_moves(context, position, &winning, error));
    text_format(out, "%s%s wins ", indent, pg_winner_name(winning ? PG_ALICE : PG_BOB));
    text_add_perm(out, position);
    if (pg_perm_is_increasing(position)) {
        text_add(out, ": it is increasing already, so the first player has no move.\n");
        return text_status(out, error);
    }
    text_add(out, ".\n");
    list_moves(&say, position, "Winning", winning);
    list_moves(&say, position, "Losing", ~winning);
    if (!winning)
        PG_TRY(tell_replies(&say, position, error));
    PG_TRY(tell_best_play(&say, position, error));
    return text_status(out, error);
}
