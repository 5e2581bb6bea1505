/*
 * A variant is a list of NAME=value, which a solution is built and run with. Our own environment is
 * never changed: the list is handed to each tool and each run. NULL is the same as an empty list.
 */
#ifndef PERMGAME_SUBJECT_VARIANT_H
#define PERMGAME_SUBJECT_VARIANT_H

#include "subject/languages/entry.h"

/* Fills an empty list with the variables in the value of --variant. */
pg_status variant_parse(const char *typed, text *variant, pg_error *error);

/* Appends what variant_parse() would read back: CC=clang CFLAGS="-O3 -g". */
void variant_add_text(const text *variant, text *out);

/* Appends " with " and that text to a solution's name, unless the variant is empty. */
void variant_add_to_name(const text *variant, text *name);

/* Adds --variant and that text to a list of words, unless the variant is empty. */
void variant_add_option(const text *variant, text *words);

/* The first language whose tool or flags that variable sets; or NULL. */
const language *variant_language_of(const char *name);

/* Whether that variable sets a tool or flags for these sources. */
bool variant_applies(const char *name, const source_set *sources);

#endif
