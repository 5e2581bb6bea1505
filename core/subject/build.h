/*
 * Making a user's file ready to run, with the system's own toolchain. The work is done in a
 * temporary folder: the file is never changed, and nothing is written beside it.
 *
 * A file that does not build is PG_BAD_INPUT, with the toolchain's words in `errors`, as printable
 * lines. After any other outcome `errors`, which may be NULL, is empty. A toolchain that is
 * missing, or cannot build even an empty program, is PG_SYSTEM, and so is a solution without a
 * clear entry. A toolchain that only lacks the sanitizers is PG_BAD_INPUT with no `errors`. On
 * failure *built is NULL.
 */
#ifndef PERMGAME_SUBJECT_BUILD_H
#define PERMGAME_SUBJECT_BUILD_H

#include "process/process.h"
#include "subject/language.h"

/* The part of the temporary folder that holds the copies of a user's files. */
#define COPIES_FOLDER "sources"

typedef struct build_names {
    text source;  /* the file that holds the entry, as the user gave it */
    text sources; /* a list of all the source files, likewise */
    text folder;  /* the temporary one, which holds all that was made */
    text pairs;   /* a list: an absolute path or the name of a copy, and then the user's name */
} build_names;

void build_names_add(build_names *names, const char *ours, const char *users);

/* In what a tool or a program printed, writes the user's names for ours, and drops the folder. */
void build_names_restore(const build_names *names, text *output);

#define ADVICE_ON_SEVERAL_FILES "If the solution has several files, name them all with --together."

/* What is run of a solution that has both a main part and the judge's function. */
typedef enum solution_entry {
    ENTRY_BY_RULE, /* a program, if it has code to read input */
    ENTRY_PROGRAM,
    ENTRY_FUNCTION,
} solution_entry;

/* Zero is the default throughout. */
typedef struct build_options {
    process_limits limits; /* of its runs: some runtimes must be told how much memory they have */
    solution_entry entry;
    build_purpose purpose;
    const text *members; /* of a folder, as in the roster */
    const text *variant; /* see subject/variant.h */

    /* The rest is for C and C++ alone. */
    const char *tool; /* in place of the language's compiler, and of the one in its variable */
    bool sanitized;
    bool shared_object;    /* makes that of a plug-in's sources, in place of a program */
    bool separate_objects; /* otherwise two sources of one name share the files that gcov reads */
    const char *const *default_flags; /* go before the user's flags; NULL-terminated */
    const char *const *final_flags;   /* go last, and may be objects or libraries; likewise */
} build_options;

typedef struct build {
    build_names names;
    const language *language; /* NULL for an executable */
    text output;              /* the path of what was made: an executable, or a shared object */
    text command;             /* a list: what runs it, from any directory */
    text environment;         /* a list of NAME=value, for those runs */
    text debugger;            /* a list: the words before `command`, with BUILD_TO_DEBUG */
    text toolchain;           /* its version, and the flags that it was given */
    uint64_t stack;           /* the bytes of stack for those runs */
    bool driven;              /* its main part is our driver */
    bool driven_plugin;       /* that driver calls its permgame_plugin */
    bool has_function;        /* so that --entry function would work */
    directory_layout layout;  /* of the working directory of those runs */
    text crash_hint;          /* a line to show if it crashes */
    text warnings;            /* a list of sentences, on what was passed over */
    unsigned max_n;           /* the largest case that it takes */
} build;

/*
 * Makes a program that reads the judge's format, of a source file, an executable, a plug-in's
 * shared object, or all the sources below a folder.
 */
pg_status build_solution(const char *path, const build_options *options, build **built,
                         text *errors, pg_error *error);

/* Builds a program that does nothing, in the language of `like` and inside its folder. */
pg_status build_empty(const build *like, const build_options *options, build **built,
                      pg_error *error);

/* What build_solution() would take the path for, without building. NULL if it cannot tell. */
const language *build_language(const char *path, const text *members, solution_entry entry);

/* As large as the memory limit, up to 1 GiB; always 1 GiB for the larger frames of sanitizers. */
uint64_t build_stack_size(const build_options *options);

/* PG_BAD_INPUT, with the reason, if a plug-in with such a pg_plugin cannot be used. */
pg_status plugin_check_fields(unsigned long version, bool all_set, pg_error *error);

/* PG_SYSTEM, with the reason, if our driver ended that run because it could not do its job. */
pg_status build_check_driver(const build *built, const process_result *run, pg_error *error);

/* For a build with BUILD_TO_DEBUG. Returns when the user leaves the debugger. */
pg_status debugger_start(const build *built, const text *input, pg_error *error);

/* Removes the folder. Accepts NULL. */
void build_free(build *built);

#endif
