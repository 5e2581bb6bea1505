/* A report as JSON, written and read. docs/formats.md lists the fields. */
#ifndef PERMGAME_VERIFY_REPORT_JSON_H
#define PERMGAME_VERIFY_REPORT_JSON_H

#include "verify/report/report.h"

#define REPORT_FORMAT 1
#define REPORT_SIZE_LIMIT (64 * PG_MIB)

void report_json(const report *r, text *out);

/* Reads any bytes into a report that is {0}. Free it after a failure too. */
pg_status report_parse(const void *bytes, size_t size, report *r, pg_error *error);

/* NULL when out of memory, like all of jansson's constructors and the rest of these. */
json_t *plan_json(const plan *p);

/* What two plans differ in, such as "seed"; NULL if they are the same. */
const char *plan_difference(const json_t *a, const json_t *b);

/* Each takes over `value`. If either is NULL or memory runs out, the container becomes NULL. */
void json_put(json_t **object, const char *key, json_t *value);
void json_push(json_t **array, json_t *value);

/* A string from text that is printable. */
json_t *json_text(const text *printable);

/* A string from the first few thousand of any bytes, with the unprintable ones escaped. */
json_t *json_excerpt(const text *raw);

#endif
