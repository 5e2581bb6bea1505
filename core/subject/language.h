/* The languages that a solution may be written in. Each is a row of the table in language.c. */
#ifndef PERMGAME_SUBJECT_LANGUAGE_H
#define PERMGAME_SUBJECT_LANGUAGE_H

#include "text/text.h"

#define JUDGE_FUNCTION "permutationGame"
#define PLUGIN_SYMBOL "permgame_plugin"

/* Every comment starts with one of these, and no string does. */
#define COMMENT_STARTS "/#;="

struct builder;

/* Extended regular expressions that find things in the text of a language. */
typedef struct language_syntax {
    const char *comment;
    const char *string;
    const char *import; /* a statement that may name another file */

    /* These see neither comments nor strings. */
    const char *main_part;
    const char *function; /* the definition of the judge's function */
    const char *reads;    /* code to read input */
    const char *may_read; /* code that can do anything; it counts in a file with a main part */
} language_syntax;

typedef enum build_purpose {
    BUILD_TO_JUDGE,
    BUILD_TO_DEBUG,
    BUILD_TO_PROFILE,
    BUILD_PURPOSES,
} build_purpose;

/* A field that says "template" is written as languages/builder.h describes. */
typedef struct language {
    const char *name;
    const char *extensions[6]; /* NULL-terminated. Of two rows with one extension, the first wins */
    double judge_seconds;      /* the judge's time limit */
    unsigned judge_mebibytes;  /* its memory limit */
    const language_syntax *syntax;
    const char *empty; /* a program that does nothing; if that fails, the machine is at fault */

    const char *tool; /* the compiler or the interpreter, unless tool_variable is set */
    const char *tool_variable;
    const char *version_option;
    const char *package;  /* what to install to get the tool */
    const char *stand_in; /* the name of the row that serves if the tool is missing */
    const char *runner;   /* what runs the compiler's output, unless runner_variable is set */
    const char *runner_variable;

    const char *flags;             /* template: those that a report shows */
    const char *flags_variable;    /* for the user's flags, which follow ours */
    const char *versions[6];       /* flags that choose a version of the language, tried in order */
    const char *build;             /* template: compiles the files, or checks their syntax */
    const char *run;               /* template: runs the whole program */
    const char *build_environment; /* template: NAME=value for the tool */
    const char *run_environment;   /* template: NAME=value for the program */
    const char *purpose_flags[BUILD_PURPOSES]; /* template: they follow the user's flags */
    const char *debugger;     /* template: what goes before the command that runs the program */
    const char *project_file; /* copied along with several sources, if their folder has it */

    /* For a solution that is the judge's function alone. */
    const char *imports;      /* those of the judge's template, as one line that we put in */
    const char *wrapper;      /* opens the template's class, for a function that is in none */
    const char *driver_build; /* template: what follows `build` */
    const char *driver;       /* template: what runs in place of `run`, if that differs */

    /* Builds the solution, where the templates alone cannot. */
    pg_status (*own_steps)(struct builder *b, pg_error *error);
    const char *heap_full; /* what its runtime prints when the heap that we gave it is full */
    bool is_script;        /* its sources are loaded as it runs, and its top level is a main part */
    bool needs_copies; /* the tool reads a meaning into the names of files, or writes beside them */
    bool refuses_mark; /* it gets copies if a source needs one, as for a byte-order mark */
    bool needs_main_part; /* the compiler would not say that there is none */
    bool is_native;       /* it is compiled to machine code beforehand, so no JIT has to warm up */
    bool has_driver;
    bool sanitizable;
} language;

/* The judge's memory limit, in bytes. */
static inline uint64_t language_judge_memory(const language *row)
{
    return row->judge_mebibytes * PG_MIB;
}

/* The rows in order, and NULL after the last. */
const language *language_at(size_t index);

/* The row of that name, which must exist. */
const language *language_named(const char *name);

/* By the extension alone. NULL if that is unknown. */
const language *language_of(const char *path);

/* Appends a paragraph for a command's help, which names them all. */
void languages_describe(text *out);

/* The end of a file's name from its last dot on, or "". */
const char *extension_of(const char *path);

/* Whether it is compiled code, or a script with a #! line. */
bool starts_like_a_program(const char *path);

/* Whether it is a shared library, under any name, or has the extension .so. */
bool is_shared_object(const char *path);

/* PG_BAD_INPUT, with the reason, unless `path` is a source file that we know or an executable. */
pg_status solution_check_path(const char *path, pg_error *error);

#endif
