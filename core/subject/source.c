#include "subject/source.h"

#include <ctype.h>
#include <errno.h>
#include <regex.h>
#include <sys/stat.h>

#include "process/words.h"
#include "support/files.h"

#define SOURCE_LIMIT (64 * PG_MIB)
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

#define HEADER_EXTENSION "^\\.(h|H|hh|hpp|hxx|h\\+\\+|inc|inl|ipp|tcc|tpp)$"
#define FOREIGN_EXTENSION                                                                       \
    "^\\.(ada|adb|asm|bas|cbl|clj|cljs|cob|coffee|cr|d|dart|dpr|elm|erl|ex|exs|f|f90|f95|for|"  \
    "fs|fsx|groovy|hs|hx|ipynb|jl|jsx|kts|lhs|lua|m|ml|mm|mts|nim|pas|pl|pp|ps1|pyx|[rR]|raku|" \
    "rkt|sc|scala|scm|sml|st|swift|tcl|ts|tsx|v|vb|zig)$"

#define ARCHIVE_EXTENSION "^\\.(7z|bz2|gz|jar|rar|tar|tgz|xz|zip)$"

#define TEST_FILE_NAME \
    "(^|[._-])([Uu]nit)?([Tt]ests?|spec)[0-9]*[._-]|[a-z](Tests?|Spec)\\.|^Test[A-Z]|^conftest\\."
#define TEST_FOLDER_NAME "(^|\\.)(([Uu]nit[_-]?)?[Tt]ests?|testing|specs?|__tests__)$"
#define TEST_LIBRARY                                                                               \
    "^(gtest/|gmock/|catch2/|catch\\.hpp|doctest[./]|boost/test/|cmocka\\.h|criterion/|unity\\.h|" \
    "CUnit/|org\\.junit|org\\.testng|kotlin\\.test|Xunit|NUnit|Microsoft\\.VisualStudio\\.Test|"   \
    "unittest|pytest|minitest|rspec|test/unit|PHPUnit|vitest|mocha$|chai$)"

/* The one kind of string that counts as code to read input. */
#define PATH_OF_STDIN "[\"'`](/dev/stdin|/dev/fd/0|/proc/self/fd/0|php://(stdin|fd/0))[\"'`]"

/* ---- Searching text ----------------------------------------------------------------------- */

static bool starts_with(const char *string, const char *start)
{
    return strncmp(string, start, strlen(start)) == 0;
}

static bool is_word_byte(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '$' || (unsigned char)c >= 0x80;
}

size_t source_word_size(const char *code)
{
    size_t size = 0;
    while (is_word_byte(code[size]))
        size++;
    return size;
}

const char *source_find_word(const char *code, const char *word)
{
    while (*code) {
        const size_t size = source_word_size(code);
        if (size == strlen(word) && starts_with(code, word))
            return code;
        code += size > 0 ? size : 1;
    }
    return NULL;
}

static void compile(regex_t *compiled, const char *pattern, int flags)
{
    if (regcomp(compiled, pattern, REG_EXTENDED | flags) != 0)
        allocated(NULL); /* the patterns are our own, so only memory can be lacking */
}

bool source_matches(const char *code, const char *pattern)
{
    if (!pattern)
        return false;
    CLEANUP(regfree) regex_t compiled = {0};
    compile(&compiled, pattern, REG_NOSUB);
    return regexec(&compiled, code, 0, NULL, 0) == 0;
}

size_t source_match_end(const char *code, const char *pattern)
{
    CLEANUP(regfree) regex_t compiled = {0};
    compile(&compiled, pattern, 0);
    regmatch_t match;
    return regexec(&compiled, code, 1, &match, 0) == 0 ? (size_t)match.rm_eo : 0;
}

/* Moves `match`, which starts as {0}, on to the next one. */
static bool find_next(const regex_t *pattern, const text *code, regmatch_t *match)
{
    *match = (regmatch_t){match->rm_eo, (regoff_t)code->size};
    return regexec(pattern, text_string(code), 1, match, REG_STARTEND) == 0;
}

/* ---- Reading a source --------------------------------------------------------------------- */

/* Fills file->code, and `uncommented` with a copy that keeps its strings. */
static void blank_comments_and_strings(source_file *file, text *uncommented)
{
    const language_syntax *syntax = file->language->syntax;
    CLEANUP(text_free) text either = {0};
    CLEANUP(regfree) regex_t pattern = {0};
    text_format(&either, "%s|%s", syntax->comment, syntax->string);
    compile(&pattern, either.bytes, 0);
    text_add_bytes(&file->code, text_string(&file->content), file->content.size);
    text_add_bytes(uncommented, text_string(&file->content), file->content.size);
    for (regmatch_t match = {0}; find_next(&pattern, &file->content, &match);) {
        const size_t size = (size_t)(match.rm_eo - match.rm_so);
        const bool is_comment = strchr(COMMENT_STARTS, file->content.bytes[match.rm_so]);
        memset(file->code.bytes + match.rm_so, is_comment ? ' ' : '"', size);
        if (is_comment)
            memset(uncommented->bytes + match.rm_so, ' ', size);
    }
    /* A compiler may read on past a NUL, and so must we. */
    for (size_t i = 0; i < file->code.size; i++)
        if (file->code.bytes[i] == '\0')
            file->code.bytes[i] = uncommented->bytes[i] = ' ';
}

