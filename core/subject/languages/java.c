/*
 * Java. javac wants a file named after its public class, so it gets a copy. Our driver then looks
 * through the compiled classes for a main, or else for the judge's function.
 */
#include <inttypes.h>
#include <stdlib.h>

#include "subject/languages/languages.h"

#define DRIVER "permgame.Driver"
#define WRAPPER "Result" /* the template's class around the judge's function */
#define BLANKS " \t\r\n\f"

#define JVM_OWN_MEMORY (64 * PG_MIB) /* what it needs besides the heap */

/* What the file declares at its top level. */
typedef struct outline {
    text package;   /* "a.b.", or empty */
    text classes;   /* a list of names, without the package */
    text file_name; /* of the copy */
    size_t imports; /* the offset at which imports may be added */
    size_t body;    /* the offset after the last import */
    bool wrapped;   /* the judge's function is outside any class, so the copy puts one around all */
} outline;

typedef struct attempt {
    bool imports; /* with those of the judge's template */
    bool alone;   /* blind to the files beside it, whose classes may hide the library's */
} attempt;

/* ---- Reading the top level ---------------------------------------------------------------- */

static bool is_word(const char *code, const char *word)
{
    return source_word_size(code) == strlen(word) && strncmp(code, word, strlen(word)) == 0;
}

static void read_package(const char *name, outline *top)
{
    for (; *name && *name != ';'; name++)
        if (!strchr(BLANKS, *name))
            text_add_bytes(&top->package, name, 1);
    text_add(&top->package, ".");
}

static void read_class(const char *name, bool is_public, outline *top)
{
    name += strspn(name, BLANKS);
    const int size = (int)source_word_size(name);
    if (size == 0)
        return;
    if (is_public || top->classes.size == 0) {
        text_clear(&top->file_name);
        text_format(&top->file_name, "%.*s.java", size, name);
    }
    WORDS_FORMAT(&top->classes, "%.*s", size, name);
}

static void read_outline(const char *code, outline *top)
{
    int depth = 0;
    bool is_public = false;
    for (const char *at = code; *at;) {
        size_t size = source_word_size(at);
        if (size == 0) {
            depth += (*at == '{' || *at == '(') - (*at == '}' || *at == ')');
            is_public &= *at != '{';
            size = 1;
        } else if (depth > 0) {
            /* Only the top level matters. */
        } else if (is_word(at, "package") || is_word(at, "import")) {
            size = strcspn(at, ";");
            size += at[size] == ';';
            top->body = (size_t)(at - code) + size;
            if (is_word(at, "package")) {
                read_package(at + strlen("package"), top);
                top->imports = top->body;
            }
        } else if (is_word(at, "class") || is_word(at, "interface") || is_word(at, "enum") ||
                   is_word(at, "record")) {
            read_class(at + size, is_public, top);
        } else {
            is_public |= is_word(at, "public");
            top->wrapped |=
                is_word(at, JUDGE_FUNCTION) && at[size + strspn(at + size, BLANKS)] == '(';
        }
        at += size;
    }
}

/* ---- Compiling ---------------------------------------------------------------------------- */

/* A comment saved in another encoding than UTF-8 would stop javac. */
static void add_source(text *copy, const source_file *file, size_t from, size_t to)
{
    for (size_t i = from; i < to; i++) {
        const bool foreign = file->code.bytes[i] == ' ' && file->content.bytes[i] & 0x80;
        text_add_bytes(copy, foreign ? "?" : &file->content.bytes[i], 1);
    }
}

/* What is added takes no line of its own, so that javac's line numbers are the user's. */
static pg_status write_copy(builder *b, const outline *top, bool imports, pg_error *error)
{
    text copy = {0};
    add_source(&copy, &b->file, 0, top->imports);
    for (const char *at = imports ? driver_text("imports.java") : ""; *at; at++)
        text_add_bytes(&copy, *at == '\n' ? " " : at, 1);
    add_source(&copy, &b->file, top->imports, top->body);
    text_add(&copy, top->wrapped ? "class " WRAPPER " { " : "");
    add_source(&copy, &b->file, top->body, b->file.content.size);
    text_add(&copy, top->wrapped ? "\n}\n" : "");
    const pg_status status = builder_write_copy(b, text_string(&top->file_name), &copy, error);
    text_free(&copy);
    return status;
}

