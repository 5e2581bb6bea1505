/* permgame explain: one position from the command line. */
#include <string.h>

#include "cli/commands.h"
#include "support/messages.h"
#include "support/values.h"
#include "text/explanation.h"

static pg_status read_position(const command_line *line, pg_perm *position, pg_error *error)
{
    text words = {0};
    for (size_t i = 0; i < line->operand_count; i++)
        text_format(&words, i ? " %s" : "%s", line->operands[i]);
    pg_status status = text_status(&words, error);
    if (status == PG_OK)
        status = pg_parse_perm(text_string(&words), position, error);
    if (status == PG_BAD_INPUT)
        error_in_file(error, "<arguments>");
    if (status == PG_BAD_INPUT && words.size > 1 && strspn(words.bytes, "0123456789") == words.size)
        pg_error_append(error, " (put spaces or commas between the entries)");
    text_free(&words);
    return status;
}

static int explain(void *user, const command_line *line)
{
    pg_options *options = user;
    if (options->threads == 0)
        options->threads = default_threads();
    pg_perm position;
    pg_context *context = NULL;
    text out = {0};
    pg_error error;
    pg_status status = read_position(line, &position, &error);
    if (status == PG_OK)
        status = pg_context_create(options, &context, &error);
    if (status == PG_OK && !pg_perm_is_increasing(&position))
        status = pg_context_admit(context, position.n, &error);
    if (status == PG_OK)
        status = explain_position(context, &position, "", &out, &error);
    if (status == PG_OK)
        status = write_results(out.bytes, out.size, &error);
    text_free(&out);
    pg_context_destroy(context);
    return status == PG_OK ? EXIT_PASS : say_error(&error);
}

int explain_command(const char *const *argv)
{
    pg_options chosen = {0};
    const option options[] = {
        {"solver", "NAME", parse_solver, &chosen.solver,
         "one of 'permgame solvers' (default: the fastest)"},
        threads_option(&chosen.threads),
        {0},
    };
    const command_syntax syntax = {
        "explain ENTRY... [OPTION...]",
        "Shows who wins a position such as 4 2 3 1 or [4,2,3,1], which first moves win and\n"
        "which lose, and a line of best play.\n",
        {options},
        .max_operands = SIZE_MAX,
    };
    return command_run(&syntax, argv, explain, &chosen);
}
