#include "fuzz/faults/inject.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

static fault_plan current;
static atomic_uint_fast64_t calls;
static _Atomic(const char *) injected;
static atomic_int_fast64_t live_blocks;
static atomic_int_fast64_t held_locks;

void fault_arm(fault_plan plan)
{
    current = plan;
    calls = 0;
    injected = NULL;
}

void fault_disarm(void)
{
    current = (fault_plan){0};
}

const char *fault_injected(void)
{
    return injected;
}

int64_t fault_live_blocks(void)
{
    return live_blocks;
}

int64_t fault_held_locks(void)
{
    return held_locks;
}

/* Numbers a call. If it is to fail, sets errno to `code`. */
static bool fails(const char *function, int code)
{
    if (++calls == current.call) {
        injected = function;
        if (current.announce)
            current.announce(function);
    } else if (!current.lasting || injected != function) {
        return false;
    }
    errno = code;
    return true;
}

static void *counted(void *block)
{
    live_blocks += block != NULL;
    return block;
}

/* Declares real_NAME and begins the definition that stands in for NAME. */
#define WRAP(type, name, parameters)                      \
    type real_##name parameters __asm__("__real_" #name); \
    type wrap_##name parameters __asm__("__wrap_" #name); \
    type wrap_##name parameters

WRAP(void *, malloc, (size_t size))
{
    return fails(__func__, ENOMEM) ? NULL : counted(real_malloc(size));
}

WRAP(void *, calloc, (size_t count, size_t size))
{
    return fails(__func__, ENOMEM) ? NULL : counted(real_calloc(count, size));
}

WRAP(void *, aligned_alloc, (size_t alignment, size_t size))
{
    return fails(__func__, ENOMEM) ? NULL : counted(real_aligned_alloc(alignment, size));
}

WRAP(void *, realloc, (void *block, size_t size))
{
    if (fails(__func__, ENOMEM))
        return NULL;
    return block ? real_realloc(block, size) : counted(real_realloc(NULL, size));
}

WRAP(char *, strdup, (const char *string))
{
    return fails(__func__, ENOMEM) ? NULL : counted(real_strdup(string));
}

WRAP(void, free, (void *block))
{
    live_blocks -= block != NULL;
    real_free(block);
}

WRAP(int, pthread_create,
     (pthread_t * thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument))
{
    return fails(__func__, EAGAIN) ? EAGAIN
                                   : real_pthread_create(thread, attributes, run, argument);
}

WRAP(int, pthread_mutex_lock, (pthread_mutex_t * mutex))
{
    held_locks++;
    return real_pthread_mutex_lock(mutex);
}

WRAP(int, pthread_mutex_unlock, (pthread_mutex_t * mutex))
{
    held_locks--;
    return real_pthread_mutex_unlock(mutex);
}

WRAP(ssize_t, read, (int fd, void *buffer, size_t size))
{
    return fails(__func__, EIO) ? -1 : real_read(fd, buffer, size);
}

/* A disk that fills up takes part of a write and refuses the next, so writes go in pieces. */
WRAP(ssize_t, write, (int fd, const void *bytes, size_t size))
{
    return fails(__func__, ENOSPC) ? -1 : real_write(fd, bytes, size > 256 ? size / 2 : size);
}

WRAP(int, fsync, (int fd))
{
    return fails(__func__, EIO) ? -1 : real_fsync(fd);
}

WRAP(int, rename, (const char *from, const char *to))
{
    return fails(__func__, ENOSPC) ? -1 : real_rename(from, to);
}
