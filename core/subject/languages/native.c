/*
 * C and C++. A file is a whole program, the judge's function, or a plug-in, and it is written in
 * some version of its language. Its text says what to try first, and the compiler decides: a whole
 * program links only if it has a main, and a driver compiles only if it has none.
 */
#include <stdlib.h>

#include "subject/languages/languages.h"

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
    const char *name;         /* for -x */
    const char *standards[5]; /* to be tried in this order; NULL-terminated */
    const char *leniency[5];  /* allows what the judge's compiler only warns of */
    form function;
} dialect;

static const dialect c_dialect = {
    "c",
    {"-std=gnu17", "-std=gnu2x", "-std=gnu89"},
    {"-Wno-implicit", "-Wno-int-conversion", "-Wno-incompatible-pointer-types", "-Wno-return-type"},
    {"imports.h", "judge.h", "function.h"}};
static const dialect cxx_dialect = {
    "c++",
    {"-std=gnu++20", "-std=gnu++17", "-std=gnu++14", "-std=gnu++11"},
    {"-Wno-narrowing", "-Wno-register"},
    {"imports.hpp", "judge.h", "function.hpp"}};

static const form whole_program = {0};
static const form plugin = {NULL, "judge.h", "plugin.h"};

typedef struct compilation {
    builder *b;
    const dialect *dialect;
    bool poisons_stack; /* the compiler is new enough to */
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
    WORDS_ADD(flags, "-O1", "-g1", "-fno-omit-frame-pointer", "-fsanitize=address,undefined",
              "-fno-sanitize-recover=all", "-D_GLIBCXX_ASSERTIONS");
    /* An empty array, and a copy of nothing from NULL, work with every compiler. */
    WORDS_ADD(flags, "-fno-sanitize=vla-bound,nonnull-attribute");
    /* Where addresses are very random, a relocatable program may land on ASan's own memory. */
    WORDS_ADD(flags, "-no-pie");
    if (c->poisons_stack)
        WORDS_ADD(flags, POISONED_STACK);
}

/* Of two flags the later wins: the user's over the judge's, and the sanitizers' over both. */
static void add_flags(const compilation *c, const char *standard, text *flags)
{
    WORDS_ADD(flags, standard, "-O2", ALIGNED, "-DONLINE_JUDGE");
    words_add_list(flags, &c->b->flags);
    if (c->b->options->sanitized)
        add_sanitizer_flags(c, flags);
}

/* Ends the command, which has its flags, and runs it. `input` is in the folder, or NULL. */
static pg_status compile(builder *b, const dialect *language, const char *input, pg_error *error)
{
    text *command = &b->command;
    words_add_array(command, language->leniency);
    WORDS_ADD(command, "-w", "-pthread", "-I", text_string(&b->built->names.folder), "-iquote",
              text_string(&b->file.folder), "-o", text_string(&b->built->output), "-x",
              language->name);
    if (input)
        builder_add_path(b, command, input);
    else
        WORDS_ADD(command, text_string(&b->file.path));
    WORDS_ADD(command, "-x", "none");
    words_add_list(command, &b->link_flags);
    words_add_array(command, b->options->flags);
    WORDS_ADD(command, "-lm");
    return builder_run(b, NULL, error);
}

/* ---- Trying the toolchain ----------------------------------------------------------------- */

static pg_status compile_empty_program(const compilation *c, pg_error *error)
{
    const char *const *standard = c->dialect->standards;
    while (standard[1])
        standard++;
    PG_TRY(builder_write(c->b, "empty.c", EMPTY_C, error));
    add_flags(c, *standard, builder_start(c->b));
    return compile(c->b, c->dialect, "empty.c", error);
}

/* A toolchain without sanitizers is a fact about the machine, and no trouble that will pass. */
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

    WORDS_ADD(&b->built->environment, ASAN_OPTIONS, UBSAN_OPTIONS);
    text_clear(&b->command);
    words_add_list(&b->command, &b->built->command);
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
    text path = {0};
    builder_add_path(b, &path, name);
    add_line_directive(out, text_string(&path));
    text_add(out, driver_text(name));
    text_free(&path);
}