static void list_imports(source_file *file, const text *uncommented)
{
    CLEANUP(regfree) regex_t pattern = {0};
    compile(&pattern, file->language->syntax->import, 0);
    for (regmatch_t match = {0}; find_next(&pattern, uncommented, &match);) {
        CLEANUP(free_pointer)
        char *statement = allocated(
            strndup(uncommented->bytes + match.rm_so, (size_t)(match.rm_eo - match.rm_so)));
        for (char *rest = statement, *word; (word = strsep(&rest, " \t\r\n\"'`<>(){},;#\\"));)
            if (*word)
                text_add_item(&file->imports, word);
    }
}

static bool names_a_player(const text *content)
{
    return memmem(text_string(content), content->size, "Alice", strlen("Alice"));
}

static bool imports_test_library(const source_file *file)
{
    CLEANUP(regfree) regex_t library = {0};
    compile(&library, TEST_LIBRARY, REG_NOSUB);
    for (const char *word = NULL; (word = text_next_item(&file->imports, word));)
        if (regexec(&library, word, 0, NULL, 0) == 0)
            return true;
    return false;
}

static bool is_test(const source_file *file)
{
    if (source_matches(basename(file->name.bytes), TEST_FILE_NAME))
        return true;
    /* A solution may hold tests of its own. */
    return !file->has_function && !(file->reads && file->has_main) && imports_test_library(file);
}

static void study(source_file *file)
{
    if (!file->language) {
        file->reads = names_a_player(&file->content);
        file->role = is_test(file) ? ROLE_TEST : ROLE_FOREIGN;
        return;
    }
    const language_syntax *syntax = file->language->syntax;
    CLEANUP(text_free) text uncommented = {0};
    blank_comments_and_strings(file, &uncommented);
    list_imports(file, &uncommented);
    const char *code = text_string(&file->code);
    file->has_main = source_matches(code, syntax->main_part);
    file->has_function = source_matches(code, syntax->function);
    file->reads = source_matches(code, syntax->reads) ||
                  source_matches(text_string(&uncommented), PATH_OF_STDIN) ||
                  (file->has_main && source_matches(code, syntax->may_read));
    file->role = !language_of(file->name.bytes) ? ROLE_HEADER
                 : is_test(file)                ? ROLE_TEST
                 : file->reads                  ? ROLE_PROGRAM
                 : file->has_function           ? ROLE_FUNCTION
                                                : ROLE_HELPER;
}

static pg_status find_names(const char *path, source_file *file, pg_error *error)
{
    CLEANUP(free_pointer) char *absolute = realpath(path, NULL);
    if (!absolute)
        return file_fail(path, PG_BAD_INPUT, errno, "read", error);
    const size_t slash = (size_t)(strrchr(absolute, '/') - absolute);
    text_add(&file->name, path);
    text_format(&file->path, "%s%s", strchr("-@", path[0]) ? "./" : "", path);
    text_add(&file->absolute, absolute);
    text_add_bytes(&file->folder, absolute, slash > 0 ? slash : 1);
    return PG_OK;
}

pg_status source_read(const char *path, source_file *file, pg_error *error)
{
    const bool is_header = source_matches(extension_of(path), HEADER_EXTENSION);
    *file = (source_file){.language = is_header ? language_named("C++") : language_of(path)};
    PG_TRY(find_names(path, file, error));
    text *content = &file->content;
    PG_TRY(file_read(text_string(&file->path), SOURCE_LIMIT, content, error));
    const char *start = text_string(content);
    if (starts_with(start, "\xff\xfe") || starts_with(start, "\xfe\xff"))
        return PG_FAIL(error, PG_BAD_INPUT,
                       "%s: found UTF-16, expected UTF-8: save it again as that", path);
    file->needs_copy = starts_with(start, BYTE_ORDER_MARK);
    if (file->needs_copy) {
        content->size -= strlen(BYTE_ORDER_MARK);
        memmove(content->bytes, start + strlen(BYTE_ORDER_MARK), content->size + 1);
    }
    study(file);
    return PG_OK;
}

static void insert(text *into, size_t offset, const char *code)
{
    text joined = {0};
    text_add_bytes(&joined, text_string(into), offset);
    text_add(&joined, code);
    text_add_bytes(&joined, text_string(into) + offset, into->size - offset);
    text_free(into);
    *into = joined;
}

void source_insert(source_file *file, size_t offset, const char *code)
{
    insert(&file->content, offset, code);
    insert(&file->code, offset, code);
    file->needs_copy = true;
}

