/*
 * C and C++. A file is a whole program, the judge's function, or a plug-in, and it is written in
 * some version of its language. Its text says what to try first, and the compiler decides: a whole
 * program links only if it has a main, and a driver compiles only if it has none.
 */
#include <stdlib.h>

#include "subject/folder.h"
#include "subject/languages/entry.h"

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
    const char *name;        /* for -x */
    const char *leniency[6]; /* allows what the judge's compiler only warns of */
    form function;
} dialect;

static const dialect c_dialect = {"c",
                                  {"-Wno-implicit", "-Wno-int-conversion",
                                   "-Wno-incompatible-pointer-types", "-Wno-return-type",
                                   "-fpermissive"},
                                  {"imports.h", "judge.h", "function.h"}};
static const dialect cxx_dialect = {
    "c++", {"-Wno-narrowing", "-Wno-register"}, {"imports.hpp", "judge.h", "function.hpp"}};

static const form whole_program = {0};
static const form plugin = {NULL, "judge.h", "plugin.h"};

typedef struct compilation {
    builder *b;
    const dialect *dialect;
    bool poisons_stack; /* the compiler is new enough to */
    bool sanitized;     /* this compilation; a trial may do without */
    bool hides_main; /* this compilation renames the user's main, to make room for the driver's */
} compilation;

/* ---- Commands ----------------------------------------------------------------------------- */