/* One file holds all, so that the driver can call a static function, and adapt to its type. */
static pg_status write_with_driver(builder *b, const form *shape, pg_error *error)
{
    text all = {0};
    add_driver(b, &all, shape->imports);
    add_driver(b, &all, shape->opening);
    add_line_directive(&all, text_string(&b->file.path));
    text_add_bytes(&all, text_string(&b->file.content), b->file.content.size);
    add_driver(b, &all, shape->closing);
    const pg_status status = builder_write_copy(b, DRIVEN_COPY, &all, error);
    text_free(&all);
    return status;
}

static pg_status attempt(const compilation *c, const form *shape, const char *standard,
                         pg_error *error)
{
    builder *b = c->b;
    b->built->driven = shape->closing != NULL;
    if (b->built->driven)
        PG_TRY(write_with_driver(b, shape, error));
    text flags = {0};
    add_flags(c, standard, &flags);
    builder_describe(b, &flags);
    words_add_list(builder_start(b), &flags);
    text_free(&flags);
    return compile(b, c->dialect, b->built->driven ? DRIVEN_COPY : NULL, error);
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
static size_t list_forms(const compilation *c, bool is_plugin, form forms[static 3])
{
    const char *code = text_string(&c->b->file.code);
    const bool has_main = source_find_word(code, "main");
    size_t count = 0;
    if (has_main)
        forms[count++] = whole_program;
    if (is_plugin) {
        forms[count++] = plugin;
    } else if (source_find_word(code, JUDGE_FUNCTION)) {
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
    if (!has_main)
        forms[count++] = whole_program;
    return count;
}

static pg_status build_program(builder *b, const dialect *language, pg_error *error)
{
    compilation c = {b, language};
    WORDS_ADD(&b->built->command, text_string(&b->built->output));
    PG_TRY(prepare(b, error));
    if (b->options->sanitized)
        PG_TRY(check_sanitizers(&c, error));

    const char *code = text_string(&b->file.code);
    const bool is_plugin = source_find_word(code, "permgame_plugin");
    form forms[3];
    const size_t count = list_forms(&c, is_plugin, forms);
    pg_status status = PG_BAD_INPUT;
    for (size_t i = 0; i < count && status == PG_BAD_INPUT; i++)
        status = attempt(&c, &forms[i], language->standards[0], error);
    for (size_t i = 1; language->standards[i] && status == PG_BAD_INPUT; i++)
        status = attempt(&c, &forms[0], language->standards[i], error);

    if (status == PG_BAD_INPUT && count == 1 && !source_find_word(code, "main"))
        text_add(&b->errors, "found no function named main or " JUDGE_FUNCTION "\n");
    if (status == PG_OK && is_plugin && b->built->driven) {
        text_clear(&b->errors);
        return ask_plugin_for_max_n(b, error);
    }
    return status;
}

pg_status build_c(builder *b, pg_error *error)
{
    return build_program(b, &c_dialect, error);
}

pg_status build_cxx(builder *b, pg_error *error)
{
    return build_program(b, &cxx_dialect, error);
}

/* So that a copy of one of our solvers runs as fast as the original, wherever its loops land. */
pg_status build_shared_object(builder *b, pg_error *error)
{
    PG_TRY(prepare(b, error));
    text flags = {0};
    WORDS_ADD(&flags, "-O3", ALIGNED, "-falign-loops=32", "-falign-jumps=32", "-fPIC",
              "-fno-semantic-interposition");
    words_add_list(&flags, &b->flags);
    builder_describe(b, &flags);
    words_add_list(builder_start(b), &flags);
    text_free(&flags);

    WORDS_ADD(&b->command, "-shared");
    return compile(b, &c_dialect, NULL, error);
}
