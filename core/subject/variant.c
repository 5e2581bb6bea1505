#include "subject/variant.h"

#include <sys/stat.h>

#include "process/words.h"
#include "subject/folder.h"
#include "subject/languages/entry.h"
#include "subject/subject.h"
#include "support/files.h"

#define LARGEST_FILE (256 * PG_MIB)

/* What the C library, the dynamic linker and common libraries read in a program of any language. */
#define SYSTEM_VARIABLES                                                                    \
    "^(PATH|LANG|TZ|GLIBC_TUNABLES|LD_(PRELOAD|LIBRARY_PATH|BIND_NOW)|(LC|MALLOC|MIMALLOC|" \
    "TCMALLOC|G?OMP|KMP|MKL|OPENBLAS|RAYON)_.+)$"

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

static bool is_for_any_commands(const char *name)
{
    size_t i = 0;
    while (language_at(i) && !is_for_commands(language_at(i), name))
        i++;
    return language_at(i) != NULL;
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
    return is_for_any_commands(name) ? words_add_variable(&words, variant, name, error) : PG_OK;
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

/* ---- Which variables can reach a solution ------------------------------------------------- */

/* For a program, whose set of sources is empty, any language's runtime may be at work. */
static bool toolchain_reads(const source_set *sources, const char *name)
{
    const language *row;
    for (size_t i = 0; (row = language_at(i)); i++) {
        const bool applies = sources->files && row->syntax == sources->files->language->syntax;
        if ((applies || !sources->files) && source_matches(name, row->other_variables))
            return true;
        /* Python and C# have two rows each. The entry's compiler builds both C and C++. */
        if (applies && (!row->sanitizable || row == sources->files->language) &&
            is_for_commands(row, name))
            return true;
    }
    for (const source_file *file = sources->files; file < sources->end; file++)
        if (is_named(name, file->language->flags_variable))
            return true;
    return false;
}

/* Unlike source_find_word(), this also finds a shell's $NAME. */
static bool has_word(const char *string, const char *name)
{
    CLEANUP(text_free) text pattern = {0};
    text_format(&pattern, "\\b%s\\b", name);
    return source_matches(string, pattern.bytes);
}

/* Compiled code may have no separator between its strings, and it always has "CC" in it. */
static bool file_has_name(const char *path, const char *name)
{
    CLEANUP(text_free) text content = {0};
    struct stat about;
    if (stat(path, &about) != 0 || !S_ISREG(about.st_mode) ||
        file_read(path, LARGEST_FILE, &content, NULL) != PG_OK)
        return false;
    if (strlen(text_string(&content)) == content.size)
        return has_word(text_string(&content), name);
    return !is_for_any_commands(name) && memmem(content.bytes, content.size, name, strlen(name));
}

/* The files of the solution, and what else the command or the variant names, such as a script. */
static void list_files(const source_set *sources, const text *variant, text *files)
{
    for (const source_file *file = sources->files; file < sources->end; file++) {
        WORDS_ADD(files, file->path.bytes);
        source_follow_imports(file, files);
    }
    words_add_list(files, &sources->headers);
    for (const char *word = NULL; (word = text_next_item(variant, word));)
        WORDS_ADD(files, strchr(word, '=') + 1);
}

void variant_list_read(const text *variant, const char *path, const char *const *command,
                       const subject_settings *settings, text *read)
{
    CLEANUP(source_set_free) source_set sources = {0};
    CLEANUP(text_free) text files = {0}, words = {0};
    words_add_array(&words, command);
    words_add_array(&files, command ? command : (const char *const[]){path, NULL});
    /* The user's own build may read any of them. Sources that cannot be read will not build. */
    if (settings->own_build ||
        (!command && (language_of(path) || is_folder(path)) &&
         source_set_read(path, settings->members, settings->entry, &sources, NULL) != PG_OK)) {
        words_add_list(read, variant);
        return;
    }
    list_files(&sources, variant, &files);
    for (const char *word = NULL; (word = text_next_item(variant, word));) {
        CLEANUP(free_pointer) char *name = allocated(strndup(word, strcspn(word, "=")));
        bool found = source_matches(name, SYSTEM_VARIABLES) || toolchain_reads(&sources, name);
        for (const char *one = NULL; !found && (one = text_next_item(&words, one));)
            found = has_word(one, name);
        /* CFLAGS in a source file is a comment on how to build it. */
        const bool may_read = !sources.files || !is_for_any_commands(name);
        for (const char *one = NULL; may_read && !found && (one = text_next_item(&files, one));)
            found = file_has_name(one, name);
        WORDS_ADD(read, found ? word : NULL);
    }
}
