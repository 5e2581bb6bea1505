/*
 * The templates in a language's row. A template is words between spaces, and no shell reads it.
 * These stand for any number of words:
 *
 *   {tool} {runner}  the commands of the row, or those in its variables
 *   {flags}          the row's flags, and then the user's
 *   {version}        the one of the row's versions that is being tried
 *   {main}           the source that holds the entry
 *   {sources}        that one, and all others without a main part
 *   {siblings}       those of them that are in its folder
 *
 * These may be a part of a word:
 *
 *   {folder}         the build's temporary folder
 *   {output}         a path in it for an executable
 *   {kind}           what the solution is: "program", "function" or "plugin"
 *   {file:NAME}      the path of a file from core/subject/drivers, which is written to that folder
 *   {memory_mib}     the memory limit; template.c lists the other sizes of heaps and stacks
 */
#ifndef PERMGAME_SUBJECT_LANGUAGES_TEMPLATE_H
#define PERMGAME_SUBJECT_LANGUAGES_TEMPLATE_H

#include "subject/languages/builder.h"

/* Adds the words to a list. The template may be NULL. */
pg_status template_expand(builder *b, const char *template, text *words, pg_error *error);

/* Describes the toolchain by its version and its {flags}. */
pg_status template_describe(builder *b, pg_error *error);

/* Appends the name of a source's copy in COPIES_FOLDER. */
void template_add_copy_name(const builder *b, const source_file *file, text *out);

#endif
