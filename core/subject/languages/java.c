/*
 * Java. javac wants a file named after its public class, so it gets copies. Our driver then looks
 * through the compiled classes for those with a main, and for the judge's function.
 */
#include <stdlib.h>

#include "subject/languages/entry.h"

#define DRIVER "permgame.Driver"
#define WRAPPER "Result" /* the template's class around the judge's function */
#define BLANKS " \t\r\n\f"

/* What the file declares at its top level. */
typedef struct outline {
    const source_file *file;
    text package;   /* "a.b.", or empty */
    text classes;   /* a list of names, without the package */
    text file_name; /* of the copy: that of its public class, or else of its first */
    size_t imports; /* the offset at which imports may be added */
    size_t body;    /* the offset after the last import */
    bool wrapped;   /* the judge's function is outside any class, so the copy puts one around all */
} outline;

typedef struct arrangement {
    bool imports; /* with those of the judge's template */
    bool alone;   /* blind to the files beside it, whose classes may hide the library's */
} arrangement;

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

static void read_outline(const source_file *file, outline *top)
{
    const char *code = text_string(&file->code);
    top->file = file;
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
    if (top->wrapped)
        text_clear(&top->classes); /* they become members of the wrapper */
    if (top->classes.size == 0 && top->wrapped)
        read_class(WRAPPER, true, top);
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

/*
 * Adds the copy to the command. What is added to its text takes no line of its own, so that javac's
 * line numbers are the user's. Each copy has a folder, for two may need the same name.
 */
static pg_status add_copy(builder *b, const outline *top, bool imports, pg_error *error)
{
    CLEANUP(text_free) text copy = {0}, name = {0};
    add_source(&copy, top->file, 0, top->imports);
    for (const char *at = imports ? driver_text("imports.java") : ""; *at; at++)
        text_add_bytes(&copy, *at == '\n' ? " " : at, 1);
    add_source(&copy, top->file, top->imports, top->body);
    text_add(&copy, top->wrapped ? "class " WRAPPER " { " : "");
    add_source(&copy, top->file, top->body, top->file->content.size);
    text_add(&copy, top->wrapped ? "\n}\n" : "");
    text_format(&name, "%td/%s", top->file - b->sources.files, text_string(&top->file_name));
    build_names_add(&b->built->names, text_string(&top->file_name), text_string(&top->file->name));
    WORDS_FORMAT(&b->command, "%s/" COPIES_FOLDER "/%s", text_string(&b->built->names.folder),
                 name.bytes);
    return builder_write_copy(b, top->file, name.bytes, &copy, error);
}

/* Other classes are beside the file, whose folder may be named after its package. */
static void add_source_path(builder *b, const outline *top)
{
    const char *folder = text_string(&top->file->folder);
    WORDS_ADD(&b->command, "-sourcepath");
    text_format(&b->command, "%s:%s", folder, folder);
    for (const char *at = text_string(&top->package); *at; at++)
        text_add(&b->command, *at == '.' ? "/.." : "");
    text_add_item(&b->command, "");
}

static pg_status compile(builder *b, const outline *tops, size_t count, arrangement how,
                         pg_error *error)
{
    text_clear(&b->command);
    PG_TRY(template_expand(b, b->built->language->build, &b->command, error));
    if (!how.alone)
        add_source_path(b, tops);
    for (size_t i = 0; i < count; i++)
        if (tops[i].classes.size > 0)
            PG_TRY(add_copy(b, &tops[i], how.imports, error));
    return builder_run(b, text_string(&b->built->names.folder), error);
}

/* ---- Running ------------------------------------------------------------------------------ */

static pg_status make_command(builder *b, const entry_point *at, entry_way way, void *user,
                              pg_error *error)
{
    (void)user;
    PG_TRY(template_expand(b, b->built->language->run, &b->built->command, error));
    if (way == WAY_FUNCTION)
        WORDS_ADD(&b->built->command, DRIVER);
    WORDS_ADD(&b->built->command, at->name);
    return PG_OK;
}

/* Has the driver print a line for each class with an entry: see Driver.java. */
static pg_status list_classes(builder *b, const outline *tops, size_t count, pg_error *error)
{
    text_clear(&b->command);
    PG_TRY(template_expand(b, b->built->language->run, &b->command, error));
    WORDS_ADD(&b->command, DRIVER, "--find");
    for (const outline *top = tops; top < tops + count; top++)
        for (const char *name = NULL; (name = text_next_item(&top->classes, name));)
            WORDS_FORMAT(&b->command, "%zu:%s%s", (size_t)(top->file - b->sources.files),
                         text_string(&top->package), name);
    const pg_status status = builder_run(b, NULL, error);
    return status == PG_BAD_INPUT ? builder_fail(b, "java does not start", error) : status;
}

static pg_status choose_class(builder *b, bool imports, pg_error *error)
{
    text lines = b->run.output;
    b->run.output = (text){0};
    entry_point *points = allocate(lines.size, sizeof *points), *at = points;
    bool has_main = false;
    char *rest = lines.bytes;
    for (char *line; (line = strsep(&rest, "\n"));) {
        char *traits;
        const size_t file = strtoul(line, &traits, 10);
        if (traits == line || file >= source_set_count(&b->sources) || !strrchr(line, ' '))
            continue; /* a remark of the JVM's own */
        const char *name = strrchr(line, ' ') + 1, *dot = strrchr(name, '.');
        const bool lone_public = source_set_count(&b->sources) == 1 && strstr(traits, " public ");
        *at = (entry_point){name, &b->sources.files[file], strstr(traits, " main "),
                            strstr(traits, " function "),
                            .likely = lone_public || entry_is_usual_name(dot ? dot + 1 : name)};
        has_main |= at++->has_main;
    }
    /* Only a function gets our imports. A program that needs them fails with its first errors. */
    const bool refused =
        at == points || (imports && has_main && b->options->entry != ENTRY_FUNCTION);
    const pg_status status =
        refused ? builder_refuse(b, "found no class with a method main or " JUDGE_FUNCTION)
                : entry_choose(b, points, (size_t)(at - points), make_command, NULL, error);
    free(points);
    text_free(&lines);
    return status;
}

static pg_status build_outlined(builder *b, const outline *tops, size_t count, pg_error *error)
{
    bool has_function = false, has_main = false;
    for (size_t i = 0; i < count; i++) {
        has_function |= source_find_word(text_string(&tops[i].file->code), JUDGE_FUNCTION) != NULL;
        has_main |= source_find_word(text_string(&tops[i].file->code), "main") != NULL;
    }
    /* A function without a main is tried with the template's imports first, and a program last. */
    const bool guess = has_function && !has_main, several = source_set_count(&b->sources) > 1;
    const arrangement arrangements[] = {
        {guess}, {guess, .alone = true}, {!guess, .alone = several}};
    for (size_t i = several; i < PG_COUNT(arrangements) - !has_function; i++) {
        const pg_status status = compile(b, tops, count, arrangements[i], error);
        if (status == PG_BAD_INPUT)
            continue;
        PG_TRY(status);
        PG_TRY(list_classes(b, tops, count, error));
        return choose_class(b, arrangements[i].imports, error);
    }
    return PG_BAD_INPUT;
}

pg_status build_java(builder *b, pg_error *error)
{
    PG_TRY(template_describe(b, error));
    outline *tops = allocate(source_set_count(&b->sources), sizeof *tops);
    size_t count = 0;
    /* Unit tests beside a solution need a library that the judge does not have. */
    for (const source_file *file = b->sources.files; file < b->sources.end; file++)
        if (source_set_count(&b->sources) == 1 || !strstr(text_string(&file->code), "org.junit"))
            read_outline(file, &tops[count++]);
    /* javac has the last word on a lone file in which we see no class. */
    if (count == 1 && tops->classes.size == 0)
        read_class(WRAPPER, true, tops);
    const pg_status status = build_outlined(b, tops, count, error);
    for (size_t i = 0; i < count; i++) {
        text_free(&tops[i].package);
        text_free(&tops[i].classes);
        text_free(&tops[i].file_name);
    }
    free(tops);
    return status;
}