static pg_status prepare(builder *b, pg_error *error)
{
    PG_TRY(words_add_variable(&b->flags, "CPPFLAGS", error));
    PG_TRY(words_add_variable(&b->link_flags, "LDFLAGS", error));
    PG_TRY(words_add_variable(&b->link_flags, "LDLIBS", error));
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
    words_add_list(flags, &c->b->flags);
    if (c->sanitized)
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

/* The other sources of the solution, and the folders that hold its headers. */
static void add_other_files(builder *b)
{
    for (const source_file *file = b->sources.files; file < b->sources.end; file++)
        if (file != b->main && is_wanted(b, file) && !is_included(b, file))
            WORDS_ADD(&b->command, text_string(&file->path));
    for (const char *path = NULL; (path = text_next_item(&b->sources.other_files, path));) {
        if (source_role_of(path) != ROLE_HEADER || !strchr(path, '/'))
            continue;
        const int folder = (int)(strrchr(path, '/') - path);
        WORDS_FORMAT(&b->command, "-idirafter%.*s/", folder, path);
        WORDS_FORMAT(&b->command, "-idirafter%.*s/..", folder, path); /* for "game/rules.h" */
    }
}

/* Adds what every command has between its flags and its files. */
static text *add_options(builder *b, const dialect *written_in)
{
    words_add_array(&b->command, written_in->leniency);
    WORDS_ADD(&b->command, "-w", "-pthread", "-I", text_string(&b->built->names.folder), "-iquote",
              text_string(&b->main->folder), "-o", text_string(&b->built->output), "-x",
              written_in->name);
    return &b->command;
}

/* Ends the command, which has its files, and runs it. `with_options` adds build_options.flags. */
static pg_status compile(builder *b, bool with_options, pg_error *error)
{
    WORDS_ADD(&b->command, "-x", "none");
    words_add_list(&b->command, &b->link_flags);
    words_add_array(&b->command, with_options ? b->options->flags : NULL);
    WORDS_ADD(&b->command, "-lm");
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
    builder_add_path(c->b, add_options(c->b, c->dialect), "empty.c");
    return compile(c->b, true, error);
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
static pg_status write_with_driver(const compilation *c, const form *shape, pg_error *error)
{
    builder *b = c->b;
    CLEANUP(text_free) text all = {0};
    add_driver(b, &all, shape->imports);
    add_driver(b, &all, shape->opening);
    text_add(&all, c->hides_main ? "#define main permgame_unused_main" : "");
    add_line_directive(&all, text_string(&b->main->path));
    text_add_bytes(&all, text_string(&b->main->content), b->main->content.size);
    text_add(&all, c->hides_main ? "\n\n#undef main" : "");
    add_driver(b, &all, shape->closing);
    return builder_write_copy(b, b->main, DRIVEN_COPY, &all, error);
}

static pg_status compile_as(const compilation *c, const form *shape, const char *standard,
                            pg_error *error)
{
    builder *b = c->b;
    b->built->driven = shape->closing != NULL;
    if (b->built->driven)
        PG_TRY(write_with_driver(c, shape, error));
    CLEANUP(text_free) text flags = {0};
    add_flags(c, standard, &flags);
    builder_describe(b, &flags);
    words_add_list(builder_start(b), &flags);
    add_options(b, c->dialect);
    if (b->built->driven)
        builder_add_path(b, &b->command, COPIES_FOLDER "/" DRIVEN_COPY);
    else
        WORDS_ADD(&b->command, text_string(&b->main->path));
    add_other_files(b);
    return compile(b, c->sanitized == b->options->sanitized, error);
}

static pg_status ask_plugin_for_max_n(builder *b, pg_error *error)
{
    text_clear(&b->command);
    WORDS_ADD(&b->command, text_string(&b->built->output), "--max-n");
    PG_TRY(builder_try(b, "", error));
    const unsigned long max_n = strtoul(text_string(&b->run.output), NULL, 10);
    if (max_n == 0)
        return PG_FAIL(error, PG_BAD_INPUT,
                       "%s: expected permgame_plugin to have the version PG_PLUGIN_VERSION, a "
                       "max_n above 0 and a function to solve",
                       text_string(&b->built->names.source));
    b->built->max_n = max_n < PG_MAX_N ? (unsigned)max_n : PG_MAX_N;
    return PG_OK;
}

/* The forms that the file may have, the likeliest first. Returns how many. */
static size_t list_forms(const compilation *c, const entry_point *at, entry_way way,
                         form forms[static 3])
{
    const char *code = text_string(&at->file->code);
    const solution_entry asked = c->b->options->entry;
    size_t count = 0;
    if (way != WAY_FUNCTION)
        forms[count++] = whole_program;
    if (at->has_function && source_find_word(code, PLUGIN_SYMBOL)) {
        forms[count++] = plugin;
    } else if (at->has_function) {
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
    if (way == WAY_FUNCTION && !at->has_main && asked != ENTRY_FUNCTION)
        forms[count++] = whole_program;
    return count;
}

static void add_advice(builder *b, const entry_point *at)
{
    const bool lone = b->sources.end == b->sources.files + 1;
    if (!at->has_main && !at->has_function)
        text_add(&b->errors, "found no function named main or " JUDGE_FUNCTION "\n");
    if (lone && strstr(text_string(&b->errors), "undefined reference"))
        text_add(&b->errors, ADVICE_ON_SEVERAL_FILES "\n");
}

static pg_status make_program(builder *b, const entry_point *at, entry_way way, void *user,
                              pg_error *error)
{
    compilation c = *(const compilation *)user;
    c.sanitized &= way != WAY_PLAIN_PROGRAM;
    c.hides_main = way == WAY_FUNCTION && (at->has_main || b->options->entry == ENTRY_FUNCTION);
    WORDS_ADD(&b->built->command, text_string(&b->built->output));

    const char *const *standards = b->built->language->versions;
    form forms[3] = {{0}};
    const size_t count = list_forms(&c, at, way, forms);
    pg_status status = PG_BAD_INPUT;
    for (size_t i = 0; i < count && status == PG_BAD_INPUT; i++)
        status = compile_as(&c, &forms[i], standards[0], error);
    for (size_t i = 1; standards[i] && status == PG_BAD_INPUT; i++)
        status = compile_as(&c, &forms[0], standards[i], error);

    if (status == PG_BAD_INPUT)
        add_advice(b, at);
    if (status == PG_OK && b->built->driven &&
        source_find_word(text_string(&at->file->code), PLUGIN_SYMBOL)) {
        text_clear(&b->errors);
        b->is_plugin = true;
        return ask_plugin_for_max_n(b, error);
    }
    return status;
}

static pg_status build_program(builder *b, const dialect *written_in, pg_error *error)
{
    compilation c = {b, written_in, .sanitized = b->options->sanitized};
    PG_TRY(prepare(b, error));
    if (c.sanitized)
        PG_TRY(check_sanitizers(&c, error));
    return entry_choose_file(b, make_program, &c, error);
}

pg_status build_c(builder *b, pg_error *error)
{
    return build_program(b, &c_dialect, error);
}

pg_status build_cxx(builder *b, pg_error *error)
{
    return build_program(b, &cxx_dialect, error);
}

/*
 * These flags make a copy of one of our solvers run as fast as the original, wherever its loops
 * lie.
 */
pg_status build_shared_object(builder *b, pg_error *error)
{
    PG_TRY(prepare(b, error));
    CLEANUP(text_free) text flags = {0};
    WORDS_ADD(&flags, "-O3", ALIGNED, "-falign-loops=32", "-falign-jumps=32", "-fPIC",
              "-fno-semantic-interposition");
    words_add_list(&flags, &b->flags);
    builder_describe(b, &flags);
    words_add_list(builder_start(b), &flags);

    WORDS_ADD(add_options(b, &c_dialect), "-shared", text_string(&b->main->path));
    return compile(b, true, error);
}