void source_free(source_file *file)
{
    text_free(&file->name);
    text_free(&file->path);
    text_free(&file->absolute);
    text_free(&file->folder);
    text_free(&file->content);
    text_free(&file->code);
    text_free(&file->imports);
}

/* ---- Imports ------------------------------------------------------------------------------ */

bool source_imports_word(const source_file *file, const char *word)
{
    for (const char *import = NULL; (import = text_next_item(&file->imports, import));)
        for (const char *at = import; *word && (at = strstr(at, word)); at++)
            if ((at == import || strchr("./", at[-1])) && strchr("./", at[strlen(word)]))
                return true;
    return false;
}

/* Adds the paths that an import may stand for in a folder: lib/game.rb, lib/game or lib.game. */
static void add_meanings(const source_file *file, const char *folder, const char *import,
                         text *paths)
{
    const char *extension =
        file->language == language_named("Python 2") ? ".py" : file->language->extensions[0];
    WORDS_FORMAT(paths, "%s/%s", folder, import);
    WORDS_FORMAT(paths, "%s/%s%s", folder, import, extension);
    text_format(paths, "%s/", folder);
    for (const char *at = import; *at; at++)
        text_add_bytes(paths, *at == '.' ? "/" : at, 1);
    paths->size -= paths->bytes[paths->size - 1] == '/';
    text_add_item(paths, extension);
}

static bool is_regular_file(const char *path)
{
    struct stat about;
    return stat(path, &about) == 0 && S_ISREG(about.st_mode);
}

// NOLINTNEXTLINE(misc-no-recursion): each file is followed once
bool source_follow_imports(const source_file *file, text *paths)
{
    CLEANUP(text_free) text meanings = {0}, above = {0};
    /* A file in src that imports "src.game" is meant to be run from the folder above. */
    if (source_imports_word(file, basename(file->folder.bytes)))
        text_format(&above, "%s/..", file->folder.bytes);
    for (const char *import = NULL; (import = text_next_item(&file->imports, import));) {
        add_meanings(file, file->folder.bytes, import, &meanings);
        if (above.size > 0)
            add_meanings(file, above.bytes, import, &meanings);
    }
    bool reads = false;
    for (const char *path = NULL; (path = text_next_item(&meanings, path));) {
        if (!is_regular_file(path) ||
            !(language_of(path) || source_matches(extension_of(path), HEADER_EXTENSION)))
            continue;
        CLEANUP(free_pointer) char *absolute = realpath(path, NULL);
        if (!absolute || strcmp(absolute, file->absolute.bytes) == 0 ||
            !text_add_new_item(paths, absolute))
            continue;
        CLEANUP(source_free) source_file imported = {0};
        if (source_read(path, &imported, NULL) == PG_OK)
            reads |= source_follow_imports(&imported, paths) || imported.reads;
    }
    return reads;
}

/* ---- Roles -------------------------------------------------------------------------------- */

bool is_test_folder_name(const char *name)
{
    return source_matches(name, TEST_FOLDER_NAME);
}

/* Most shell scripts build or run something else. One that may be a solution names a player. */
static bool is_foreign(const char *path)
{
    CLEANUP(text_free) text content = {0};
    if (strcmp(extension_of(path), ".sh") == 0 && is_regular_file(path) &&
        file_read(path, SOURCE_LIMIT, &content, NULL) == PG_OK)
        return names_a_player(&content);
    if (source_matches(extension_of(path), ARCHIVE_EXTENSION))
        return true;
    return source_matches(extension_of(path), FOREIGN_EXTENSION) &&
           !source_matches(path, "\\.[co]\\.d$"); /* a compiler's list of dependencies */
}

source_role source_role_of(const char *path)
{
    if (source_matches(extension_of(path), HEADER_EXTENSION))
        return ROLE_HEADER;
    if (!language_of(path) && !is_foreign(path))
        return ROLE_OTHER;
    if (source_matches(basename(path), TEST_FILE_NAME))
        return ROLE_TEST;
    if (!language_of(path))
        return ROLE_FOREIGN;
    CLEANUP(source_free) source_file file = {0};
    CLEANUP(text_free) text imported = {0};
    if (!is_regular_file(path) || source_read(path, &file, NULL) != PG_OK)
        return ROLE_HELPER;
    if (file.role != ROLE_TEST && !file.reads && file.has_main &&
        source_follow_imports(&file, &imported))
        return ROLE_PROGRAM;
    return file.role;
}

bool source_is_misnamed(const char *path)
{
    if (strcmp(extension_of(path), ".txt") == 0) {
        CLEANUP(free_pointer) char *stem = allocated(strndup(path, strlen(path) - strlen(".txt")));
        return language_of(stem) != NULL;
    }
    if (source_role_of(path) != ROLE_TEST)
        return false;
    CLEANUP(source_free) source_file file = {0};
    if (!language_of(path) || source_read(path, &file, NULL) != PG_OK)
        return true;
    return (file.reads || file.has_function) && !imports_test_library(&file);
}
