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

/* Adds an item for each line that is not empty. */
static inline void text_add_lines(text *list, const char *lines)
{
    while (*(lines += strspn(lines, "\n"))) {
        const size_t length = strcspn(lines, "\n");
        text_add_bytes(list, lines, length);
        text_add_item(list, "");
        lines += length;
    }
}

/* The item after `item`, or the first if that is NULL. NULL after the last. */
static inline const char *text_next_item(const text *list, const char *item)
{
    const size_t at = item ? (size_t)(item - list->bytes) + strlen(item) + 1 : 0;
    return at < list->size ? list->bytes + at : NULL;
}

static inline bool text_has_item(const text *list, const char *string)
{
    for (const char *item = NULL; (item = text_next_item(list, item));)
        if (strcmp(item, string) == 0)
            return true;
    return false;
}

/* Adds the string as an item, unless the list has it already. Returns whether it was new. */
static inline bool text_add_new_item(text *list, const char *string)
{
    const bool is_new = !text_has_item(list, string);
    if (is_new)
        text_add_item(list, string);
    return is_new;
}

/* Appends the items with that separator between them or, for NULL, as in "a, b and c". */
static inline void text_add_joined(text *out, const text *list, const char *separator)
{
    for (const char *item = NULL; (item = text_next_item(list, item));) {
        const char *in_words = text_next_item(list, item) ? ", " : " and ";
        text_format(out, "%s%s", item == list->bytes ? "" : separator ? separator : in_words, item);
    }
}

#endif
