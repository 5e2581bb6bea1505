#include "subject/languages/source.h"

#include <ctype.h>
#include <errno.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

#include "support/files.h"

#define SOURCE_LIMIT (64 * PG_MIB)
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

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

bool source_matches(const text *code, const char *pattern)
{
    regex_t compiled;
    if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB) != 0)
        allocated(NULL); /* the patterns are our own, so only memory can be lacking */
    const bool found = regexec(&compiled, text_string(code), 0, NULL, 0) == 0;
    regfree(&compiled);
    return found;
}

/* The length of the comment that starts at `code`; 0 if none does. */
static size_t comment_size(const char *code)
{
    if (starts_with(code, "//"))
        return strcspn(code, "\r\n");
    if (!starts_with(code, "/*"))
        return 0;
    const char *end = strstr(code + 2, "*/");
    return end ? (size_t)(end + 2 - code) : strlen(code);
}

/* The same for a string or a character. Only Java's """ goes on past the end of a line. */
static size_t literal_size(const char *code)
{
    if (*code != '"' && *code != '\'')
        return 0;
    const size_t quotes = starts_with(code, "\"\"\"") ? 3 : 1;
    size_t size = quotes;
    while (code[size] && (code[size] != '\n' || quotes == 3)) {
        if (strncmp(code + size, code, quotes) == 0)
            return size + quotes;
        size += code[size] == '\\' && code[size + 1] ? 2 : 1;
    }
    return size;
}

static void blank_comments_and_literals(char *code)
{
    while (*code) {
        const size_t comment = comment_size(code), literal = literal_size(code);
        memset(code, comment > 0 ? ' ' : '"', comment + literal);
        code += comment + literal > 0 ? comment + literal : 1;
    }
}

static pg_status find_names(const char *path, source_file *file, pg_error *error)
{
    char *absolute = realpath(path, NULL);
    if (!absolute)
        return file_fail(path, PG_BAD_INPUT, errno, "read", error);
    const size_t slash = (size_t)(strrchr(absolute, '/') - absolute);
    text_add(&file->name, path);
    text_format(&file->path, "%s%s", strchr("-@", path[0]) ? "./" : "", path);
    text_add(&file->absolute, absolute);
    text_add_bytes(&file->folder, absolute, slash > 0 ? slash : 1);
    free(absolute);
    return PG_OK;
}

pg_status source_read(const char *path, source_file *file, pg_error *error)
{
    PG_TRY(find_names(path, file, error));
    text *content = &file->content;
    PG_TRY(file_read(text_string(&file->path), SOURCE_LIMIT, content, error));
    const char *start = text_string(content);
    if (starts_with(start, "\xff\xfe") || starts_with(start, "\xfe\xff"))
        return PG_FAIL(error, PG_BAD_INPUT,
                       "%s: found UTF-16, expected UTF-8: save it again as that", path);
    file->had_mark = starts_with(start, BYTE_ORDER_MARK);
    if (file->had_mark) {
        content->size -= strlen(BYTE_ORDER_MARK);
        memmove(content->bytes, start + strlen(BYTE_ORDER_MARK), content->size + 1);
    }
    text_add_bytes(&file->code, text_string(content), content->size);
    if (file->code.size > 0)
        blank_comments_and_literals(file->code.bytes);
    return PG_OK;
}

void source_free(source_file *file)
{
    text_free(&file->name);
    text_free(&file->path);
    text_free(&file->absolute);
    text_free(&file->folder);
    text_free(&file->content);
    text_free(&file->code);
}
