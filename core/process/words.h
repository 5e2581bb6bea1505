/* Putting a command or an environment together, as a list in the sense of text/list.h. */
#ifndef PERMGAME_PROCESS_WORDS_H
#define PERMGAME_PROCESS_WORDS_H

#include "text/list.h"

/* Adds each of its arguments after the first as one word. */
#define WORDS_ADD(list, ...) words_add_array(list, (const char *const[]){__VA_ARGS__, NULL})

/* Adds one word, which is formatted as by printf. */
#define WORDS_FORMAT(list, ...) (text_format(list, __VA_ARGS__), text_add_item(list, ""))

/* `words` is NULL-terminated. Both it and `more` may be NULL. */
void words_add_array(text *list, const char *const *words);
void words_add_list(text *list, const text *more);

/* Adds the words that a shell would make of the line. False if it is more than words. */
bool words_add_split(text *list, const char *line);

/* The value in a list of NAME=value, which may be NULL; or NULL if the list lacks that name. */
const char *words_find_variable(const text *variables, const char *name);

/*
 * Adds the value of a variable, split as a shell would. It comes from `variables`, or else from our
 * environment, and may be unset.
 */
pg_status words_add_variable(text *list, const text *variables, const char *name, pg_error *error);

/* Adds a path, made absolute so that it holds in any directory. */
pg_status words_add_path(text *list, const char *path, pg_error *error);

/* Adds the command in that variable, such as "ccache gcc", or else `usual`. */
pg_status words_add_tool(text *list, const text *variables, const char *variable, const char *usual,
                         pg_error *error);

/* A NULL-terminated array that points into the list, for the caller to free. */
const char **words_array(const text *list);

#endif
