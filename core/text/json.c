#include "text/json.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <time.h>

#include "text/list.h"

#define EXCERPT_SIZE 4096

static void *allocate_for_jansson(size_t size)
{
    return reallocate(NULL, size, 1);
}

/* So jansson, like the rest of a program, never hands back a lack of memory. */
__attribute__((constructor)) static void give_jansson_our_allocator(void)
{
    json_set_alloc_funcs(allocate_for_jansson, free);
}

static int add_to_text(const char *bytes, size_t size, void *out)
{
    text_add_bytes(out, bytes, size);
    return 0;
}

void write_json(const json_t *document, text *out)
{
    json_dump_callback(document, add_to_text, out, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    text_add(out, "\n");
}

/* The last key among the arguments that the first `length` characters of `format` take. */
static const char *last_key(const char *format, int length, va_list arguments)
{
    const char *key = NULL;
    for (int i = 0; i < length && format[i]; i++) {
        if (format[i] == 's' && (format[i + 1] == ':' || format[i + 1] == '?'))
            key = va_arg(arguments, const char *);
        else if (strchr("s%biIfFoO", format[i]))
            (void)va_arg(arguments, void *);
    }
    return key;
}

pg_status unpack_json(const json_t *value, pg_error *error, const char *format, ...)
{
    json_error_t fault;
    va_list arguments;
    va_start(arguments, format);
    /* jansson only reads `value`, although it does not take it as const. */
    const int result = json_vunpack_ex((json_t *)value, &fault, 0, format, arguments);
    va_end(arguments);
    if (result == 0)
        return PG_OK;

    /* jansson says where in the format it stopped, but not at which key. */
    va_start(arguments, format);
    const char *key = last_key(format, fault.position, arguments);
    va_end(arguments);
    if (!key)
        return PG_FAIL(error, PG_BAD_INPUT, "expected a JSON %s",
                       format[0] == '[' ? "list" : "object");
    if (json_error_code(&fault) == json_error_item_not_found)
        return PG_FAIL(error, PG_BAD_INPUT, "the field \"%s\" is missing", key);
    fault.text[0] = (char)tolower((unsigned char)fault.text[0]);
    return PG_FAIL(error, PG_BAD_INPUT, "in the field \"%s\", %s", key, fault.text);
}

pg_status malformed(const char *field, const char *expected, pg_error *error)
{
    return PG_FAIL(error, PG_BAD_INPUT, "in the field \"%s\", expected %s", field, expected);
}

pg_status member_count(const json_t *object, const char *key, uint64_t most, uint64_t *count,
                       pg_error *error)
{
    const json_t *value = json_object_get(object, key);
    *count = (uint64_t)json_integer_value(value);
    if (!json_is_integer(value) || json_integer_value(value) < 0 || *count > most)
        return PG_FAIL(error, PG_BAD_INPUT, "in the field \"%s\", expected a count from 0 to %s",
                       key, format_count(most).chars);
    return PG_OK;
}

const char *member_string(const json_t *object, const char *key)
{
    const char *value = json_string_value(json_object_get(object, key));
    return value ? value : "";
}

double member_number(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : (double)NAN;
}

json_t *string_of(const char *string)
{
    json_t *valid = json_string(string);
    return valid ? valid : string_of_bytes(string, strlen(string));
}

json_t *string_of_bytes(const void *bytes, size_t size)
{
    CLEANUP(text_free) text escaped = {0};
    text_add_printable(&escaped, bytes, size);
    return json_string(text_string(&escaped));
}

json_t *string_of_excerpt(const text *raw)
{
    const size_t size = raw->size < EXCERPT_SIZE ? raw->size : EXCERPT_SIZE;
    return string_of_bytes(raw->bytes, size);
}

json_t *array_of_list(const text *list)
{
    json_t *array = json_array();
    for (const char *item = NULL; (item = text_next_item(list, item));)
        json_array_append_new(array, string_of(item));
    return array;
}

json_t *string_of_number(uint64_t number)
{
    return json_sprintf("%" PRIu64, number);
}

json_t *today_json(void)
{
    const time_t now = time(NULL);
    struct tm parts = {0};
    localtime_r(&now, &parts);
    return json_sprintf("%d-%02d-%02d", parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday);
}

json_t *number_or_null(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}
