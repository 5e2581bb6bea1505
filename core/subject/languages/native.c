/*
 * C and C++. A file is a whole program, the judge's function, or a plug-in, and it is written in
 * some version of its language. The compiler decides which version, and whether a function needs
 * the imports of the judge's template.
 */
#include <stdlib.h>

#include "subject/error_line.h"
#include "subject/languages/builder.h"

/* Otherwise moving unchanged code by a few bytes shifts its time by up to a fifth. */
#define ALIGNED "-falign-functions=64"
#define POISONED_STACK "-ftrivial-auto-var-init=pattern"

/* New memory is filled up to 4 MiB a block, for a huge block is often barely touched. */
#define ASAN_OPTIONS                                                                         \
    "ASAN_OPTIONS=detect_leaks=0:malloc_fill_byte=190:max_malloc_fill_size=4194304:"         \
    "quarantine_size_mb=64:handle_abort=1:handle_sigill=1:allow_addr2line=1:print_legend=0:" \
    "verify_asan_link_order=0:color=never"
#define UBSAN_OPTIONS "UBSAN_OPTIONS=print_stacktrace=1:allow_addr2line=1:color=never"

/* What goes before and after the user's text. A whole program has neither. */
typedef struct form {
    const char *imports;
    const char *opening;
    const char *closing;
} form;

typedef struct dialect {
    const char *language;
    const char *name;        /* for -x */
    const char *leniency[6]; /* allows what the judge's compiler only warns of */
    form function;
} dialect;

static const dialect c_dialect = {"C",
                                  "c",
                                  {"-Wno-implicit", "-Wno-int-conversion",
                                   "-Wno-incompatible-pointer-types", "-Wno-return-type",
                                   "-fpermissive"},
                                  {"imports.h", "judge.h", "function.h"}};
static const dialect cxx_dialect = {
    "C++", "c++", {"-Wno-narrowing", "-Wno-register"}, {"imports.hpp", "judge.h", "function.hpp"}};

static const form whole_program = {0};
static const form plugin = {NULL, "judge.h", "plugin.h"};

typedef struct compilation {
    builder *b;
    const dialect *dialect;
    const text *users_flags;
    bool is_plugin;
    bool poisons_stack; /* the compiler is new enough to */
} compilation;

/* ---- Commands ----------------------------------------------------------------------------- */

static const dialect *dialect_of(const source_file *file)
{
    return file->language == language_named(c_dialect.language) ? &c_dialect : &cxx_dialect;
}

static pg_status prepare(builder *b, pg_error *error)
{
    PG_TRY(words_add_variable(&b->flags, b->options->variant, "CPPFLAGS", error));
    PG_TRY(words_add_variable(&b->link_flags, b->options->variant, "LDFLAGS", error));
    PG_TRY(words_add_variable(&b->link_flags, b->options->variant, "LDLIBS", error));
    return builder_write_driver(b, "permgame/permgame.h", error);
}

static void add_sanitizer_flags(const compilation *c, text *flags)
{
    if (c->b->options->purpose != BUILD_TO_DEBUG)
        WORDS_ADD(flags, "-O1", "-g1");
    WORDS_ADD(flags, "-fno-omit-frame-pointer", "-fsanitize=address,undefined",
              "-fno-sanitize-recover=all", "-D_GLIBCXX_ASSERTIONS");
    /* An empty array, and a copy of nothing from NULL, work with every compiler. */
    WORDS_ADD(flags, "-fno-sanitize=vla-bound,nonnull-attribute");
    /* Where addresses are very random, a relocatable program may land on ASan's own memory. */
    WORDS_ADD(flags, "-no-pie");
    if (c->poisons_stack)
        WORDS_ADD(flags, POISONED_STACK);
}

/*
 * A later flag overrides an earlier one, so the judge's come first, then the user's, and last the
 * sanitizers'.
 */
static void add_flags(const compilation *c, const char *standard, text *flags)
{
    WORDS_ADD(flags, standard, "-O2", ALIGNED, "-DONLINE_JUDGE");
    if (c->is_plugin) /* so that a copy of one of our solvers is as fast as the original */
        WORDS_ADD(flags, "-O3", "-falign-loops=32", "-falign-jumps=32", "-fPIC",
                  "-fno-semantic-interposition");
    words_add_array(flags, c->b->options->default_flags);
    words_add_list(flags, c->users_flags);
    if (c->b->options->sanitized)
        add_sanitizer_flags(c, flags);
}

/* A main that stands right after an #if is taken for a test, which the compiler will not see. */
static bool is_wanted(const builder *b, const source_file *file)
{
    return builder_takes(b, file) ||
           source_matches(text_string(&file->code),
                          "#\\s*if(def)?\\s([^#]|#\\s*include)*\\bmain\\s*\\(");
}

