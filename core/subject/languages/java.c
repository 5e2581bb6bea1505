/*
 * Java. javac wants a file named after its public class, so it gets copies. Our driver then looks
 * through the entry's compiled classes for those with a main, or with the judge's function.
 */
#include <stdlib.h>

#include "subject/languages/builder.h"

/* Starts a line of the driver's list, and none of the JVM's own remarks. */
#define LISTED "class "
#define UNNAMED_CLASS "Main"
#define BLANKS " \t\r\n\f"

/* What a file declares at its top level. The names of classes are without the package. */
typedef struct outline {
    text package; /* "a.b.", or empty */
    text classes; /* a list */
    text readers; /* a list of those that have code to read input */
    text public_class;
} outline;

static void outline_free(outline *top)
{
    text_free(&top->package);
    text_free(&top->classes);
    text_free(&top->readers);
    text_free(&top->public_class);
}

/* ---- Reading the top level ---------------------------------------------------------------- */

static bool is_word(const char *code, const char *word)
{
    return source_word_size(code) == strlen(word) && strncmp(code, word, strlen(word)) == 0;
}

static void add_class(const char *start, const char *end, bool is_public, outline *top)
{
    start += strspn(start, BLANKS);
    CLEANUP(text_free) text name = {0}, code = {0};
    text_add_bytes(&name, start, source_word_size(start));
    text_add_bytes(&code, start, (size_t)(end - start));
    text_add_item(&top->classes, text_string(&name));
    if (source_matches(text_string(&code), language_named("Java")->syntax->reads))
        text_add_item(&top->readers, text_string(&name));
    if (is_public && top->public_class.size == 0)
        text_add(&top->public_class, text_string(&name));
}

static void read_outline(const source_file *file, outline *top)
{
    builder_add_package(file, &top->package);
    int depth = 0;
    bool is_public = false, has_bare_main = false;
    const char *name = NULL; /* of the class that we are in */
    for (const char *at = text_string(&file->code); *at;) {
        const size_t size = source_word_size(at);
        depth += (*at == '{' || *at == '(') - (*at == '}' || *at == ')');
        if (depth == 0 && !name) {
            is_public = (is_public && *at != '}') || is_word(at, "public");
            has_bare_main |= is_word(at, "main") && at[size + strspn(at + size, BLANKS)] == '(';
            if (is_word(at, "class") || is_word(at, "interface") || is_word(at, "enum") ||
                is_word(at, "record"))
                name = at + size;
        }
        const char *next = at + (size > 0 ? size : 1);
        if (name && ((depth == 0 && *at == '}') || !*next)) {
            add_class(name, next, is_public, top);
            name = NULL;
            is_public = false;
        }
        at = next;
    }
    /* From Java 25 on, a main outside any class makes the whole file a class. */
    if (has_bare_main) {
        text_clear(&top->classes);
        text_clear(&top->public_class);
        text_add_item(&top->classes, UNNAMED_CLASS);
    }
}

/* ---- Compiling ---------------------------------------------------------------------------- */

/* Adds the copy to the command. Each has a folder of its own, for two may need the same name. */
static pg_status add_copy(builder *b, const source_file *file, pg_error *error)
{
    CLEANUP(outline_free) outline top = {0};
    read_outline(file, &top);
    CLEANUP(text_free) text copy = {0}, name = {0}, in_trace = {0};
    /* A comment saved in another encoding than UTF-8 would stop javac. */
    for (size_t i = 0; i < file->content.size; i++) {
        const bool foreign = file->code.bytes[i] == ' ' && file->content.bytes[i] & 0x80;
        text_add_bytes(&copy, foreign ? "?" : &file->content.bytes[i], 1);
    }
    const char *stem = top.public_class.size > 0 ? top.public_class.bytes
                       : top.classes.size > 0    ? top.classes.bytes
                                                 : UNNAMED_CLASS;
    text_format(&name, "%td/%s.java", file - b->sources.files, stem);
    text_format(&in_trace, "%s%s.java", text_string(&top.package), stem);
    build_names_add(&b->built->names, in_trace.bytes, text_string(&file->name));
    WORDS_FORMAT(&b->command, "%s/" COPIES_FOLDER "/%s", text_string(&b->built->names.folder),
                 name.bytes);
    return builder_write_copy(b, file, name.bytes, &copy, error);
}

