/* Filling in a pg_error: the one way that the library and the programs describe a failure. */
#ifndef PERMGAME_SYSTEM_ERROR_H
#define PERMGAME_SYSTEM_ERROR_H

#include <permgame/permgame.h>

#define PG_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#define PG_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Returns the status of `call` from the enclosing function, unless it is PG_OK. */
#define PG_TRY(call)                        \
    do {                                    \
        const pg_status pg_tried_ = (call); \
        if (pg_tried_ != PG_OK)             \
            return pg_tried_;               \
    } while (0)

/*
 * Each of these fills in `error`, unless it is NULL, and yields the status. They are macros so
 * that compilers and analysers can see that it is not PG_OK.
 */
#define PG_FAIL(error, status, ...) \
    (pg_error_set(error, status, 0, __VA_ARGS__), (pg_status)(status))

/* The same, ending in ": " and the text of the errno value `code`. */
#define PG_FAIL_ERRNO(error, status, code, ...) \
    (pg_error_set(error, status, code, __VA_ARGS__), (pg_status)(status))

#define PG_FAIL_MEMORY(error) PG_FAIL(error, PG_NO_MEMORY, "out of memory")

void pg_error_set(pg_error *error, pg_status status, int code, const char *format, ...)
    PG_PRINTF(4, 5);

/* Puts words before the message, such as the name of a file. */
void pg_error_prefix(pg_error *error, const char *format, ...) PG_PRINTF(2, 3);

/* Puts words after it, such as a hint. */
void pg_error_append(pg_error *error, const char *words);

/* Hands on a failure that was recorded elsewhere, such as on another thread. */
static inline pg_status pg_error_copy(pg_error *error, const pg_error *source)
{
    if (error && source->status != PG_OK)
        *error = *source;
    return source->status;
}

#endif