/* Whether another file of the build has it in an #include, so that it is compiled already. */
static bool is_included(const builder *b, const source_file *file)
{
    const source_set *sources = &b->sources;
    CLEANUP(text_free) text ending = {0};
    text_format(&ending, "%s\"", strrchr(text_string(&file->absolute), '/') + 1);
    bool included = false;
    for (const source_file *other = sources->files; other < sources->end; other++) {
        const char *at = strstr(text_string(&other->content), ending.bytes);
        included |= other != file && at && at > other->content.bytes && strchr("\"/", at[-1]) &&
                    other->code.bytes[at - other->content.bytes] == '"' && is_wanted(b, other);
    }
    return included;
}

static bool is_compiled_apart(const builder *b, const source_file *file)
{
    return file != b->main && is_wanted(b, file) && !is_included(b, file);
}

static bool has_own_object(const compilation *c, const source_file *file)
{
    return dialect_of(file) != c->dialect || c->b->options->separate_objects;
}

/* Adds what every command has between its flags and its files. */
static text *add_options(builder *b, const dialect *written_in, const char *output)
{
    words_add_array(&b->command, written_in->leniency);
    WORDS_ADD(&b->command, "-w", "-pthread", "-I", text_string(&b->built->names.folder), "-iquote",
              text_string(&b->main->folder));
    for (const char *path = NULL; (path = text_next_item(&b->sources.headers, path));) {
        const int folder = (int)(basename(path) - path);
        if (folder == 0)
            continue;
        WORDS_FORMAT(&b->command, "-idirafter%.*s", folder, path);
        WORDS_FORMAT(&b->command, "-idirafter%.*s..", folder, path); /* for "game/rules.h" */
    }
    WORDS_ADD(&b->command, "-o", output, "-x", written_in->name);
    return &b->command;
}

/* Ends the command, which has its files, and runs it. */
static pg_status compile(builder *b, pg_error *error)
{
    WORDS_ADD(&b->command, "-x", "none");
    words_add_list(&b->command, &b->objects);
    words_add_list(&b->command, &b->link_flags);
    words_add_array(&b->command, b->options->final_flags);
    WORDS_ADD(&b->command, "-lm", b->options->shared_object ? "-shared" : NULL);
    return builder_run(b, NULL, error);
}

/* ---- Trying the toolchain ----------------------------------------------------------------- */

static pg_status compile_empty_program(const compilation *c, pg_error *error)
{
    const char *const *standard = c->b->built->language->versions;
    while (standard[1])
        standard++;
    PG_TRY(builder_write(c->b, "empty.c", EMPTY_C, error));
    add_flags(c, *standard, builder_start(c->b));
    builder_add_path(c->b, add_options(c->b, c->dialect, c->b->built->output.bytes), "empty.c");
    return compile(c->b, error);
}

/* A toolchain without sanitizers will not get them by trying again, so this is not PG_SYSTEM. */
static pg_status lacks_sanitizers(builder *b, const char *what, pg_error *error)
{
    builder_fail(b, what, error);
    text_clear(&b->errors);
    return PG_BAD_INPUT;
}

static pg_status check_sanitizers(compilation *c, pg_error *error)
{
    builder *b = c->b;
    c->poisons_stack = true;
    pg_status status = compile_empty_program(c, error);
    if (status == PG_BAD_INPUT) {
        c->poisons_stack = false;
        status = compile_empty_program(c, error);
    }
    if (status == PG_BAD_INPUT)
        return lacks_sanitizers(b, "the compiler cannot build with sanitizers", error);
    PG_TRY(status);
    text_clear(&b->errors);

    const int aborts = b->options->purpose == BUILD_TO_DEBUG; /* so that the debugger stops there */
    WORDS_FORMAT(&b->built->environment, ASAN_OPTIONS ":abort_on_error=%d", aborts);
    WORDS_FORMAT(&b->built->environment, UBSAN_OPTIONS ":abort_on_error=%d", aborts);
    text_clear(&b->command);
    WORDS_ADD(&b->command, text_string(&b->built->output));
    PG_TRY(builder_try(b, "", error));
    if (!process_succeeded(&b->run))
        return lacks_sanitizers(b, "sanitizers do not start on this machine", error);
    return PG_OK;
}

/* ---- Trying the file ---------------------------------------------------------------------- */

#define DRIVEN_COPY "driven-source"

static void add_line_directive(text *out, const char *name)
{
    text_add(out, "\n\n#line 1 \"");
    for (; *name; name++)
        text_format(out, "\\%03o", (unsigned char)*name);
    text_add(out, "\"\n");
}

