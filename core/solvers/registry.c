/* The table of solvers, which drives solve, verify, fuzz and bench. */
#include <string.h>

#include "solvers/solver.h"

/* The kernels of a file in vector/, one for each width that this architecture has. */
#if defined(__x86_64__)
#define EVERY_WIDTH(before, name) \
    before name##_64, before name##_128, before name##_256, before name##_512
#elif defined(__aarch64__)
#define EVERY_WIDTH(before, name) before name##_64, before name##_128
#else
#define EVERY_WIDTH(before, name) before name##_64
#endif

extern const pg_kernel pg_rules, pg_memo, pg_bitmask, pg_bottomup, pg_table;
extern const pg_kernel EVERY_WIDTH(, pg_simd), EVERY_WIDTH(, pg_sliced), EVERY_WIDTH(, pg_gambit);

/*
 * The costs are means over uniform input with AVX2, all on the scale of one machine. AVX-512 gains
 * about as much for each of the three that have it, so the same choices suit it.
 */
static const pg_solver solvers[] = {
    /* clang-format off */
    {"rules",    "the game tree, literally, with no memo", 12, {20, 0.1, 4.3},     {&pg_rules}},
    {"memo",     "recursion on lists, with a hash table",  16, {25, 0.2, 2.3},     {&pg_memo}},
    {"bitmask",  "top-down over subsets",                  30, {20, 7, 2},         {&pg_bitmask}},
    {"bottomup", "bottom-up over subsets: the baseline",   32, {20, 6, 2},         {&pg_bottomup}},
    {"simd",     "hundreds of subsets an instruction",     36, {90, 0.026, 2},
                 {EVERY_WIDTH(&, pg_simd)}, .splits_case = true},
    {"sliced",   "hundreds of cases at once, one a bit",   20, {8, 0.005, 2.11},
                 {EVERY_WIDTH(&, pg_sliced)}, .lanes = 256},
    {"table",    "retrograde tables of all permutations",  15, {30, 8e-8, 6},      {&pg_table},
                 .warms_up = true},
    {"gambit",   "proves the win on a smaller game",       36, {50, 0.0165, 1.83},
                 {EVERY_WIDTH(&, pg_gambit)}, .lanes = 1024, .splits_case = true,
                 .built_on = {"simd", "sliced"},
                 .lanes_max_n = 20, .single_cost = {8000, 0.55, 1.53}},
    /* clang-format on */
};

size_t pg_solver_count(void)
{
    return PG_COUNT(solvers);
}

const pg_solver *pg_solver_at(size_t index)
{
    return index < PG_COUNT(solvers) ? &solvers[index] : NULL;
}

const pg_solver *pg_solver_find(const char *name)
{
    for (size_t i = 0; i < PG_COUNT(solvers); i++)
        if (strcmp(solvers[i].name, name) == 0)
            return &solvers[i];
    return NULL;
}

const char *pg_solver_name(const pg_solver *solver)
{
    return solver->name;
}

const char *pg_solver_method(const pg_solver *solver)
{
    return solver->method;
}

unsigned pg_solver_max_n(const pg_solver *solver)
{
    return solver->max_n;
}

bool pg_solver_is_vectorized(const pg_solver *solver)
{
    return solver->kernels[PG_WIDTH_128] != NULL;
}

static double power(double base, unsigned exponent)
{
    double product = 1;
    for (; exponent > 0; exponent /= 2) {
        if (exponent % 2)
            product *= base;
        base *= base;
    }
    return product;
}

static double cost_of_one(const pg_cost *cost, unsigned n)
{
    return cost->fixed + cost->scale * power(cost->growth, n);
}

double pg_solver_cost(const pg_solver *solver, unsigned n, uint64_t count)
{
    if (!solver)
        solver = pg_solver_fastest(n < PG_MAX_N ? n : PG_MAX_N, count);
    double paid = (double)count;
    if (solver->lanes && count % solver->lanes)
        paid += (double)(solver->lanes - count % solver->lanes);
    const double cost = paid * cost_of_one(&solver->cost, n);
    if (!solver->lanes_max_n)
        return cost;
    const double singly = (double)count * cost_of_one(&solver->single_cost, n);
    return n > solver->lanes_max_n || singly < cost ? singly : cost;
}

const pg_solver *pg_solver_fastest(unsigned n, uint64_t count)
{
    const pg_solver *fastest = NULL;
    double least = 0;
    for (const pg_solver *solver = solvers; solver < solvers + PG_COUNT(solvers); solver++) {
        if (n > solver->max_n || solver->warms_up)
            continue;
        const double cost = pg_solver_cost(solver, n, count);
        if (!fastest || cost < least) {
            fastest = solver;
            least = cost;
        }
    }
    return fastest;
}

static bool is_built_on(const pg_solver *solver, const pg_solver *base)
{
    for (size_t i = 0; i < PG_COUNT(solver->built_on) && solver->built_on[i]; i++)
        if (pg_solver_find(solver->built_on[i]) == base)
            return true;
    return false;
}

static bool independent_of_automatic(const pg_solver *solver)
{
    for (unsigned n = 8; n <= PG_MAX_N; n++)
        if (!pg_solvers_independent(solver, pg_solver_fastest(n, 1)) ||
            !pg_solvers_independent(solver, pg_solver_fastest(n, UINT32_MAX)))
            return false;
    return true;
}

bool pg_solvers_independent(const pg_solver *a, const pg_solver *b)
{
    if (a == b)
        return false;
    if (!a || !b)
        return independent_of_automatic(a ? a : b);
    return !is_built_on(a, b) && !is_built_on(b, a);
}
