/*
 * A variant is a list of NAME=value, which a solution is built and run with. Our own environment is
 * never changed: the list is handed to each tool and each run. NULL is the same as an empty list.
 */
#ifndef PERMGAME_SUBJECT_VARIANT_H
#define PERMGAME_SUBJECT_VARIANT_H

#include "text/list.h"

struct subject_settings;

/* Fills an empty list with the variables in the value of --variant. */
pg_status variant_parse(const char *typed, text *variant, pg_error *error);

/* Appends what variant_parse() would read back: CC=clang CFLAGS="-O3 -g". */
void variant_add_text(const text *variant, text *out);

/* Appends " with " and that text to a solution's name, unless the variant is empty. */
void variant_add_to_name(const text *variant, text *name);

/* Adds --variant and that text to a list of words, unless the variant is empty. */
void variant_add_option(const text *variant, text *words);

/*
 * Adds to the list `read` those of the variables that can reach a solution, or the `command` if
 * that is not NULL: its toolchain or its runtime takes them, or its files have their names.
 */
void variant_list_read(const text *variant, const char *path, const char *const *command,
                       const struct subject_settings *settings, text *read);

#endif
