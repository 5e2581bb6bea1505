#include "process/words.h"

#include <ctype.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>
#include <wordexp.h>

void words_add_array(text *list, const char *const *words)
{
    for (; words && *words; words++)
        text_add_item(list, *words);
}

void words_add_list(text *list, const text *more)
{
    if (more)
        text_add_bytes(list, text_string(more), more->size);
}

/* In wordexp(), ${NAME=word} changes our own environment, and ${NAME?} can crash. */
static bool has_side_effect(const char *line)
{
    for (const char *at = line; (at = strstr(at, "${"));) {
        for (at += 2; isalnum((unsigned char)*at) || *at == '_' || *at == ':';)
            at++;
        if (*at == '=' || *at == '?')
            return true;
    }
    return false;
}

bool words_add_split(text *list, const char *line)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* wordexp is not thread-safe */
    if (has_side_effect(line))
        return false;
    wordexp_t split;
    pthread_mutex_lock(&lock);
    const int code = wordexp(line, &split, WRDE_NOCMD);
    pthread_mutex_unlock(&lock);
    if (code == WRDE_NOSPACE)
        allocated(NULL);
    if (code != 0)
        return false;
    for (size_t i = 0; i < split.we_wordc; i++)
        text_add_item(list, split.we_wordv[i]);
    wordfree(&split);
    return true;
}

const char *words_find_variable(const text *variables, const char *name)
{
    const size_t size = strlen(name);
    for (const char *word = NULL; variables && (word = text_next_item(variables, word));)
        if (strncmp(word, name, size) == 0 && word[size] == '=')
            return word + size + 1;
    return NULL;
}

pg_status words_add_variable(text *list, const text *variables, const char *name, pg_error *error)
{
    const char *given = words_find_variable(variables, name), *value = given ? given : getenv(name);
    if (value && !words_add_split(list, value))
        return PG_FAIL(error, PG_BAD_INPUT, "cannot split %s into words: check its quotes", name);
    return PG_OK;
}

pg_status words_add_path(text *list, const char *path, pg_error *error)
{
    if (path[0] != '/') {
        CLEANUP(free_pointer) char *directory = getcwd(NULL, 0);
        if (!directory)
            return PG_FAIL_ERRNO(error, PG_SYSTEM, errno, "cannot name the working directory");
        text_format(list, "%s/", directory);
    }
    text_add_item(list, path);
    return PG_OK;
}

pg_status words_add_tool(text *list, const text *variables, const char *variable, const char *usual,
                         pg_error *error)
{
    CLEANUP(text_free) text words = {0};
    PG_TRY(words_add_variable(&words, variables, variable, error));
    const char *first = words.size > 0 ? words.bytes : usual;
    if (strchr(first, '/'))
        PG_TRY(words_add_path(list, first, error));
    else
        text_add_item(list, first);
    for (const char *word = text_next_item(&words, NULL);
         word && (word = text_next_item(&words, word));)
        text_add_item(list, word);
    return PG_OK;
}

const char **words_array(const text *list)
{
    size_t count = 0;
    for (const char *word = NULL; (word = text_next_item(list, word));)
        count++;
    const char **words = allocate(count + 1, sizeof *words);
    for (size_t i = 0; i < count; i++)
        words[i] = text_next_item(list, i > 0 ? words[i - 1] : NULL);
    return words;
}
