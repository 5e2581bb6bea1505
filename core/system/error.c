#include "system/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void pg_error_append(pg_error *error, const char *words)
{
    if (!error)
        return;
    const size_t used = strlen(error->message);
    const size_t added = strnlen(words, sizeof error->message - used - 1);
    memcpy(error->message + used, words, added);
    error->message[used + added] = '\0';
}

void pg_error_set(pg_error *error, pg_status status, int code, const char *format, ...)
{
    if (!error)
        return;
    *error = (pg_error){.status = status};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    if (code != 0) {
        pg_error_append(error, ": ");
        pg_error_append(error, strerror(code));
    }
}

void pg_error_prefix(pg_error *error, const char *format, ...)
{
    if (!error)
        return;
    const pg_error before = *error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    pg_error_append(error, before.message);
}
