/* JSON as Google Benchmark writes it, read into jansson's values; and strict JSON, written. */
#ifndef PERMGAME_TEXT_JSON_H
#define PERMGAME_TEXT_JSON_H

#include <jansson.h>

#include "text/text.h"

/*
 * Reads one object from any bytes. Allows a byte-order mark, raw control characters and stray
 * bytes in strings, and NaN and Infinity, which become null. An error has a line and a column.
 */
pg_status document_parse(const void *bytes, size_t size, json_t **document, pg_error *error);

/* The same for a file, whose name an error starts with. */
pg_status document_load(const char *path, json_t **document, pg_error *error);

/* Appends the document and a line feed. NULL, which jansson returns without memory, fails `out`. */
void document_write(const json_t *document, text *out);

/* The member's value; "" or NaN if it is missing or of another type. */
const char *member_string(const json_t *object, const char *key);
double member_number(const json_t *object, const char *key);

/* Null unless `value` is finite. */
json_t *number_or_null(double value);

#endif
