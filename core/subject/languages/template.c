/* Building a solution with the templates in the row of its language. */
#include <inttypes.h>

#include "subject/languages/entry.h"
#include "support/files.h"

#define JVM_OWN_MEMORY (64 * PG_MIB) /* what it needs besides the heap */
#define FILE_PREFIX "file:"

/* A lone file gets a plain name, and several keep theirs, by which they may find each other. */
static void add_copy_name(const builder *b, const source_file *file, text *out)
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
        add_copy_name(b, file, words);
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
    CLEANUP(free_pointer) char *copy = template ? allocated(strdup(template)) : NULL;
    for (char *rest = copy; rest;)
        PG_TRY(add_words(b, strsep(&rest, " "), words, error));
    return PG_OK;
}

pg_status template_describe(builder *b, pg_error *error)
{
    CLEANUP(text_free) text flags = {0};
    PG_TRY(template_expand(b, "{flags}", &flags, error));
    builder_describe(b, &flags);
    return PG_OK;
}

/* ---- Building -------------------------------------------------------------------------------- */

static pg_status copy_project_file(const builder *b, pg_error *error)
{
    const char *name = b->built->language->project_file;
    CLEANUP(text_free) text path = {0}, content = {0};
    text_format(&path, "%.*s%s", (int)b->sources.root_size, b->main->absolute.bytes, name);
    if (access(path.bytes, F_OK) != 0)
        return PG_OK;
    PG_TRY(file_read(path.bytes, PG_MIB, &content, error));
    text_clear(&path);
    text_format(&path, COPIES_FOLDER "/%s", name);
    return builder_write(b, path.bytes, text_string(&content), error);
}

/* A tool may take every file in `folder`, so the copies for another main part must go. */
static pg_status write_copies(builder *b, const char *folder, pg_error *error)
{
    directory_remove(folder);
    pg_status status = PG_OK;
    CLEANUP(text_free) text name = {0};
    for (const source_file *file = b->sources.files; file < b->sources.end; file++) {
        text_clear(&name);
        add_copy_name(b, file, &name);
        const bool wanted = b->built->language->copies != COPIES_ALWAYS || builder_takes(b, file);
        if (wanted && status == PG_OK)
            status = builder_write_copy(b, file, name.bytes, &file->content, error);
    }
    if (status == PG_OK && b->built->language->project_file && source_set_count(&b->sources) > 1)
        status = copy_project_file(b, error);
    return status;
}

/* Whether the user's flags have the option with which the row chooses a version. */
static bool user_chose_version(const builder *b)
{
    const char *first = b->built->language->versions[0];
    return first && memmem(text_string(&b->flags), b->flags.size, first, strcspn(first, "="));
}

static pg_status run_build(builder *b, const char *directory, pg_error *error)
{
    const char *const *versions = b->built->language->versions;
    size_t i = 0;
    pg_status status;
    do {
        b->version_flag = user_chose_version(b) ? NULL : versions[i];
        PG_TRY(template_describe(b, error));
        text_clear(&b->command);
        PG_TRY(template_expand(b, b->built->language->build, &b->command, error));
        status = builder_run(b, directory, error);
    } while (status == PG_BAD_INPUT && b->version_flag && versions[++i]);
    return status;
}

static pg_status make_command(builder *b, const entry_point *at, entry_way way, void *user,
                              pg_error *error)
{
    const language *row = b->built->language;
    const char *copies_folder = b->copied ? user : NULL;
    if (row->needs_main_part && !at->has_main)
        return builder_refuse(b, "found no function named main");
    if (b->copied)
        PG_TRY(write_copies(b, copies_folder, error));
    PG_TRY(run_build(b, copies_folder, error));

    text *command = &b->built->command;
    if (way != WAY_FUNCTION && way != WAY_SCRIPT_TRIAL)
        return template_expand(b, row->run, command, error);
    PG_TRY(template_expand(b, row->driver, command, error));
    if (way == WAY_SCRIPT_TRIAL)
        WORDS_ADD(command, "trial");
    else
        WORDS_ADD(command, b->options->entry == ENTRY_FUNCTION ? "function-alone" : "function");
    return template_expand(b, "{main}", command, error);
}

pg_status build_by_templates(builder *b, pg_error *error)
{
    const language *row = b->built->language;
    b->copied = row->copies == COPIES_ALWAYS;
    for (const source_file *file = b->sources.files; file < b->sources.end; file++)
        b->copied |= row->copies == COPIES_IF_MARKED && file->had_mark;
    PG_TRY(template_expand(b, row->run_environment, &b->built->environment, error));

    CLEANUP(text_free) text copies_folder = {0};
    builder_add_path(b, &copies_folder, COPIES_FOLDER);
    return entry_choose_file(b, make_command, copies_folder.bytes, error);
}

/* ---- Python ---------------------------------------------------------------------------------- */

/* Versions 2 and 3 share an extension, so we ask Python 3 which of them a file is in. */
#define LOOKS_OLD "2" /* what python_version.py prints in place of its interpreter's path */

static pg_status ask_for_version(builder *b, pg_error *error)
{
    text_clear(&b->command);
    PG_TRY(template_expand(b, "{tool} {file:python_version.py}", &b->command, error));
    for (const source_file *file = b->sources.files; file < b->sources.end; file++)
        WORDS_ADD(&b->command, text_string(&file->path));
    return builder_run(b, NULL, error);
}

pg_status build_python(builder *b, pg_error *error)
{
    PG_TRY(ask_for_version(b, error));
    if (strcmp(text_string(&b->run.output), LOOKS_OLD) == 0) {
        const pg_status status = builder_use(b, language_named("Python 2"), error);
        if (status == PG_SYSTEM)
            pg_error_prefix(error, "this looks like Python 2, and ");
        PG_TRY(status);
        WORDS_ADD(&b->built->warnings, "this looks like Python 2, and was run as that. Name it "
                                       ".py2 or .py3 to leave no doubt.");
        PG_TRY(ask_for_version(b, error));
    }
    /* The tool may be a version manager's wrapper, which would slow every run. */
    if (text_string(&b->run.output)[0] == '/') {
        text_clear(&b->tool);
        WORDS_ADD(&b->tool, text_string(&b->run.output));
    }
    return build_by_templates(b, error);
}
