/* Building a solution with the templates in the row of its language. */
#include <inttypes.h>

#include "subject/languages/builder.h"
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

static void add_entry_folder(const builder *b, text *out)
{
    CLEANUP(text_free) text path = {0};
    add_source(b, b->main, &path);
    text_add_bytes(out, path.bytes, (size_t)(strrchr(path.bytes, '/') - path.bytes));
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
        {"most_memory_mib", memory / PG_MIB * 7 / 8},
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
    else if (strcmp(name, "entry_folder") == 0)
        add_entry_folder(b, out);
    else if (strcmp(name, "mode") == 0)
        text_add(out, b->options->entry == ENTRY_FUNCTION ? "function-alone" : "function");
    else if (strcmp(name, "kind") == 0)
        text_add(out, b->built->driven_plugin ? "plugin"
                      : b->built->driven      ? "function"
                                              : "program");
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
        return words_add_tool(words, b->options->variant, row->runner_variable, row->runner, error);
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

static pg_status write_copy(builder *b, const source_file *file, pg_error *error)
{
    CLEANUP(text_free) text name = {0}, in_trace = {0};
    add_copy_name(b, file, &name);
    builder_add_package(file, &in_trace);
    text_add(&in_trace, basename(name.bytes));
    if (b->built->language == language_named("Kotlin"))
        build_names_add(&b->built->names, in_trace.bytes, file->name.bytes);
    return builder_write_copy(b, file, name.bytes, &file->content, error);
}

/*
 * A script finds its sources by paths from its own folder, and from the one that holds them all.
 * The links lead to copies, so that nothing can be written to the user's files through them.
 */
static void link_sources(builder *b)
{
    directory_layout *layout = &b->built->layout;
    const char *entry = b->main->absolute.bytes + b->sources.root_size;
    text_add_bytes(&layout->start, entry, (size_t)(basename(entry) - entry));
    for (size_t pass = 0; pass < (layout->start.size > 0 ? 2 : 1); pass++) {
        for (const source_file *file = b->sources.files; file < b->sources.end; file++) {
            const char *name = file->absolute.bytes + b->sources.root_size;
            CLEANUP(text_free) text link = {0};
            text_format(&link, "%s%s", pass > 0 ? layout->start.bytes : "", name);
            build_names_add(&b->built->names, link.bytes, file->name.bytes);
            WORDS_ADD(&layout->links, link.bytes);
            WORDS_FORMAT(&layout->links, "%s/" COPIES_FOLDER "/%s", b->built->names.folder.bytes,
                         name);
        }
    }
}

static pg_status write_copies(builder *b, pg_error *error)
{
    const language *row = b->built->language;
    const bool several = source_set_count(&b->sources) > 1;
    b->copied = row->needs_copies;
    for (const source_file *file = b->sources.files; file < b->sources.end; file++)
        b->copied |= file->needs_copy && row->refuses_mark;
    if (!b->copied && !(row->is_script && several))
        return PG_OK;
    for (const source_file *file = b->sources.files; file < b->sources.end; file++)
        if (row->is_script || builder_takes(b, file)) /* a tool may take every file that is there */
            PG_TRY(write_copy(b, file, error));
    if (row->is_script && several)
        link_sources(b);
    return row->project_file && several ? copy_project_file(b, error) : PG_OK;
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
        if (b->built->driven)
            PG_TRY(template_expand(b, b->built->language->driver_build, &b->command, error));
        status = builder_run(b, directory, error);
    } while (status == PG_BAD_INPUT && b->version_flag && versions[++i]);
    return status;
}

