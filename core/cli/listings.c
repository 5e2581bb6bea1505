/* permgame solvers, families and languages: the three tables, printed. */
#include <unistd.h>

#include "cli/commands.h"
#include "document/document.h"
#include "subject/language.h"

static int print_listing(table *grid)
{
    grid->wrap = isatty(STDOUT_FILENO); /* a script gets one line for each row */
    CLEANUP(document_free) document doc = {0};
    document_table(&doc, grid);
    return document_deliver(&doc, NULL, NULL, 0, EXIT_PASS);
}

static int list_solvers(void *user, const command_line *line)
{
    (void)user;
    (void)line;
    table grid = TABLE_OF(1 << 0 | 1 << 2 | 1 << 3, "name", "max n", "runs on", "method");
    for (size_t i = 0; i < pg_solver_count(); i++) {
        const pg_solver *solver = pg_solver_at(i);
        table_add(&grid, pg_solver_name(solver));
        table_format(&grid, "%u", pg_solver_max_n(solver));
        table_add(&grid, pg_solver_is_vectorized(solver) ? pg_isa_name(pg_isa_best()) : "-");
        table_add(&grid, pg_solver_method(solver));
    }
    return print_listing(&grid);
}

int solvers_command(const char *const *argv)
{
    const command_syntax syntax = {
        "solvers",
        "Lists the solvers, the largest n of each, and the instruction set that the vector\n"
        "kernels use here. PERMGAME_ISA=scalar, sse2, neon, avx2 or avx512 caps that.\n",
        .examples = {"solvers"},
    };
    return command_run(&syntax, argv, list_solvers, NULL);
}

static int list_families(void *user, const command_line *line)
{
    (void)user;
    (void)line;
    table grid = TABLE_OF(1 << 0 | 1 << 1 | 1 << 2, "name", "n", "members");
    for (size_t i = 0; i < pg_family_count(); i++) {
        const pg_family *family = pg_family_at(i);
        table_add(&grid, pg_family_name(family));
        table_format(&grid, "%u-%d", pg_family_min_n(family), PG_MAX_N);
        table_add(&grid, pg_family_description(family));
    }
    return print_listing(&grid);
}

int families_command(const char *const *argv)
{
    const command_syntax syntax = {
        "families",
        "Lists the families of input that gen, verify and check draw from.\n",
        .examples = {"families"},
    };
    return command_run(&syntax, argv, list_families, NULL);
}

static int list_languages(void *user, const command_line *line)
{
    (void)user;
    (void)line;
    table grid = TABLE_OF(~(1U << 2), "name", "extensions", "limit", "driver", "toolchain");
    CLEANUP(text_free) text extensions = {0};
    const language *row;
    for (size_t i = 0; (row = language_at(i)); i++) {
        table_add(&grid, row->name);
        for (const char *const *extension = row->extensions; *extension; extension++)
            text_format(&extensions, "%s%s", extensions.size > 0 ? " " : "", *extension);
        table_add_text(&grid, &extensions);
        table_format(&grid, "%g s", row->judge_seconds);
        table_add(&grid, row->has_driver ? "yes" : "no");
        table_format(&grid, "%s or $%s, from %s", row->tool, row->tool_variable, row->package);
    }
    return print_listing(&grid);
}

int languages_command(const char *const *argv)
{
    const command_syntax syntax = {
        "languages",
        "Lists the languages that a solution may be written in, with the judge's time limit\n"
        "for each, and whether a driver can call its permutationGame without a main part.\n",
        .examples = {"languages"},
    };
    return command_run(&syntax, argv, list_languages, NULL);
}
