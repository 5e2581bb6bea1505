#include "subject/languages/template.h"

#include <inttypes.h>
#include <stdlib.h>

#define JVM_OWN_MEMORY (64 * PG_MIB) /* what it needs besides the heap */
#define FILE_PREFIX "file:"

/* A lone file gets a plain name, and several keep theirs, by which they may find each other. */
void template_add_copy_name(const builder *b, const source_file *file, text *out)
{
    if (source_set_count(&b->sources) == 1)
        text_format(out, "solution%s", b->built->language->extensions[0]);
    else
        text_add(out, text_string(&file->absolute) + b->sources.root_size);
}

static void add_source(const builder *b, const source_file *file, text *words)
{
    if (b->copied) {
        text_format(words, "%s/" COPIES_FOLDER "/", text_string(&b->built->names.folder));
        template_add_copy_name(b, file, words);
    }
    text_add_item(words, b->copied ? "" : text_string(&file->absolute));
}

static void add_sources(const builder *b, bool only_siblings, text *words)
{
    for (const source_file *file = b->sources.files; file < b->sources.end; file++) {
        const bool sibling = strcmp(file->folder.bytes, b->main->folder.bytes) == 0;
        if (builder_takes(b, file) && (sibling || !only_siblings))
            add_source(b, file, words);
    }
}

static uint64_t size_named(const builder *b, const char *name)
{
    const uint64_t memory = builder_memory(b), stack = b->built->stack;
    const uint64_t heap = memory > 2 * JVM_OWN_MEMORY ? memory - JVM_OWN_MEMORY : JVM_OWN_MEMORY;
    const struct {
        const char *name;
        uint64_t size;
    } sizes[] = {
        {"memory_mib", memory / PG_MIB},
        {"twice_memory_mib", 2 * memory / PG_MIB + 64},
        {"jvm_heap_mib", heap / PG_MIB},
        {"stack_mib", stack / PG_MIB},
        {"most_stack_kib", stack / PG_KIB * 7 / 8},
        {"half_stack", stack / 2},
    };
    for (size_t i = 0; i < PG_COUNT(sizes); i++)
        if (strcmp(name, sizes[i].name) == 0)
            return sizes[i].size;
    abort(); /* a slip in the table of languages */
}

static pg_status add_value(const builder *b, const char *name, text *out, pg_error *error)
{
    const char *folder = text_string(&b->built->names.folder);
    if (strncmp(name, FILE_PREFIX, strlen(FILE_PREFIX)) == 0) {
        text_format(out, "%s/%s", folder, name + strlen(FILE_PREFIX));
        return builder_write_driver(b, name + strlen(FILE_PREFIX), error);
    }
    if (strcmp(name, "folder") == 0)
        text_add(out, folder);
    else if (strcmp(name, "output") == 0)
        text_add(out, text_string(&b->built->output));
    else if (strcmp(name, "kind") == 0)
        text_add(out, b->is_plugin ? "plugin" : b->built->driven ? "function" : "program");
    else
        text_format(out, "%" PRIu64, size_named(b, name));
    return PG_OK;
}

/* Cuts `word` into pieces. */
static pg_status add_one_word(const builder *b, char *word, text *words, pg_error *error)
{
    while (word) {
        text_add(words, strsep(&word, "{"));
        if (word)
            PG_TRY(add_value(b, strsep(&word, "}"), words, error));
    }
    text_add_item(words, "");
    return PG_OK;
}

// NOLINTNEXTLINE(misc-no-recursion): once, for the template of the flags
static pg_status add_words(builder *b, char *word, text *words, pg_error *error)
{
    const language *row = b->built->language;
    if (strcmp(word, "{runner}") == 0)
        return words_add_tool(words, row->runner_variable, row->runner, error);
    if (strcmp(word, "{tool}") == 0) {
        words_add_list(words, &b->tool);
    } else if (strcmp(word, "{flags}") == 0) {
        PG_TRY(template_expand(b, row->flags, words, error));
        words_add_list(words, &b->flags);
    } else if (strcmp(word, "{version}") == 0) {
        WORDS_ADD(words, b->version_flag);
    } else if (strcmp(word, "{main}") == 0) {
        add_source(b, b->main, words);
    } else if (strcmp(word, "{sources}") == 0 || strcmp(word, "{siblings}") == 0) {
        add_sources(b, strcmp(word, "{siblings}") == 0, words);
    } else {
        return add_one_word(b, word, words, error);
    }
    return PG_OK;
}

// NOLINTNEXTLINE(misc-no-recursion): as above
pg_status template_expand(builder *b, const char *template, text *words, pg_error *error)
{
    char *copy = template ? allocated(strdup(template)) : NULL;
    pg_status status = PG_OK;
    for (char *rest = copy; rest && status == PG_OK;)
        status = add_words(b, strsep(&rest, " "), words, error);
    free(copy);
    return status;
}

pg_status template_describe(builder *b, pg_error *error)
{
    text flags = {0};
    const pg_status status = template_expand(b, "{flags}", &flags, error);
    builder_describe(b, &flags);
    text_free(&flags);
    return status;
}
