/*
 * In the programs, a variable that owns something frees it when it goes out of scope, so a function
 * can return from anywhere:
 *
 *     CLEANUP(text_free) text path = {0};
 *     CLEANUP(free_pointer) pg_perm *cases = allocate(count, sizeof *cases);
 *     CLEANUP(close_descriptor) int fd = -1;
 *
 * Always give such a variable a value where it is declared. jansson has json_auto_t for this.
 */
#ifndef PERMGAME_TEXT_CLEANUP_H
#define PERMGAME_TEXT_CLEANUP_H

#include <permgame/permgame.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* `release` is called with the variable's address. */
#define CLEANUP(release) __attribute__((cleanup(release), unused))

/* Defines NAME_pointer for CLEANUP(), from a function NAME that takes a handle or NULL. */
// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot be in parentheses
#define DEFINE_CLEANUP(name, type)                       \
    static inline void name##_pointer(type *const *held) \
    {                                                    \
        name(*held);                                     \
    }

DEFINE_CLEANUP(pg_context_destroy, pg_context)
DEFINE_CLEANUP(pg_reader_destroy, pg_reader)
// NOLINTEND(bugprone-macro-parentheses)

/* For a pointer of any type. */
static inline void free_pointer(const void *address)
{
    void *memory;
    memcpy(&memory, address, sizeof memory);
    free(memory);
}

/* Leaves it -1, which it also accepts. */
static inline void close_descriptor(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

#endif
