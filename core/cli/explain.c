/* permgame explain: one position from the command line. */
#include "cli/commands.h"
#include "io/lexer.h"
#include "subject/subject.h"
#include "support/messages.h"
#include "support/values.h"
#include "text/explanation.h"

/* The numbers as they were typed. Only their order matters to the game. */
typedef struct numbers {
    uint64_t values[PG_MAX_N];
    unsigned count;
} numbers;

static pg_status add_number(const pg_lexer *lexer, pg_token token, numbers *row, pg_error *error)
{
    if (token.kind != PG_TOKEN_NUMBER)
        return pg_lexer_fail(lexer, token, error,
                             ", expected whole numbers from 0 up, such as 4 2 3 1");
    if (row->count == PG_MAX_N)
        return pg_lexer_fail(lexer, token, error, " as entry %d, expected at most %d entries",
                             PG_MAX_N + 1, PG_MAX_N);
    for (unsigned i = 0; i < row->count; i++)
        if (row->values[i] == token.value)
            return pg_lexer_fail(lexer, token, error, " repeated, expected distinct numbers");
    row->values[row->count++] = token.value;
    return PG_OK;
}

static pg_status parse_numbers(const text *words, numbers *row, pg_error *error)
{
    uint8_t no_buffer = 0;
    const pg_reader_options options = {.bytes = words->bytes, .size = words->size};
    pg_lexer lexer;
    pg_lexer_start(&lexer, pg_source_open(&options, &no_buffer, 0));
    const pg_token first = pg_lexer_peek(&lexer, 0);
    do {
        const pg_token token = pg_lexer_take(&lexer);
        if (token.kind != PG_TOKEN_LINE_END)
            PG_TRY(add_number(&lexer, token, row, error));
    } while (pg_lexer_peek(&lexer, 0).kind != PG_TOKEN_END);
    if (row->count == 1 && first.value > 9) /* 4231 is likelier to mean 4 2 3 1 than one entry */
        return pg_lexer_fail(
            &lexer, first, error,
            " alone, expected a position (put spaces or commas between the entries)");
    return PG_OK;
}

/* Numbers the entries 1 to n by size; labels[v - 1] is what was typed for v. */
static pg_status read_position(const command_line *line, pg_perm *position, uint64_t *labels,
                               pg_error *error)
{
    CLEANUP(text_free) text words = {0};
    for (size_t i = 0; i < line->operand_count; i++)
        text_format(&words, i ? " %s" : "%s", line->operands[i]);
    numbers row = {0};
    pg_status status = parse_numbers(&words, &row, error);
    if (status == PG_BAD_INPUT)
        error_in_file(error, "<arguments>");

    *position = (pg_perm){.n = (uint8_t)row.count};
    for (unsigned i = 0; i < row.count; i++) {
        unsigned smaller = 0;
        for (unsigned k = 0; k < row.count; k++)
            smaller += row.values[k] < row.values[i];
        position->entries[i] = (uint8_t)(smaller + 1);
        labels[smaller] = row.values[i];
    }
    return status;
}

typedef struct settings {
    pg_options options;
    const char *solver;
} settings;

static pg_status print_explanation(settings *chosen, const command_line *line, pg_error *error)
{
    pg_perm position;
    uint64_t labels[PG_MAX_N];
    PG_TRY(read_position(line, &position, labels, error));
    CLEANUP(subject_close_pointer) subject *who = NULL;
    PG_TRY(subject_open_solver(chosen->solver, NULL, &who, error));
    chosen->options.solver = subject_solver(who);
    CLEANUP(pg_context_destroy_pointer) pg_context *context = NULL;
    PG_TRY(pg_context_create(&chosen->options, &context, error));
    if (!pg_perm_is_increasing(&position))
        PG_TRY(pg_context_admit(context, position.n, error));
    CLEANUP(text_free) text out = {0};
    PG_TRY(explain_position(context, &position, labels, &out, error));
    return write_results(out.bytes, out.size, error);
}

static int explain(void *user, const command_line *line)
{
    settings *chosen = user;
    if (chosen->options.threads == 0)
        chosen->options.threads = default_threads();
    pg_error error;
    return print_explanation(chosen, line, &error) == PG_OK ? EXIT_PASS : say_error(&error);
}

int explain_command(const char *const *argv)
{
    settings chosen = {.solver = SUBJECT_AUTOMATIC};
    const option options[] = {
        {"solver", "NAME", parse_string, &chosen.solver,
         "one of 'permgame solvers', or a plug-in's path (default: the fastest)"},
        threads_option(&chosen.options.threads),
        {0},
    };
    const command_syntax syntax = {
        "explain ENTRY... [OPTION...]",
        "Shows who wins a position such as 4 2 3 1 or [4,2,3,1], which first moves win and\n"
        "which lose, and a line of best play. The entries are any distinct whole numbers.\n",
        {options},
        .max_operands = SIZE_MAX,
        .examples = {"explain 4 2 3 1"},
    };
    return command_run(&syntax, argv, explain, &chosen);
}
