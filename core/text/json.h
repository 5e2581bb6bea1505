/* The one JSON layer: what reading and writing need beyond jansson's own pack and unpack. */
#ifndef PERMGAME_TEXT_JSON_H
#define PERMGAME_TEXT_JSON_H

#include <jansson.h>

#include "text/list.h"

/*
 * Reads one object in UTF-8 or as its byte-order mark says, as Google Benchmark writes it: with raw
 * control characters and stray bytes in strings, and with NaN and Infinity, which become null. An
 * error has a line and a column.
 */
pg_status parse_json(const void *bytes, size_t size, json_t **document, pg_error *error);

/* The same for a file, whose name an error starts with. */
pg_status load_json(const char *path, json_t **document, pg_error *error);

/* For what we wrote ourselves: refuses all but valid JSON, and a repeated key or a NUL in it. */
pg_status parse_strict_json(const void *bytes, size_t size, json_t **document, pg_error *error);

/* Appends the document and a line feed. */
void write_json(const json_t *document, text *out);

/* json_unpack(), with an error that names the field. Write every key as "s:" or "s?". */
pg_status unpack_json(const json_t *value, pg_error *error, const char *format, ...);

/* PG_BAD_INPUT, saying what was expected in that field. */
pg_status malformed(const char *field, const char *expected, pg_error *error);

/* A member that must be a whole number from 0 to `most`. An error names it. */
pg_status member_count(const json_t *object, const char *key, uint64_t most, uint64_t *count,
                       pg_error *error);

/* The member's value; "" or NaN if it is missing or of another type. */
const char *member_string(const json_t *object, const char *key);
double member_number(const json_t *object, const char *key);

static inline bool member_is(const json_t *object, const char *key, const char *value)
{
    return strcmp(member_string(object, key), value) == 0;
}

static inline bool member_is_true(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

/* 0 if the member is missing, or is no count. */
static inline uint64_t count_in(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    const double number = json_number_value(value);
    if (json_integer_value(value) > 0)
        return (uint64_t)json_integer_value(value);
    return number > 0 && number < 0x1p63 ? (uint64_t)number : 0;
}

/* Adds the strings of a member that is an array to a list. */
static inline void list_member(const json_t *object, const char *key, text *list)
{
    const json_t *array = json_object_get(object, key);
    for (size_t i = 0; json_is_string(json_array_get(array, i)); i++)
        text_add_item(list, json_string_value(json_array_get(array, i)));
}

/* The string as it is if it is valid UTF-8, as JSON must be, and otherwise as below. */
json_t *string_of(const char *string);

/* From any bytes, such as a path, escaped as by text_add_printable(). */
json_t *string_of_bytes(const void *bytes, size_t size);

/* The same from the first 4,096 bytes. */
json_t *string_of_excerpt(const text *raw);

/* From a list of strings, in the sense of text/list.h. */
json_t *array_of_list(const text *list);

/* The decimal digits: many readers of JSON keep only 53 bits of a number. */
json_t *string_of_number(uint64_t number);

/* The day, as in "2026-01-31". It has no time, so that a run can be repeated to the letter. */
json_t *today_json(void);

/* Null unless `value` is finite. */
json_t *number_or_null(double value);

#endif
