#include "subject/languages/build_names.h"

#include "text/list.h"

#define BEFORE_A_PATH " \t\n\"'`(["

/* What follows `prefix` in `string`, or NULL if it does not start with that. */
static const char *after(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0 ? string + strlen(prefix) : NULL;
}

static const char *skip(const char *string, const char *prefix)
{
    const char *rest = after(string, prefix);
    return rest ? rest : string;
}

void build_names_add(build_names *names, const char *ours, const char *users)
{
    text_add_item(&names->pairs, ours);
    text_add_item(&names->pairs, users);
}

/* If one of the names starts at `path`, writes what to show for it. Returns what is left. */
static const char *restore_one(const build_names *names, const char *path, text *shown)
{
    const char *inside = names->folder.size > 0 ? after(path, names->folder.bytes) : NULL;
    if (inside && *inside == '/')
        path = skip(inside + 1, COPIES_FOLDER "/");
    const char *users = NULL;
    for (const char *ours; (ours = text_next_item(&names->pairs, users));) {
        users = text_next_item(&names->pairs, ours);
        const char *rest = after(skip(path, "./"), ours);
        if (rest) {
            text_add(shown, users);
            return rest;
        }
    }
    return path;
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
