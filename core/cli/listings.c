/* permgame solvers and permgame families: the two tables, printed. */
#include "cli/commands.h"
#include "support/messages.h"
#include "support/options.h"

static int list_solvers(void *user, const command_line *line)
{
    (void)user;
    (void)line;
    printf("%-10s%-7s%-9s%s\n", "name", "max n", "runs on", "method");
    for (size_t i = 0; i < pg_solver_count(); i++) {
        const pg_solver *solver = pg_solver_at(i);
        printf("%-10s%-7u%-9s%s\n", pg_solver_name(solver), pg_solver_max_n(solver),
               pg_solver_is_vectorized(solver) ? pg_isa_name(pg_isa_best()) : "-",
               pg_solver_method(solver));
    }
    return EXIT_PASS;
}

int solvers_command(const char *const *argv)
{
    const command_syntax syntax = {
        "solvers",
        "Lists the solvers, the largest n of each, and the instruction set that the vector\n"
        "kernels use here. PERMGAME_ISA=scalar, sse2, neon or avx2 caps that.\n",
    };
    return command_run(&syntax, argv, list_solvers, NULL);
}

static int list_families(void *user, const command_line *line)
{
    (void)user;
    (void)line;
    printf("%-22s%-7s%s\n", "name", "n", "members");
    for (size_t i = 0; i < pg_family_count(); i++) {
        const pg_family *family = pg_family_at(i);
        printf("%-22s%u-%-5d%s\n", pg_family_name(family), pg_family_min_n(family), PG_MAX_N,
               pg_family_description(family));
    }
    return EXIT_PASS;
}

int families_command(const char *const *argv)
{
    const command_syntax syntax = {
        "families",
        "Lists the families of input that gen, verify and check draw from.\n",
    };
    return command_run(&syntax, argv, list_families, NULL);
}
