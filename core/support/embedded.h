/* Files that a program carries inside it, so that it needs none beside it once installed. */
#ifndef PERMGAME_SUPPORT_EMBEDDED_H
#define PERMGAME_SUPPORT_EMBEDDED_H

#include <stddef.h>

/* permgame_embed(), in scripts/cmake/embed.cmake, defines arrays of these. A NULL name ends one. */
typedef struct embedded_file {
    const char *name;
    const char *bytes; /* followed by a NUL */
    size_t size;
} embedded_file;

#endif