/* A stack trace would show a driver with a relative name as a file in the user's directory. */
static void add_driver(const builder *b, text *out, const char *name)
{
    if (!name)
        return;
    CLEANUP(text_free) text path = {0};
    builder_add_path(b, &path, name);
    add_line_directive(out, text_string(&path));
    text_add(out, driver_text(name));
}

/* One file holds all, so that the driver can call a static function, and adapt to its type. */
static pg_status write_with_driver(builder *b, const form *shape, pg_error *error)
{
    const bool hides_main = b->main->has_main || b->options->entry == ENTRY_FUNCTION;
    CLEANUP(text_free) text all = {0};
    add_driver(b, &all, shape->imports);
    add_driver(b, &all, shape->opening);
    text_add(&all, hides_main ? "#define main permgame_unused_main" : "");
    add_line_directive(&all, text_string(&b->main->path));
    text_add_bytes(&all, text_string(&b->main->content), b->main->content.size);
    text_add(&all, hides_main ? "\n\n#undef main" : "");
    add_driver(b, &all, shape->closing);
    return builder_write_copy(b, b->main, DRIVEN_COPY, &all, error);
}

static pg_status compile_as(const compilation *c, const form *shape, const char *standard,
                            pg_error *error)
{
    builder *b = c->b;
    b->built->driven = shape->closing != NULL;
    if (b->built->driven)
        PG_TRY(write_with_driver(b, shape, error));
    CLEANUP(text_free) text flags = {0};
    add_flags(c, standard, &flags);
    words_add_list(builder_start(b), &flags);
    words_add_list(&flags, &b->link_flags);
    builder_describe(b, &flags);
    add_options(b, c->dialect, b->built->output.bytes);
    if (b->built->driven)
        builder_add_path(b, &b->command, COPIES_FOLDER "/" DRIVEN_COPY);
    else
        WORDS_ADD(&b->command, text_string(&b->main->path));
    for (const source_file *file = b->sources.files; file < b->sources.end; file++)
        if (!has_own_object(c, file) && is_compiled_apart(b, file))
            WORDS_ADD(&b->command, text_string(&file->path));
    return compile(b, error);
}

/*
 * Compiles a file by itself, such as one in C beside an entry in C++. It gets the flags of its own
 * language but the entry's compiler, because the sanitizers of two compilers do not mix.
 */
static pg_status compile_object(compilation c, const source_file *file, pg_error *error)
{
    builder *b = c.b;
    CLEANUP(text_free) text users_flags = {0}, object = {0};
    PG_TRY(words_add_variable(&users_flags, b->options->variant, file->language->flags_variable,
                              error));
    PG_TRY(words_add_variable(&users_flags, b->options->variant, "CPPFLAGS", error));
    PG_TRY(template_expand(b, file->language->purpose_flags[b->options->purpose], &users_flags,
                           error));
    c.users_flags = &users_flags;
    text_format(&object, "%s/%td.o", b->built->names.folder.bytes, file - b->sources.files);
    pg_status status = PG_BAD_INPUT;
    for (const char *const *standard = file->language->versions;
         *standard && status == PG_BAD_INPUT; standard++) {
        add_flags(&c, *standard, builder_start(b));
        WORDS_ADD(add_options(b, dialect_of(file), object.bytes), "-c", file->path.bytes, "-x",
                  "none");
        words_add_array(&b->command, b->options->final_flags);
        status = builder_run(b, NULL, error);
    }
    PG_TRY(status);
    text_clear(&b->errors);
    WORDS_ADD(&b->objects, object.bytes);
    return PG_OK;
}

static pg_status ask_plugin_for_max_n(builder *b, pg_error *error)
{
    text_clear(&b->command);
    WORDS_ADD(&b->command, text_string(&b->built->output), "--max-n");
    PG_TRY(builder_try(b, "", error));
    if (!process_succeeded(&b->run)) {
        CLEANUP(text_free) text how = {0}, words = {0};
        process_describe(&b->run, &how);
        error_line_add_last(&b->run.stderr_text, &words);
        return PG_FAIL(error, PG_BAD_INPUT, "%s: while it was being loaded, the plug-in %s%s%s",
                       text_string(&b->built->names.source), how.bytes, words.size ? ": " : "",
                       text_string(&words));
    }
    char *rest;
    const unsigned long version = strtoul(text_string(&b->run.output), &rest, 10);
    const unsigned long max_n = strtoul(rest, NULL, 10);
    if (plugin_check_fields(version, max_n > 0, error) != PG_OK) {
        pg_error_prefix(error, "%s: ", text_string(&b->built->names.source));
        return PG_BAD_INPUT;
    }
    b->built->driven_plugin = true;
    b->built->max_n = max_n < PG_MAX_N ? (unsigned)max_n : PG_MAX_N;
    return PG_OK;
}

