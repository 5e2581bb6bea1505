/* Command lines, parsed by popt from one table that also gives the help. */
#ifndef PERMGAME_SUPPORT_OPTIONS_H
#define PERMGAME_SUPPORT_OPTIONS_H

#include "system/error.h"

/* Stores what `word` means in *target, or fails with what it expected. */
typedef pg_status option_parser(const char *word, void *target, pg_error *error);

/*
 * The value's name also says whether the option may be given again. With a comma, as in "A,B", its
 * values add up to one list. With dots, as in "FILE...", each is parsed in turn. Any other option
 * is refused the second time.
 */
typedef struct option {
    const char *name;       /* without the dashes; NULL ends a table */
    const char *value_name; /* NULL for a flag, whose target is a bool */
    option_parser *parse;
    void *target;
    const char *help;
    char letter;
} option;

/* Options that several commands share. Ended by an empty row. */
typedef struct option_group {
    option rows[13];
} option_group;

typedef struct command_syntax {
    const char *usage;       /* after "permgame ": "solve [FILE] [OPTION...]" */
    const char *description; /* paragraphs for --help, ending in a line feed */
    const option *tables[8]; /* so that commands can share a group of options */
    size_t max_operands;
    bool takes_program;      /* the words after "--" are a program and its arguments */
    const char *examples[3]; /* they end the help; each is what follows "permgame " */
} command_syntax;

typedef struct command_line {
    const char *const *operands; /* NULL-terminated */
    size_t operand_count;
    const char *const *program; /* NULL-terminated; NULL without "--" */
} command_line;

/* What a command does once its options are stored. Returns the exit code. */
typedef int command_body(void *settings, const command_line *line);

/*
 * Parses the arguments, of which argv[0] is the command's name, and runs `body`; or prints the
 * help, or the error. Returns the exit code. The strings live until `body` returns.
 */
int command_run(const command_syntax *syntax, const char *const *argv, command_body *body,
                void *settings);

/* One command of a program. `argv` starts with its name and ends with NULL. */
typedef struct command {
    const char *name;
    int (*run)(const char *const *argv);
} command;

/* The main() of a program: runs the command that argv[0] names, then flushes stdout. */
int command_dispatch(const command *commands, size_t count, const char *const *argv);

#endif
