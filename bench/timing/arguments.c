#include "timing/arguments.h"

#include <string.h>

#include "support/files.h"
#include "support/values.h"

#define SEPARATORS " \t\n'\"<>|;&()="

pg_status parse_appended(const char *word, void *target, pg_error *error)
{
    PG_TRY(parse_string(word, &word, error));
    text_format(target, ",%s", word);
    return PG_OK;
}

static pg_status check_word(const char *const *outputs, size_t count, const char *word,
                            pg_error *error)
{
    /* A program's "-" is its own stdin, not ours. */
    return strcmp(word, "-") == 0 ? PG_OK : outputs_check(outputs, count, &word, 1, error);
}

pg_status outputs_check_command(const char *const *outputs, size_t count, const char *const *argv,
                                pg_error *error)
{
    text words = {0};
    pg_status status = PG_OK;
    for (; *argv && status == PG_OK; argv++) {
        status = check_word(outputs, count, *argv, error);
        text_format(&words, "%s ", *argv);
    }
    for (char *rest = words.bytes; rest && status == PG_OK;) {
        const char *word = strsep(&rest, SEPARATORS);
        if (word[0] && strncmp(word, "/dev/", strlen("/dev/")) != 0)
            status = check_word(outputs, count, word, error);
    }
    text_free(&words);
    return status;
}