/* The forms that the entry may have, the likeliest first. Returns how many. */
static size_t list_forms(const compilation *c, form forms[static 3])
{
    const builder *b = c->b;
    const char *code = text_string(&b->main->code);
    size_t count = 0;
    if (b->built->driven && c->is_plugin) {
        forms[count++] = plugin;
    } else if (b->built->driven) {
        /*
         * A file with imports of its own may use names that the template's would take. In C++
         * it also builds several times faster without them.
         */
        const form with_imports = c->dialect->function;
        const form bare = {NULL, with_imports.opening, with_imports.closing};
        const bool bare_first = source_find_word(code, "include") && source_find_word(code, "std");
        forms[count++] = bare_first ? bare : with_imports;
        forms[count++] = bare_first ? with_imports : bare;
    }
    /* A main that comes from a header or a macro clashes with the driver's. */
    if (count == 0 || (!b->main->has_main && b->options->entry != ENTRY_FUNCTION))
        forms[count++] = whole_program;
    return count;
}

static void add_advice(builder *b)
{
    const bool unlinked = strstr(text_string(&b->errors), "undefined reference");
    if (!b->main->has_main && !b->main->has_function)
        text_add(&b->errors, "found no function named main or " JUDGE_FUNCTION "\n");
    if (unlinked && source_set_count(&b->sources) == 1)
        text_add(&b->errors, ADVICE_ON_SEVERAL_FILES "\n");
    if (unlinked && b->objects.size > 0)
        text_add(&b->errors, "Each file is compiled as its own language, so C++ must declare what "
                             "it shares with C as extern \"C\".\n");
}

static pg_status compile_entry(const compilation *c, pg_error *error)
{
    const char *const *standards = c->b->built->language->versions;
    form forms[3] = {{0}};
    const size_t count = list_forms(c, forms);
    pg_status status = PG_BAD_INPUT;
    for (size_t i = 0; i < count && status == PG_BAD_INPUT; i++)
        status = compile_as(c, &forms[i], standards[0], error);
    for (size_t i = 1; standards[i] && status == PG_BAD_INPUT; i++)
        status = compile_as(c, &forms[0], standards[i], error);
    if (status == PG_BAD_INPUT)
        add_advice(c->b);
    return status;
}

pg_status build_native(builder *b, pg_error *error)
{
    compilation c = {b, dialect_of(b->main), &b->flags};
    c.is_plugin =
        b->options->shared_object ||
        (b->built->driven && source_find_word(text_string(&b->main->code), PLUGIN_SYMBOL));
    PG_TRY(prepare(b, error));
    if (b->options->sanitized)
        PG_TRY(check_sanitizers(&c, error));
    bool has_cxx = false;
    for (const source_file *file = b->sources.files; file < b->sources.end; file++) {
        if (!has_own_object(&c, file) || !is_compiled_apart(b, file))
            continue;
        PG_TRY(compile_object(c, file, error));
        has_cxx |= dialect_of(file) == &cxx_dialect;
    }
    if (has_cxx && c.dialect == &c_dialect)
        WORDS_ADD(&b->link_flags, "-lstdc++");
    PG_TRY(compile_entry(&c, error));
    text_clear(&b->errors);
    WORDS_ADD(&b->built->command, text_string(&b->built->output));
    return b->built->driven && c.is_plugin ? ask_plugin_for_max_n(b, error) : PG_OK;
}

pg_status build_loader(builder *b, pg_error *error)
{
    build *built = b->built;
    CLEANUP(text_free) text library = {0}, source = {0};
    PG_TRY(words_add_path(&library, built->names.source.bytes, error));
    WORDS_FORMAT(&built->environment, "PERMGAME_PLUGIN=%s", library.bytes);
    PG_TRY(builder_use(b, language_named(c_dialect.language), error));
    built->language = NULL; /* that and the toolchain are the driver's, and not the plug-in's */
    text_clear(&built->toolchain);
    built->driven = true;
    add_driver(b, &source, plugin.opening);
    add_driver(b, &source, "loader.h");
    add_driver(b, &source, plugin.closing);
    PG_TRY(builder_write(b, "loader.c", source.bytes, error));
    PG_TRY(builder_write_driver(b, "permgame/permgame.h", error));
    WORDS_ADD(builder_start(b), "-O2", "-pthread", "-I", built->names.folder.bytes, "-o",
              built->output.bytes);
    builder_add_path(b, &b->command, "loader.c");
    WORDS_ADD(&b->command, "-Wl,--no-as-needed", "-ldl", "-lm");
    const pg_status status = builder_run(b, NULL, error);
    PG_TRY(status == PG_BAD_INPUT ? builder_fail(b, "cannot build the driver for a plug-in", error)
                                  : status);
    WORDS_ADD(&built->command, built->output.bytes);
    return ask_plugin_for_max_n(b, error);
}
