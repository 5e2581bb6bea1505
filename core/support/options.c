#include "support/options.h"

#include <assert.h>
#include <popt.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/messages.h"
#include "system/cpu.h"
#include "text/list.h"

#define MAX_OPTIONS 96
#define HELP_COLUMN 27
#define HELP_WIDTH 80

typedef struct parser {
    const command_syntax *syntax;
    const option *rows[MAX_OPTIONS]; /* popt knows row i by the value i + 1 */
    size_t row_count;
    struct poptOption table[MAX_OPTIONS + 1];
    poptContext popt;
    text values[MAX_OPTIONS]; /* for each row, a list of what it was given; "" for a flag */
} parser;

static void add_rows(parser *p, const option *row)
{
    for (; row && row->name; row++) {
        assert(p->row_count < MAX_OPTIONS);
        p->rows[p->row_count] = row;
        p->table[p->row_count] = (struct poptOption){
            .longName = row->name,
            .shortName = row->letter,
            .argInfo = row->value_name ? POPT_ARG_STRING : POPT_ARG_NONE,
            .val = (int)p->row_count + 1,
        };
        p->row_count++;
    }
}

static void print_row(const option *row)
{
    int column = printf(row->letter ? "  -%c, " : "  ", row->letter);
    column += printf("--%s %s", row->name, row->value_name ? row->value_name : "");
    bool first = true;
    for (const char *word = row->help; *word; first = false) {
        const int length = (int)strcspn(word, " ");
        if (first ? column >= HELP_COLUMN : column + 1 + length > HELP_WIDTH)
            column = printf("\n") - 1;
        column +=
            printf("%*s%.*s", column < HELP_COLUMN ? HELP_COLUMN - column : 1, "", length, word);
        word += length + (word[length] == ' ');
    }
    putchar('\n');
}

static int print_help(const parser *p)
{
    printf("Usage: permgame %s\n\n%s\nOptions:\n", p->syntax->usage, p->syntax->description);
    for (size_t i = 0; i < p->row_count; i++)
        print_row(p->rows[i]);
    puts("\nExamples:");
    for (size_t i = 0; i < PG_COUNT(p->syntax->examples) && p->syntax->examples[i]; i++)
        printf("  permgame %s\n", p->syntax->examples[i]);
    return EXIT_PASS;
}

/* The values of an option that takes a comma-separated list are joined into one such list. */
static pg_status collect_values(parser *p, pg_error *error)
{
    int found;
    while ((found = poptGetNextOpt(p->popt)) > 0) {
        const option *row = p->rows[found - 1];
        const char *form = row->value_name ? row->value_name : "";
        text *values = &p->values[found - 1];
        CLEANUP(free_pointer) char *value = poptGetOptArg(p->popt);
        if (values->size > 0 && strchr(form, ','))
            values->bytes[values->size - 1] = ',';
        else if (values->size > 0 && !strstr(form, "..."))
            return PG_FAIL(error, PG_BAD_INPUT, "found --%s twice, expected it once", row->name);
        text_add_item(values, row->value_name ? allocated(value) : "");
        if (!row->value_name)
            *(bool *)row->target = true;
    }
    if (found < -1)
        return PG_FAIL(error, PG_BAD_INPUT, "%s: %s", poptBadOption(p->popt, 0),
                       poptStrerror(found));
    return PG_OK;
}

static pg_status store_options(parser *p, pg_error *error)
{
    PG_TRY(collect_values(p, error));
    for (size_t i = 0; i < p->row_count; i++) {
        const option *row = p->rows[i];
        for (const char *value = NULL; (value = text_next_item(&p->values[i], value));) {
            if (row->value_name && row->parse(value, row->target, error) != PG_OK) {
                pg_error_prefix(error, "--%s: ", row->name);
                return error->status;
            }
        }
    }
    return PG_OK;
}

static pg_status collect_operands(const parser *p, command_line *line, pg_error *error)
{
    static const char *const none[] = {NULL};
    const char *const *operands = poptGetArgs(p->popt);
    line->operands = operands ? operands : none;
    while (line->operands[line->operand_count])
        line->operand_count++;
    if (line->operand_count > p->syntax->max_operands)
        return PG_FAIL(error, PG_BAD_INPUT, "unexpected argument '%s'%s",
                       line->operands[p->syntax->max_operands],
                       p->syntax->takes_program ? "; a program goes after --" : "");
    if (line->program && !line->program[0])
        return PG_FAIL(error, PG_BAD_INPUT, "expected a program after --");
    return PG_OK;
}

/*
 * With POSIXLY_CORRECT set, popt would take the options after an operand for operands. The
 * environment is hidden from popt alone: a program under test still sees all of it.
 */
static poptContext open_context(int argc, const char *const *argv, const struct poptOption *table)
{
    char **const environment = environ;
    char *none[] = {NULL};
    environ = none;
    poptContext popt = poptGetContext(NULL, argc, (const char **)argv, table, POPT_CONTEXT_NO_EXEC);
    environ = environment;
    return popt;
}

static void parser_free(parser *p)
{
    for (size_t i = 0; i < p->row_count; i++)
        text_free(&p->values[i]);
    poptFreeContext(p->popt);
}

int command_run(const command_syntax *syntax, const char *const *argv, command_body *body,
                void *settings)
{
    bool wants_help = false;
    const option help[] = {{"help", NULL, NULL, &wants_help, "show this help", 'h'}, {0}};
    CLEANUP(parser_free) parser p = {.syntax = syntax};
    for (size_t i = 0; i < PG_COUNT(syntax->tables); i++)
        add_rows(&p, syntax->tables[i]);
    add_rows(&p, help);

    int argc = 1;
    while (argv[argc] && !(syntax->takes_program && strcmp(argv[argc], "--") == 0))
        argc++;
    command_line line = {.program = argv[argc] ? argv + argc + 1 : NULL};
    p.popt = allocated(open_context(argc, argv, p.table));

    pg_error error;
    const bool parsed =
        store_options(&p, &error) == PG_OK && collect_operands(&p, &line, &error) == PG_OK;
    if (wants_help)
        return print_help(&p);
    if (parsed)
        return body(settings, &line);
    const int code = say_error(&error);
    if (code == EXIT_USAGE)
        fprintf(stderr, "See 'permgame %s --help'.\n", argv[0]);
    return code;
}

int command_dispatch(const command *commands, size_t count, const char *const *argv)
{
    const char *cap = getenv("PERMGAME_ISA");
    pg_isa isa;
    if (cap && cap[0] && !pg_isa_parse(cap, &isa)) {
        say("PERMGAME_ISA: found '%s', expected scalar, sse2, neon, avx2 or avx512", cap);
        return EXIT_USAGE;
    }
    signal(SIGXFSZ, SIG_IGN); /* a write past `ulimit -f` then fails like any other */
    for (size_t i = 0; argv[0] && i < count; i++)
        if (strcmp(argv[0], commands[i].name) == 0)
            return finish_results(commands[i].run(argv));
    say("found '%s', expected a command; see 'permgame --help'", argv[0] ? argv[0] : "");
    return EXIT_USAGE;
}
