/* A profile's rows as JSON, and as tables made from that, whether it is fresh or stored. */
#ifndef PERMGAME_BENCH_PROFILE_ROWS_H
#define PERMGAME_BENCH_PROFILE_ROWS_H

#include "document/document.h"
#include "profile/costs.h"

#define PROFILE_NOTES "profile_notes"

/* The array under that key, which is added if it is missing. */
json_t *profile_array(json_t *results, const char *key);

/* Adds the functions and the lines that cost most, or if `compared` those that changed most. */
void profile_add_rows(const char *name, costs *all, bool compared, json_t *results);

/* Adds the tables and the notes that `results` has, if any. It may be NULL. */
void profile_describe(const json_t *results, document *doc);

#endif
