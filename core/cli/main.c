/* Finds the command. Most live in other programs, so that solving loads none of their libraries. */
#include <string.h>
#include <unistd.h>

#include "cli/commands.h"
#include "support/messages.h"
#include "support/options.h"
#include "support/own_programs.h"

/* In the order of --help: the everyday commands come first. */
static const struct entry {
    command command;
    const char *summary;
    const char *program; /* the one that has the command, if this one does not */
} entries[] = {
    {{"check"}, "check your own solution, in any language", "permgame-verify"},
    {{"run"}, "run or debug your own solution on one input", "permgame-verify"},
    {{"fuzz"}, "fuzz your own solution in C or C++", "permgame-fuzz"},
    {{"bench"}, "time the solvers, or your own solution", "permgame-bench"},
    {{"compare"}, "tell whether a solution has become slower", "permgame-bench"},
    {{"suite"}, "write tests for a judge or a CI job", "permgame-verify"},
    {{"report"}, "draw results as an HTML page", "permgame-bench"},
    {{"solve", solve_command}, "answer a file in the judge's format"},
    {{"explain", explain_command}, "show who wins a position, and how"},
    {{"gen", gen_command}, "write random input"},
    {{"verify"}, "cross-check the solvers", "permgame-verify"},
    {{"census"}, "count the wins over all permutations", "permgame-verify"},
    {{"merge"}, "join the reports of a verify that ran in parts", "permgame-verify"},
    {{"solvers", solvers_command}, "list the solvers"},
    {{"families", families_command}, "list the families of input"},
    {{"languages", languages_command}, "list the languages of solutions"},
};

static int print_help(void)
{
    puts("Usage: permgame COMMAND [ARG...]\n"
         "       permgame < FILE\n\n"
         "Solvers and checkers for the permutation game: Alice and Bob take turns deleting\n"
         "one entry of a permutation, and whoever leaves it increasing wins.\n\n"
         "Commands:");
    for (size_t i = 0; i < PG_COUNT(entries); i++)
        printf("  %-11s%s\n", entries[i].command.name, entries[i].summary);
    puts("\n'permgame COMMAND --help' lists a command's options; --version names the release.\n"
         "Exit codes: 0 nothing found, 1 a finding, 2 bad usage or input, 3 no verdict.\n\n"
         "Examples:\n"
         "  permgame check solution.cpp\n"
         "  permgame explain 4 2 3 1");
    return finish_results(EXIT_PASS);
}

/* `argv` starts with the name of the command. */
static int run(const char *const *argv)
{
    for (const struct entry *entry = entries; entry < entries + PG_COUNT(entries); entry++) {
        if (strcmp(argv[0], entry->command.name) != 0)
            continue;
        if (!entry->program)
            return command_dispatch(&entry->command, 1, argv);
        pg_error error;
        own_program_exec(entry->program, argv, &error);
        if (strcmp(entry->program, "permgame-bench") == 0)
            pg_error_append(&error, "; it is built when Google Benchmark 1.7 or later is "
                                    "installed (libbenchmark-dev)");
        return say_error(&error);
    }
    if (access(argv[0], F_OK) == 0)
        say("found a file, expected a command; to answer it, put 'solve' before its name");
    else
        say("found '%s', expected a command; see 'permgame --help'", argv[0]);
    return EXIT_USAGE;
}

static bool is(const char *word, const char *spelling, const char *other)
{
    return strcmp(word, spelling) == 0 || strcmp(word, other) == 0;
}

int main(int argc, char **argv)
{
    if (argc < 2 && isatty(STDIN_FILENO))
        return print_help();
    if (argc < 2)
        return run((const char *[]){"solve", NULL});
    if (is(argv[1], "--version", "version")) {
        printf("permgame %s\n", pg_version());
        return finish_results(EXIT_PASS);
    }
    if (argc > 2 && is(argv[1], "--help", "help"))
        return run((const char *[]){argv[2], "--help", NULL});
    if (is(argv[1], "--help", "help") || strcmp(argv[1], "-h") == 0)
        return print_help();
    if (argv[1][0] == '-') { /* options of the bare form */
        argv[0] = (char[]){"solve"};
        return run((const char *const *)argv);
    }
    return run((const char *const *)argv + 1);
}
