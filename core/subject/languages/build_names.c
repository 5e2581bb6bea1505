#include "subject/languages/build_names.h"

#include <string.h>

#define BEFORE_A_PATH " \t\n\"'`(["

/* What follows `prefix` in `string`; NULL if that does not start with it, or if it is empty. */
static const char *after(const char *string, const text *prefix)
{
    const bool found = prefix->size > 0 && strncmp(string, prefix->bytes, prefix->size) == 0;
    return found ? string + prefix->size : NULL;
}

/* If one of the names starts at `path`, writes what to show for it. Returns what is left. */
static const char *restore_one(const build_names *names, const char *path, text *shown)
{
    const char *inside = after(path, &names->folder);
    if (inside && *inside == '/')
        path = inside + 1;
    const char *rest = after(path, &names->absolute);
    if (!rest)
        rest = after(strncmp(path, "./", 2) == 0 ? path + 2 : path, &names->copy);
    if (rest)
        text_add(shown, text_string(&names->source));
    return rest ? rest : path;
}

void build_names_restore(const build_names *names, text *output)
{
    if (output->size == 0)
        return;
    text shown = {0};
    for (const char *at = output->bytes, *end = at + output->size; at < end;) {
        at = restore_one(names, at, &shown);
        const size_t word = strcspn(at, BEFORE_A_PATH), size = word + (at + word < end);
        text_add_bytes(&shown, at, size);
        at += size;
    }
    text_free(output);
    *output = shown;
}
