#include "text/allocate.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "support/messages.h"

void *allocated(void *memory)
{
    if (memory)
        return memory;
    /* Not say() or exit(), for this thread may hold a lock that they need. */
    fputs("permgame: out of memory\n", stderr);
    _exit(EXIT_NO_VERDICT);
}

void *allocate(size_t count, size_t size)
{
    return allocated(count > 0 ? calloc(count, size) : malloc(1));
}

void *reallocate(void *memory, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count > 0 ? count : 1, size, &bytes))
        return allocated(NULL);
    return allocated(realloc(memory, bytes));
}

/* The room doubles at each power of two. */
void *room_for_another(void *items, size_t count, size_t size)
{
    return (count & (count - 1)) == 0 ? reallocate(items, 2 * count + 1, size) : items;
}

void *allocate_shared(size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return allocated(memory == MAP_FAILED ? NULL : memory);
}

void free_shared(void *memory, size_t size)
{
    munmap(memory, size);
}
