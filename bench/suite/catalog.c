#include "suite/catalog.h"

#include "suite/workload.h"
#include "system/cpu.h"

/* The most that one case may cost, by default and at a size that was asked for. */
#define DEFAULT_LIMIT_NS 2e8
#define CHOSEN_LIMIT_NS 5e9

static const unsigned default_sizes[] = {6, 8, 10, 12, 15, 18, 21, 24};

static pg_status add_solver(const char *word, void *set, pg_error *error)
{
    const pg_solver *solver;
    PG_TRY(parse_solver(word, &solver, error));
    for (size_t i = 0; i < pg_solver_count(); i++)
        *(uint64_t *)set |= (uint64_t)(pg_solver_at(i) == solver) << i;
    return PG_OK;
}

static pg_status add_family(const char *word, void *set, pg_error *error)
{
    const pg_family *family;
    PG_TRY(parse_family(word, &family, error));
    for (size_t i = 0; i < pg_family_count(); i++)
        *(uint64_t *)set |= (uint64_t)(pg_family_at(i) == family) << i;
    return PG_OK;
}

pg_status parse_solver_set(const char *word, void *target, pg_error *error)
{
    return parse_list(word, add_solver, target, error);
}

pg_status parse_family_set(const char *word, void *target, pg_error *error)
{
    return parse_list(word, add_family, target, error);
}

static bool has_size(const selection *chosen, unsigned n)
{
    if (chosen->sizes.min != 0)
        return n >= chosen->sizes.min && n <= chosen->sizes.max;
    for (size_t i = 0; i < PG_COUNT(default_sizes); i++)
        if (default_sizes[i] == n)
            return !chosen->with_program || n <= PG_JUDGE_MAX_N;
    return false;
}

static bool is_default(const selection *chosen)
{
    return !chosen->solvers && !chosen->families && !chosen->sizes.min && !chosen->with_program;
}

bool selection_has(const selection *chosen, const pg_family *family, unsigned n)
{
    if (n < pg_family_min_n(family) || !has_size(chosen, n))
        return false;
    if (chosen->families == 0)
        return family == pg_family_find(DEFAULT_FAMILY) ||
               (is_default(chosen) && n == PG_JUDGE_MAX_N);
    for (size_t i = 0; i < pg_family_count(); i++)
        if (pg_family_at(i) == family)
            return chosen->families >> i & 1;
    return false;
}

static void list_solvers(const selection *chosen, const pg_family *family, text *names)
{
    const double limit = chosen->sizes.min ? CHOSEN_LIMIT_NS : DEFAULT_LIMIT_NS;
    for (size_t i = 0; i < pg_solver_count(); i++) {
        const pg_solver *solver = pg_solver_at(i);
        if (chosen->solvers && !(chosen->solvers >> i & 1))
            continue;
        for (unsigned n = 1; n <= pg_solver_max_n(solver); n++) {
            if (!selection_has(chosen, family, n) || pg_solver_cost(solver, n, 1) > limit)
                continue;
            text_format(names, "solve/%s/%s/%u", pg_solver_name(solver), pg_family_name(family), n);
            text_add_item(names, "");
        }
    }
}

/* Powers of two, and then every CPU. */
static void list_pool(const char *solver, text *names)
{
    const unsigned cpus = pg_cpu_count();
    for (unsigned threads = 1; threads < 2 * cpus; threads *= 2) {
        text_format(names, "pool/%s/" DEFAULT_FAMILY "/%u/%u", solver, PG_JUDGE_MAX_N,
                    threads < cpus ? threads : cpus);
        text_add_item(names, "");
    }
}

void catalog_list(const selection *chosen, text *names)
{
    for (size_t i = 0; i < pg_family_count(); i++)
        list_solvers(chosen, pg_family_at(i), names);
    if (!is_default(chosen))
        return;
    text_format(names, "parse/" DEFAULT_FAMILY "/%u", PG_JUDGE_MAX_N);
    text_add_item(names, "");
    for (size_t i = 0; i < pg_family_count(); i++) {
        if (!selection_has(chosen, pg_family_at(i), PG_JUDGE_MAX_N))
            continue;
        text_format(names, "generate/%s/%u", pg_family_name(pg_family_at(i)), PG_JUDGE_MAX_N);
        text_add_item(names, "");
    }
    list_pool(BASELINE_SOLVER, names);
    list_pool(FASTEST_SOLVER, names);
}
