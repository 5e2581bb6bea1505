/* Which moves win, learnt by asking a solver about each position that they lead to. */
#include "system/error.h"

pg_status pg_winning_moves(pg_context *context, const pg_perm *position, uint64_t *moves,
                           pg_error *error)
{
    *moves = 0;
    PG_TRY(pg_perm_validate(position, error));
    if (pg_perm_is_increasing(position))
        return PG_OK;
    pg_perm children[PG_MAX_N];
    pg_winner winners[PG_MAX_N];
    for (unsigned i = 0; i < position->n; i++)
        children[i] = pg_perm_delete(position, i);
    PG_TRY(pg_solve_batch(context, children, position->n, winners, error));
    for (unsigned i = 0; i < position->n; i++)
        *moves |= (uint64_t)(winners[i] == PG_BOB) << i;
    return PG_OK;
}

static bool find_ending_move(const pg_perm *position, unsigned *index)
{
    for (unsigned i = 0; i < position->n; i++) {
        const pg_perm child = pg_perm_delete(position, i);
        if (pg_perm_is_increasing(&child)) {
            *index = i;
            return true;
        }
    }
    return false;
}

pg_status pg_best_move(pg_context *context, const pg_perm *position, unsigned *index,
                       pg_error *error)
{
    PG_TRY(pg_perm_validate(position, error));
    if (pg_perm_is_increasing(position))
        return PG_FAIL(error, PG_BAD_INPUT, "found an increasing position, which has no moves");
    if (find_ending_move(position, index))
        return PG_OK;

    pg_winner outlook;
    PG_TRY(pg_solve(context, position, &outlook, error));
    *index = 0;
    for (unsigned i = 0; i < position->n; i++) {
        const pg_perm child = pg_perm_delete(position, i);
        pg_winner reply = PG_ALICE;
        unsigned ending;
        if (outlook == PG_ALICE)
            PG_TRY(pg_solve(context, &child, &reply, error));
        if (outlook == PG_ALICE ? reply == PG_BOB : !find_ending_move(&child, &ending)) {
            *index = i;
            break;
        }
    }
    return PG_OK;
}