/* Other classes are beside the file, whose folder may be named after its package. */
static void add_source_path(builder *b, const outline *top)
{
    const char *folder = text_string(&b->file.folder);
    WORDS_ADD(&b->command, "-sourcepath");
    text_format(&b->command, "%s:%s", folder, folder);
    for (const char *at = text_string(&top->package); *at; at++)
        text_add(&b->command, *at == '.' ? "/.." : "");
    text_add_item(&b->command, "");
}

static pg_status compile(builder *b, const outline *top, const attempt *how, pg_error *error)
{
    PG_TRY(write_copy(b, top, how->imports, error));
    WORDS_ADD(builder_start(b), "-J-XX:+UseSerialGC", "-J-XX:TieredStopAtLevel=1",
              "-J-XX:-UsePerfData", "-encoding", "UTF-8", "-nowarn", "-proc:none", "-d", ".", "-cp",
              ".");
    if (!how->alone)
        add_source_path(b, top);
    WORDS_ADD(&b->command, text_string(&top->file_name), "permgame/Driver.java");
    return builder_run(b, text_string(&b->built->names.folder), error);
}

/* ---- Running ------------------------------------------------------------------------------ */

/* Left alone, the JVM would choose its collector and its heap by the size of the machine. */
static pg_status add_jvm(builder *b, text *command, pg_error *error)
{
    const uint64_t memory = builder_memory(b);
    const uint64_t heap = memory > 2 * JVM_OWN_MEMORY ? memory - JVM_OWN_MEMORY : JVM_OWN_MEMORY;
    text flags = {0};
    WORDS_ADD(&flags, "-XX:+UseSerialGC", "-Xms64m");
    WORDS_FORMAT(&flags, "-Xmx%" PRIu64 "m", heap / PG_MIB);
    WORDS_FORMAT(&flags, "-Xss%" PRIu64 "m", b->built->stack / PG_MIB);
    builder_describe(b, &flags);

    const pg_status status = words_add_tool(command, "JAVA", "java", error);
    words_add_list(command, &flags);
    WORDS_ADD(command, "-XX:-UsePerfData", "-DONLINE_JUDGE=true", "-cp",
              text_string(&b->built->names.folder));
    text_free(&flags);
    return status;
}

/* The driver prints "main CLASS", "function CLASS" or nothing. */
static pg_status choose_class(builder *b, const outline *top, bool imports, pg_error *error)
{
    text *command = &b->built->command;
    PG_TRY(add_jvm(b, command, error));
    text_clear(&b->command);
    words_add_list(&b->command, command);
    WORDS_ADD(&b->command, DRIVER, "--find");
    for (const char *name = NULL; (name = text_next_item(&top->classes, name));)
        WORDS_FORMAT(&b->command, "%s%s", text_string(&top->package), name);
    const pg_status status = builder_run(b, NULL, error);
    PG_TRY(status == PG_BAD_INPUT ? builder_fail(b, "java does not start", error) : status);

    const char *found = text_string(&b->run.output);
    const char *name = strchr(found, ' ');
    b->built->driven = is_word(found, "function");
    /* A whole program that compiled only with our imports keeps the errors that it had without. */
    if (!name || (imports && !b->built->driven))
        return builder_refuse(b, "found no class with a method main or " JUDGE_FUNCTION);
    if (b->built->driven)
        WORDS_ADD(command, DRIVER);
    WORDS_ADD(command, name + 1);
    return PG_OK;
}

static pg_status build_outlined(builder *b, outline *top, pg_error *error)
{
    const char *code = text_string(&b->file.code);
    const bool has_function = source_find_word(code, JUDGE_FUNCTION);
    if (top->wrapped)
        text_clear(&top->classes); /* they become members of the wrapper */
    if (top->classes.size == 0)
        read_class(WRAPPER, true, top);
    PG_TRY(builder_write_driver(b, "permgame/Driver.java", error));

    const bool guess = has_function && !source_find_word(code, "main");
    const attempt attempts[] = {{guess}, {guess, .alone = true}, {!guess}};
    for (size_t i = 0; i < PG_COUNT(attempts) - !has_function; i++) {
        const pg_status status = compile(b, top, &attempts[i], error);
        if (status != PG_BAD_INPUT)
            return status == PG_OK ? choose_class(b, top, attempts[i].imports, error) : status;
    }
    return PG_BAD_INPUT;
}

pg_status build_java(builder *b, pg_error *error)
{
    outline top = {0};
    read_outline(text_string(&b->file.code), &top);
    const pg_status status = build_outlined(b, &top, error);
    text_free(&top.package);
    text_free(&top.classes);
    text_free(&top.file_name);
    return status;
}