pg_status build_by_templates(builder *b, pg_error *error)
{
    build *built = b->built;
    const language *row = built->language;
    if (row->needs_main_part && !b->main->has_main && !built->driven)
        return builder_refuse(b, "found no function named main or " JUDGE_FUNCTION);
    PG_TRY(write_copies(b, error));
    CLEANUP(text_free) text copies_folder = {0};
    builder_add_path(b, &copies_folder, COPIES_FOLDER);
    PG_TRY(run_build(b, b->copied ? copies_folder.bytes : NULL, error));
    /* The row's variables come first, so that a variant overrides them. */
    CLEANUP(text_free) text later = built->environment;
    built->environment = (text){0};
    PG_TRY(template_expand(b, row->run_environment, &built->environment, error));
    words_add_list(&built->environment, &later);
    return template_expand(b, built->driven && row->driver ? row->driver : row->run,
                           &built->command, error);
}

/* ---- PHP and Python ----------------------------------------------------------------------- */

pg_status build_php(builder *b, pg_error *error)
{
    /* The judge's template has the opening tag, so a function that was cut from it may lack one. */
    if (b->built->driven && !strstr(text_string(&b->main->code), "<?"))
        source_insert(b->main, 0, "<?php ");
    /* "./a.php" leads to a copy. So must every other name, or require_once would load two files. */
    for (source_file *file = b->sources.files; file < b->sources.end; file++)
        for (const char *name = NULL; (name = text_next_item(&file->imports, name));)
            file->needs_copy |= strncmp(name, "./", 2) == 0 || strncmp(name, "../", 3) == 0;
    return build_by_templates(b, error);
}

/* Leaves the path of the interpreter in b->tool, and sets *old to the first file in Python 2. */
static pg_status find_python_2(builder *b, const source_file **old, pg_error *error)
{
    text_clear(&b->command);
    PG_TRY(template_expand(b, "{tool} {file:python_version.py}", &b->command, error));
    for (const source_file *file = b->sources.files; file < b->sources.end; file++)
        WORDS_ADD(&b->command, text_string(&file->path));
    PG_TRY(builder_run(b, NULL, error));
    char *rest = b->run.output.bytes;
    const char *interpreter = strsep(&rest, "\n");
    /* The tool may be a version manager's wrapper, which would slow every run. */
    if (interpreter && interpreter[0] == '/') {
        text_clear(&b->tool);
        WORDS_ADD(&b->tool, interpreter);
    }
    *old = NULL;
    for (const source_file *file = b->main; rest && file < b->sources.end; file++)
        if (strcmp(strsep(&rest, "\n"), "2") == 0 && !*old &&
            (file == b->main || source_set_names(&b->sources, file)))
            *old = file;
    return PG_OK;
}

/* Versions 2 and 3 share an extension, so Python 3 is asked which of them the entry is in. */
pg_status build_python(builder *b, pg_error *error)
{
    build *built = b->built;
    const source_file *old;
    PG_TRY(find_python_2(b, &old, error));
    if (old == b->main) {
        const pg_status status = builder_use(b, language_named("Python 2"), error);
        if (status == PG_SYSTEM)
            pg_error_prefix(error, "this looks like Python 2, and ");
        PG_TRY(status);
        WORDS_ADD(&built->warnings, "this looks like Python 2, and was run as that. Name it "
                                    ".py2 or .py3 to leave no doubt.");
        PG_TRY(find_python_2(b, &old, error));
    } else if (old) {
        text_add_plain(&built->crash_hint, old->name.bytes);
        text_add(&built->crash_hint, " looks like Python 2, but the entry decides the version. For "
                                     "Python 2, give the entry the extension .py2.\n");
    }
    /* Python looks beside the entry by itself. */
    const char *given = words_find_variable(b->options->variant, "PYTHONPATH");
    const char *users = given ? given : getenv("PYTHONPATH");
    if (strchr(b->main->absolute.bytes + b->sources.root_size, '/'))
        WORDS_FORMAT(&built->environment, "PYTHONPATH=%.*s%s%s", (int)b->sources.root_size,
                     b->main->absolute.bytes, users ? ":" : "", users ? users : "");
    return build_by_templates(b, error);
}
