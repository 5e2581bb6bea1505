/*
 * How the programs allocate. Out of memory, each of these says so and exits with status 3, so no
 * caller checks. The library does not use them: it returns its errors.
 */
#ifndef PERMGAME_TEXT_ALLOCATE_H
#define PERMGAME_TEXT_ALLOCATE_H

#include <stddef.h>

/* Zeros. Never NULL, even for no bytes. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));

/* As reallocarray(). */
void *reallocate(void *memory, size_t count, size_t size) __attribute__((returns_nonnull));

/* For an array of `count` items that grows only through this: returns it with room for one more. */
void *room_for_another(void *items, size_t count, size_t size) __attribute__((returns_nonnull));

/* Zeros that later forks share with us. They last until free_shared(). */
void *allocate_shared(size_t size) __attribute__((returns_nonnull));
void free_shared(void *memory, size_t size);

/* Returns what another function allocated, such as strdup(), and exits if that is NULL. */
void *allocated(void *memory) __attribute__((returns_nonnull));

#endif
