/*
 * Solvers with planted bugs. Linked into a copy of the verify program, they answer to their names
 * in --solvers, and are otherwise simd.
 */
#include <stdlib.h>
#include <string.h>

#include "game/perm.h"
#include "solvers/retrograde.h"
#include "solvers/solver.h"

typedef struct memory {
    uint8_t last_n;
    pg_winner last_answer;
} memory;

typedef pg_winner bug(const pg_perm *perm, pg_winner right, memory *kept);

static pg_winner flip_if(bool condition, pg_winner winner)
{
    return (winner == PG_ALICE) != condition ? PG_ALICE : PG_BOB;
}

/* A planted solver's state is its own memory, then that of simd. */
#define OWN_STATE 64
#define ALL_STATE (OWN_STATE + (24 << 10))

static uint64_t scratch_size(unsigned n)
{
    return pg_kernel_memory(pg_solver_kernel(pg_solver_find("simd"), pg_isa_width(PG_ISA_BEST)), n);
}

static pg_status solve_with(bug *planted, const pg_batch *batch, pg_error *error)
{
    const pg_kernel *honest = pg_solver_kernel(pg_solver_find("simd"), pg_isa_width(PG_ISA_BEST));
    if (honest->state_size > ALL_STATE - OWN_STATE)
        abort();
    pg_batch inner = *batch;
    inner.state = (char *)batch->state + OWN_STATE;
    const pg_status status = honest->solve(&inner, error);
    for (size_t i = 0; status == PG_OK && i < batch->count; i++)
        batch->winners[i] = planted(&batch->cases[i], batch->winners[i], batch->state);
    return status;
}

/* Defines the bug's function, whose body follows, and a kernel around it. */
#define BUG(name)                                                                   \
    static bug name;                                                                \
    static pg_status solve_##name(const pg_batch *batch, pg_error *error)           \
    {                                                                               \
        return solve_with(name, batch, error);                                      \
    }                                                                               \
    static const pg_kernel name##_kernel = {solve_##name, scratch_size, ALL_STATE}; \
    static pg_winner name(const pg_perm *perm, pg_winner right,                     \
                          __attribute__((unused)) memory *kept)

BUG(rare)
{
    const pg_perm unlucky = {8, {5, 2, 8, 1, 7, 3, 6, 4}};
    return flip_if(pg_perm_equal(perm, &unlucky), right);
}

BUG(at_fifteen)
{
    return flip_if(perm->n == 15 && right == PG_BOB, right);
}

/* Wrong wherever three falling entries in a row hold the largest. */
BUG(pattern)
{
    const uint8_t *top = memchr(perm->entries, perm->n, perm->n);
    return flip_if(top + 2 < perm->entries + perm->n && top[1] > top[2], right);
}

/* Repeats its last answer if that was Bob, and for the same size. */
BUG(stale)
{
    const bool repeats = kept->last_n == perm->n && kept->last_answer == PG_BOB && perm->n > 3;
    kept->last_n = perm->n;
    kept->last_answer = right;
    return repeats ? PG_BOB : right;
}

/* The same for a position and its mirror images, so only the other facts can tell. */
BUG(large)
{
    return flip_if(perm->n == 22, right);
}

/* As if a data race: wrong the first time only. */
BUG(once)
{
    static _Atomic bool has_struck;
    const bool strikes = perm->n == 5 && !has_struck;
    has_struck |= strikes;
    return flip_if(strikes, right);
}

#define PLANTED(name)                    \
    {                                    \
#name, "", 36, {140, 0.028, 2 }, \
        {                                \
            &name##_kernel               \
        }                                \
    }

static const pg_solver planted[] = {
    PLANTED(rare),  PLANTED(at_fifteen), PLANTED(pattern),
    PLANTED(stale), PLANTED(large),      PLANTED(once),
};

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
const pg_solver *__real_pg_solver_find(const char *name);
const pg_solver *__wrap_pg_solver_find(const char *name);
void __real_pg_slice_solve(const pg_retrograde *step, uint64_t index, pg_block *slice);
void __wrap_pg_slice_solve(const pg_retrograde *step, uint64_t index, pg_block *slice);

const pg_solver *__wrap_pg_solver_find(const char *name)
{
    for (size_t i = 0; i < PG_COUNT(planted); i++)
        if (strcmp(planted[i].name, name) == 0)
            return &planted[i];
    return __real_pg_solver_find(name);
}

/* One slice of the table for size 10 is all wrong. */
void __wrap_pg_slice_solve(const pg_retrograde *step, uint64_t index, pg_block *slice)
{
    __real_pg_slice_solve(step, index, slice);
    for (size_t i = 0;
         step->n == 10 && index == 1 && getenv("PLANT_IN_TABLE") && i < PG_SLICE_BLOCKS; i++)
        slice[i] = ~slice[i];
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