/* Other classes are beside the file, whose folder may be named after its package. */
static void add_source_path(builder *b, const outline *top)
{
    const char *folder = text_string(&b->main->folder);
    WORDS_ADD(&b->command, "-sourcepath");
    text_format(&b->command, "%s:%s", folder, folder);
    for (const char *at = text_string(&top->package); *at; at++)
        text_add(&b->command, *at == '.' ? "/.." : "");
    text_add_item(&b->command, "");
}

static pg_status compile(builder *b, const outline *top, bool sees_neighbours, pg_error *error)
{
    text_clear(&b->command);
    PG_TRY(template_expand(b, b->built->language->build, &b->command, error));
    if (sees_neighbours)
        add_source_path(b, top);
    /* In Java any class may have a main of its own. A package-info.java has no class. */
    for (const source_file *file = b->sources.files; file < b->sources.end; file++)
        if ((builder_takes(b, file) || source_set_names(&b->sources, file)) &&
            (file == b->main || !strstr(file->name.bytes, "-info.java")))
            PG_TRY(add_copy(b, file, error));
    return builder_run(b, text_string(&b->built->names.folder), error);
}

/* ---- Choosing the class ------------------------------------------------------------------- */

static pg_status list_classes(builder *b, const outline *top, pg_error *error)
{
    text_clear(&b->command);
    PG_TRY(template_expand(b, b->built->language->driver, &b->command, error));
    WORDS_ADD(&b->command, "--list", b->built->driven ? "function" : "main");
    for (const char *name = NULL; (name = text_next_item(&top->classes, name));)
        WORDS_FORMAT(&b->command, "%s%s", text_string(&top->package), name);
    const pg_status status = builder_run(b, NULL, error);
    return status == PG_BAD_INPUT ? builder_fail(b, "java does not start", error) : status;
}

/* As among files, the name counts first and then reading input. The public class has the name. */
static unsigned rank_of(const outline *top, const char *full_name)
{
    const char *name = full_name + top->package.size;
    const bool named =
        is_named_as_entry(name) || strcmp(name, text_string(&top->public_class)) == 0;
    return 1 + 2U * named + text_has_item(&top->readers, name);
}

static pg_status choose_class(builder *b, const outline *top, pg_error *error)
{
    PG_TRY(list_classes(b, top, error));
    CLEANUP(text_free) text best = {0}, joined = {0};
    unsigned highest = 0;
    for (char *rest = b->run.output.bytes, *line; (line = strsep(&rest, "\n"));) {
        if (strncmp(line, LISTED, strlen(LISTED)) != 0)
            continue;
        const unsigned rank = rank_of(top, line + strlen(LISTED));
        if (rank > highest) {
            highest = rank;
            text_clear(&best);
        }
        if (rank == highest)
            text_add_item(&best, line + strlen(LISTED));
    }
    build *built = b->built;
    if (best.size == 0 && !built->driven)
        return builder_refuse(b, "found no class with a method main or " JUDGE_FUNCTION);
    if (best.size == 0)
        return PG_FAIL(error, PG_SYSTEM,
                       "expected " JUDGE_FUNCTION " to take one List<Integer> or int[]");
    text_add_joined(&joined, &best, NULL);
    if (text_next_item(&best, best.bytes))
        return PG_FAIL(error, PG_SYSTEM,
                       "cannot tell which of the classes %.250s is the entry: call just one of "
                       "them Main or Solution",
                       joined.bytes);
    const language *row = built->language;
    PG_TRY(template_expand(b, built->driven ? row->driver : row->run, &built->command, error));
    WORDS_ADD(&built->command, best.bytes);
    return PG_OK;
}

pg_status build_java(builder *b, pg_error *error)
{
    PG_TRY(template_describe(b, error));
    CLEANUP(outline_free) outline top = {0};
    read_outline(b->main, &top);
    const bool lone = source_set_count(&b->sources) == 1;
    pg_status status = compile(b, &top, lone, error);
    if (status == PG_BAD_INPUT && lone) /* a file beside it may hide a class of the library */
        status = compile(b, &top, false, error);
    PG_TRY(status);
    return choose_class(b, &top, error);
}
