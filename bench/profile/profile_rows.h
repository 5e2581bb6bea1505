/* A profile's rows as JSON, and as tables made from that, whether it is fresh or stored. */
#ifndef PERMGAME_BENCH_PROFILE_ROWS_H
#define PERMGAME_BENCH_PROFILE_ROWS_H

#include "profile/costs.h"

#define PROFILE_NOTES "profile_notes"

/* The array under that key, which is added if it is missing. */
json_t *profile_array(json_t *results, const char *key);

/* Adds the functions and the lines that cost most, or if `compared` those that changed most. */
void profile_add_rows(const char *name, costs *all, bool compared, json_t *results);

typedef enum profile_form {
    PROFILE_PLAIN,
    PROFILE_MARKDOWN,
    PROFILE_HTML,
} profile_form;

/* Appends the tables and the notes of a document, if it has any. It may be NULL. */
void profile_write(const json_t *document, profile_form form, text *out);

#endif
