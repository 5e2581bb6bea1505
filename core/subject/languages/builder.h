/* One build in progress, and the steps that all languages share. */
#ifndef PERMGAME_SUBJECT_LANGUAGES_BUILDER_H
#define PERMGAME_SUBJECT_LANGUAGES_BUILDER_H

#include "process/words.h"
#include "subject/build.h"
#include "subject/languages/entry.h"

typedef struct builder {
    const build_options *options;
    build *built;
    source_set sources;
    source_file *main;        /* the entry, which is the first of them */
    const char *version_flag; /* the one of the language's `versions` that is being tried */
    bool copied;              /* the tools get copies of the sources */
    text tool;                /* a list: the compiler or the interpreter, such as $CC */
    text flags;               /* a list: the user's flags for it, such as $CFLAGS */
    text link_flags;          /* a list: $LDFLAGS and $LDLIBS */
    text objects;             /* a list: what was compiled ahead of the entry */
    text version;             /* of the tool */
    text command;             /* a list: what builder_run() will run */
    text environment;         /* a list of NAME=value, for the tools */
    process_result run;       /* of the last command */
    text errors;              /* the words of the first command that refused the file */
} builder;

/* ---- Files in the build's folder ---------------------------------------------------------- */

/* Adds the path of one to a list. */
void builder_add_path(const builder *b, text *list, const char *name);

/* `name` may have folders in it. */
pg_status builder_write(const builder *b, const char *name, const char *content, pg_error *error);

/* Writes a stand-in for a user's file, in COPIES_FOLDER. Messages will name the user's file. */
pg_status builder_write_copy(builder *b, const source_file *file, const char *name,
                             const text *content, pg_error *error);

/* The text of a file in core/subject/drivers, or of permgame/permgame.h. */
const char *driver_text(const char *name);

/* Writes that text under that name. */
pg_status builder_write_driver(const builder *b, const char *name, pg_error *error);

/* ---- Sources ------------------------------------------------------------------------------ */

/* Whether a source is built with the entry: not if it has a rival main part or function. */
bool builder_takes(const builder *b, const source_file *file);

/*
 * Puts the template's imports into the text of the entry, and its class around a function that is
 * in none. They take no line of their own, so that the numbers of lines stay the user's.
 */
void builder_complete_function(builder *b);

/* Appends the package of a source in Java or Kotlin, as "a.b.". */
void builder_add_package(const source_file *file, text *out);

/* ---- Tools -------------------------------------------------------------------------------- */

/* Turns to that language, and asks its tool for its version. PG_SYSTEM if the tool is missing. */
pg_status builder_use(builder *b, const language *row, pg_error *error);

/* Starts a new command with the tool, and returns it. */
text *builder_start(builder *b);

/*
 * Runs the command in `directory`, or in ours if that is NULL. PG_BAD_INPUT if it fails by its
 * own choice, as a compiler does for a mistake in the file.
 */
pg_status builder_run(builder *b, const char *directory, pg_error *error);

/* PG_BAD_INPUT: the file does not build, for that reason, unless a tool has given one before. */
pg_status builder_refuse(builder *b, const char *reason);

/* PG_SYSTEM: `what` went wrong, as the last command shows, and the file is not to blame. */
pg_status builder_fail(builder *b, const char *what, pg_error *error);

/* Describes the toolchain by its version and these flags. */
void builder_describe(builder *b, const text *flags);

/* ---- The program -------------------------------------------------------------------------- */

/* The memory for which to size a runtime's heap and stack. */
uint64_t builder_memory(const builder *b);

/* Runs the command as the program will be run, and leaves how it ended in b->run. */
pg_status builder_try(builder *b, const char *input, pg_error *error);

/* ---- Templates ------------------------------------------------------------------------------- */

/*
 * The templates in a language's row. A template is words between spaces, and no shell reads it.
 * These stand for any number of words:
 *
 *   {tool} {runner}  the commands of the row, or those in its variables
 *   {flags}          the row's flags, and then the user's
 *   {version}        the one of the row's versions that is being tried
 *   {main}           the entry
 *   {sources}        that one, and all others without a main part
 *   {siblings}       those of them that are in its folder
 *
 * These may be a part of a word:
 *
 *   {folder}         the build's temporary folder
 *   {output}         a path in it for an executable
 *   {entry_folder}   the folder of {main}
 *   {mode}           for the driver of a script: see drivers/driver.py
 *   {kind}           what the solution is: "program", "function" or "plugin"
 *   {file:NAME}      the path of a file from core/subject/drivers, which is written to that folder
 *   {memory_mib}     the memory limit; template.c lists the other sizes of heaps and stacks
 */

/* Adds the words to a list. The template may be NULL. */
pg_status template_expand(builder *b, const char *template, text *words, pg_error *error);

/* Describes the toolchain by its version and its {flags}. */
pg_status template_describe(builder *b, pg_error *error);

/* ---- Building: each of these fills in b->built, and fails as build.h says -------------------- */

#define EMPTY_C "#include <stdlib.h>\nint main(void) { return EXIT_SUCCESS; }\n"

/* With nothing but the language's row. */
pg_status build_by_templates(builder *b, pg_error *error);

/* What no template can say. */
pg_status build_native(builder *b, pg_error *error);
pg_status build_loader(builder *b, pg_error *error); /* a driver that loads a shared object */
pg_status build_java(builder *b, pg_error *error);
pg_status build_php(builder *b, pg_error *error);
pg_status build_python(builder *b, pg_error *error);

#endif
