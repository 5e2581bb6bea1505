/*
 * Solvers with planted bugs. Linked into a copy of the verify program, they answer to their names
 * in --solvers, and are otherwise simd. The variable PLANT names a change to the real solvers.
 */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "game/perm.h"
#include "solvers/context.h"
#include "solvers/retrograde.h"
#include "subject/subject.h"

typedef struct memory {
    uint8_t last_n;
    pg_winner last_answer;
    size_t place; /* of the case in its batch */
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
    for (size_t i = 0; status == PG_OK && i < batch->count; i++) {
        ((memory *)batch->state)->place = i;
        batch->winners[i] = planted(&batch->cases[i], batch->winners[i], batch->state);
    }
    return status;
}

/* Defines the bug's function, whose body follows, and a kernel around it. */
#define BUG(name)                                                                       \
    static bug name;                                                                    \
    static pg_status solve_##name(const pg_batch *batch, pg_error *error)               \
    {                                                                                   \
        return solve_with(name, batch, error);                                          \
    }                                                                                   \
    static const pg_kernel name##_kernel = {solve_##name, scratch_size, ALL_STATE};     \
    static pg_winner name(__attribute__((unused)) const pg_perm *perm, pg_winner right, \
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

/* Wrong after a larger case, which in a plan of one size only the facts put to it. */
BUG(after_larger)
{
    const bool wrong = kept->last_n > perm->n;
    kept->last_n = perm->n;
    return flip_if(wrong, right);
}

/* Wrong on a padded case of 9 once the process has met more cases of 7 than the facts alone ask. */
BUG(worn)
{
    static unsigned sevens;
    sevens += perm->n == 7;
    return flip_if(perm->n == 9 && sevens > 120, right);
}

/* The same for a position and its mirror images, so only the other facts can tell. */
BUG(large)
{
    return flip_if(perm->n == 22, right);
}

/* True the first time in this directory, whichever process asks. */
static bool is_first_time(void)
{
    return mkdir("happened", 0777) == 0;
}

/* As if by a data race. */
BUG(once)
{
    return flip_if(perm->n == 5 && is_first_time(), right);
}

BUG(crashes_once)
{
    if (perm->n == 5 && is_first_time())
        raise(SIGSEGV);
    return right;
}

static bool starts_with_largest(const pg_perm *perm)
{
    return perm->n >= 5 && perm->entries[0] == perm->n;
}

BUG(crashes)
{
    if (starts_with_largest(perm))
        raise(SIGSEGV);
    return right;
}

BUG(spins)
{
    for (volatile bool stuck = starts_with_largest(perm); stuck;)
        continue;
    return right;
}

BUG(last_lane)
{
    return flip_if(kept->place % 256 == 255, right);
}

#define PLANTED(name)                   \
    {                                   \
#name, "", 36, {90, 0.026, 2 }, \
        {                               \
            &name##_kernel              \
        }                               \
    }

static const pg_solver planted[] = {
    PLANTED(rare),  PLANTED(at_fifteen), PLANTED(pattern),      PLANTED(stale),
    PLANTED(large), PLANTED(once),       PLANTED(crashes),      PLANTED(crashes_once),
    PLANTED(spins), PLANTED(last_lane),  PLANTED(after_larger), PLANTED(worn),
};

/* A right solver that the real table lacks, and cheap enough to change every plan. */
BUG(added)
{
    return right;
}

static const pg_solver added_solver = {"added", "", 20, {10, 0.001, 2}, {&added_kernel}};

static bool is_planted(const char *change)
{
    const char *wanted = getenv("PLANT");
    return wanted && strcmp(wanted, change) == 0;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
const pg_solver *__real_pg_solver_find(const char *name);
const pg_solver *__wrap_pg_solver_find(const char *name);
size_t __real_pg_solver_count(void);
size_t __wrap_pg_solver_count(void);
const pg_solver *__real_pg_solver_at(size_t index);
const pg_solver *__wrap_pg_solver_at(size_t index);
__typeof__(pg_solve_valid) __real_pg_solve_valid, __wrap_pg_solve_valid;
__typeof__(pg_winning_moves) __real_pg_winning_moves, __wrap_pg_winning_moves;
void __real_pg_slice_solve(const pg_retrograde *step, uint64_t index, pg_block *slice);
void __wrap_pg_slice_solve(const pg_retrograde *step, uint64_t index, pg_block *slice);

const pg_solver *__wrap_pg_solver_find(const char *name)
{
    for (size_t i = 0; i < PG_COUNT(planted); i++)
        if (strcmp(planted[i].name, name) == 0)
            return &planted[i];
    return strcmp(name, added_solver.name) == 0 ? &added_solver : __real_pg_solver_find(name);
}

size_t __wrap_pg_solver_count(void)
{
    return __real_pg_solver_count() + is_planted("new-solver");
}

const pg_solver *__wrap_pg_solver_at(size_t index)
{
    const bool is_added = is_planted("new-solver") && index == __real_pg_solver_count();
    return is_added ? &added_solver : __real_pg_solver_at(index);
}

/* simd crashes whenever it has threads, or is wrong at every width on some large cases. */
pg_status __wrap_pg_solve_valid(pg_context *context, const pg_perm *cases, size_t count,
                                pg_winner *winners, pg_error *error)
{
    const bool simd = context->options.solver == __real_pg_solver_find("simd");
    if (simd && context->options.threads > 1 && is_planted("threads"))
        raise(SIGILL);
    PG_TRY(__real_pg_solve_valid(context, cases, count, winners, error));
    const bool wrong_when_large = simd && is_planted("large");
    for (size_t i = 0; wrong_when_large && i < count; i++)
        winners[i] = flip_if(cases[i].n >= 25 && cases[i].entries[0] == 7, winners[i]);
    return PG_OK;
}

/* The first move of a case of size 4 is misjudged. */
pg_status __wrap_pg_winning_moves(pg_context *context, const pg_perm *position, uint64_t *moves,
                                  pg_error *error)
{
    PG_TRY(__real_pg_winning_moves(context, position, moves, error));
    *moves ^= position->n == 4 && is_planted("moves");
    return PG_OK;
}

/* One slice of the table for size 10 is all wrong. */
void __wrap_pg_slice_solve(const pg_retrograde *step, uint64_t index, pg_block *slice)
{
    __real_pg_slice_solve(step, index, slice);
    const bool wrong = step->n == 10 && index == 1 && is_planted("table");
    for (size_t i = 0; wrong && i < PG_SLICE_BLOCKS; i++)
        slice[i] = ~slice[i];
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

__typeof__(session_run) real_session_run __asm__("__real_session_run");
__typeof__(session_run) planted_session_run __asm__("__wrap_session_run");

/* A program may say how long it is to seem to have taken, so that no test depends on a clock. */
pg_status planted_session_run(session *s, const pg_perm *cases, size_t count, pg_winner *winners,
                              run_result *result, pg_error *error)
{
    static const char words[] = "pretend seconds: ";
    PG_TRY(real_session_run(s, cases, count, winners, result, error));
    const char *said = strstr(text_string(&result->process.stderr_text), words);
    if (said)
        result->process.cpu_seconds = strtod(said + strlen(words), NULL);
    return PG_OK;
}
