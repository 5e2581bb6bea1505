#include "subject/variant.h"

#include "process/words.h"

static bool is_named(const char *name, const char *variable)
{
    return variable && strcmp(name, variable) == 0;
}

/* Whether we put the variable's value into the commands for that language. */
static bool is_for_commands(const language *row, const char *name)
{
    return is_named(name, row->tool_variable) || is_named(name, row->runner_variable) ||
           is_named(name, row->flags_variable) ||
           (row->sanitizable && source_matches(name, "^(CPPFLAGS|LDFLAGS|LDLIBS)$"));
}

const language *variant_language_of(const char *name)
{
    size_t i = 0;
    while (language_at(i) && !is_for_commands(language_at(i), name))
        i++;
    return language_at(i);
}

bool variant_applies(const char *name, const source_set *sources)
{
    /* The entry's compiler builds both C and C++, but each file gets its own language's flags. */
    for (const source_file *file = sources->files; file < sources->end; file++)
        if (is_named(name, file->language->flags_variable))
            return true;
    /* Only the build decides between two rows with one extension, such as Python 3 and 2. */
    const language *entry = sources->files->language, *row;
    for (size_t i = 0; (row = language_at(i)); i++)
        if ((row == entry || (row->syntax == entry->syntax && !row->sanitizable)) &&
            is_for_commands(row, name))
            return true;
    return false;
}

/* ---- As text ------------------------------------------------------------------------------ */

static pg_status check_variable(const char *word, const text *variant, pg_error *error)
{
    CLEANUP(text_free) text shown = {0};
    text_add_plain(&shown, word);
    if (!source_matches(word, "^[A-Za-z_][A-Za-z0-9_]*="))
        return PG_FAIL(error, PG_BAD_INPUT,
                       "found '%.200s', expected NAME=value; a value with spaces needs quotes of "
                       "its own, as in 'CC=clang CFLAGS=\"-O3 -g\"'",
                       text_string(&shown));
    if (strcmp(shown.bytes, word) != 0)
        return PG_FAIL(error, PG_BAD_INPUT, "found '%.200s', expected printable text", shown.bytes);
    CLEANUP(free_pointer) char *name = allocated(strndup(word, strcspn(word, "=")));
    if (words_find_variable(variant, name) != strchr(word, '=') + 1)
        return PG_FAIL(error, PG_BAD_INPUT,
                       "found %.200s twice in one variant; give each variant its own --variant",
                       name);
    if (strcmp(name, "OUTPUT_PATH") == 0)
        return PG_FAIL(error, PG_BAD_INPUT, "found OUTPUT_PATH, which we set for each run");
    CLEANUP(text_free) text words = {0};
    return variant_language_of(name) ? words_add_variable(&words, variant, name, error) : PG_OK;
}

pg_status variant_parse(const char *typed, text *variant, pg_error *error)
{
    CLEANUP(text_free) text shown = {0};
    text_add_plain(&shown, typed);
    if (!words_add_split(variant, typed))
        return PG_FAIL(error, PG_BAD_INPUT,
                       "found '%.200s', expected NAME=value words, quoted as in a shell; check its "
                       "quotes, and leave out commands and redirections",
                       text_string(&shown));
    for (const char *word = NULL; (word = text_next_item(variant, word));)
        PG_TRY(check_variable(word, variant, error));
    return PG_OK;
}

/* With double quotes, so that the whole is still easy to read between single ones. */
void variant_add_text(const text *variant, text *out)
{
    for (const char *word = NULL; variant && (word = text_next_item(variant, word));) {
        const char *value = strchr(word, '=') + 1;
        const char *quote = source_matches(value, "[^[:alnum:]_@%+=:,./-]") ? "\"" : "";
        text_format(out, "%s%.*s%s", word == variant->bytes ? "" : " ", (int)(value - word), word,
                    quote);
        for (; *value; value++)
            text_format(out, "%s%c", strchr("\"$`\\", *value) ? "\\" : "", *value);
        text_add(out, quote);
    }
}

void variant_add_to_name(const text *variant, text *name)
{
    text_add(name, variant && variant->size > 0 ? " with " : "");
    variant_add_text(variant, name);
}

void variant_add_option(const text *variant, text *words)
{
    if (!variant || variant->size == 0)
        return;
    WORDS_ADD(words, "--variant");
    variant_add_text(variant, words);
    text_add_item(words, "");
}
