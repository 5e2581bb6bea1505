#include "text/explanation.h"

#include <inttypes.h>
#include <string.h>

/* A position in play: renumbered for the solver, and with its first numbers for the reader. */
typedef struct board {
    pg_perm position;
    uint64_t shown[PG_MAX_N];
} board;

typedef struct explainer {
    pg_context *context;
    text *out;
} explainer;

/* Returns the number that was deleted. */
static uint64_t play(board *b, unsigned index)
{
    const uint64_t number = b->shown[index];
    b->position = pg_perm_delete(&b->position, index);
    memmove(b->shown + index, b->shown + index + 1, (b->position.n - index) * sizeof number);
    return number;
}

static void add_board(text *out, const board *b)
{
    for (unsigned i = 0; i < b->position.n; i++)
        text_format(out, "%s%" PRIu64, i ? " " : "", b->shown[i]);
}

/* Makes the best move, and writes it down. */
static pg_status add_best_move(const explainer *e, board *b, pg_winner player, pg_error *error)
{
    unsigned index;
    PG_TRY(pg_best_move(e->context, &b->position, &index, error));
    text_format(e->out, "%s deletes %" PRIu64 ", leaving ", pg_winner_name(player), play(b, index));
    add_board(e->out, b);
    text_add(e->out, pg_perm_is_increasing(&b->position) ? ", and wins\n" : "\n");
    return PG_OK;
}

static void add_first_moves(const explainer *e, const board *start, const char *title,
                            uint64_t moves)
{
    text_format(e->out, "%s first moves:", title);
    const char *before = " delete ";
    for (unsigned i = 0; i < start->position.n; i++) {
        if (moves >> i & 1) {
            text_format(e->out, "%s%" PRIu64, before, start->shown[i]);
            before = ", ";
        }
    }
    text_add(e->out, before[0] == ',' ? "\n" : " none\n");
}

static pg_status add_replies(const explainer *e, const board *start, pg_error *error)
{
    text_add(e->out, "Bob has a reply to each:\n");
    for (unsigned i = 0; i < start->position.n; i++) {
        board b = *start;
        text_format(e->out, "  if Alice deletes %" PRIu64 ", ", play(&b, i));
        PG_TRY(add_best_move(e, &b, PG_BOB, error));
    }
    return PG_OK;
}

static pg_status add_best_play(const explainer *e, const board *start, pg_error *error)
{
    text_add(e->out, "Best play:\n");
    board b = *start;
    for (unsigned turn = 0; !pg_perm_is_increasing(&b.position); turn++) {
        text_add(e->out, "  ");
        PG_TRY(add_best_move(e, &b, turn % 2 ? PG_BOB : PG_ALICE, error));
    }
    return PG_OK;
}

pg_status explain_position(pg_context *context, const pg_perm *position, const uint64_t *labels,
                           text *out, pg_error *error)
{
    const explainer *e = &(explainer){context, out};
    uint64_t winning;
    PG_TRY(pg_winning_moves(e->context, position, &winning, error));
    board start = {*position};
    for (unsigned i = 0; i < position->n; i++)
        start.shown[i] = labels ? labels[position->entries[i] - 1] : position->entries[i];

    text_format(e->out, "%s wins ", pg_winner_name(winning ? PG_ALICE : PG_BOB));
    add_board(e->out, &start);
    if (pg_perm_is_increasing(position)) {
        text_add(e->out, ": it is increasing already, so the first player has no move.\n");
        return PG_OK;
    }
    text_add(e->out, ".\n");
    add_first_moves(e, &start, "Winning", winning);
    add_first_moves(e, &start, "Losing", ~winning);
    if (!winning)
        PG_TRY(add_replies(e, &start, error));
    return add_best_play(e, &start, error);
}
