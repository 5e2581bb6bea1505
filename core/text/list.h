/* A list of strings in one text, each followed by a NUL. */
#ifndef PERMGAME_TEXT_LIST_H
#define PERMGAME_TEXT_LIST_H

#include <string.h>

#include "text/text.h"

/* Ends an item, which is whatever was added since the last one and then `string`. */
static inline void text_add_item(text *list, const char *string)
{
    text_add_bytes(list, string, strlen(string) + 1);
}

/* The item after `item`, or the first if that is NULL. NULL after the last. */
static inline const char *text_next_item(const text *list, const char *item)
{
    const size_t at = item ? (size_t)(item - list->bytes) + strlen(item) + 1 : 0;
    return at < list->size ? list->bytes + at : NULL;
}

#endif
