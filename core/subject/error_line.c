#include "subject/error_line.h"

#include <ctype.h>
#include <errno.h>
#include <regex.h>
#include <signal.h>
#include <stdlib.h>

#include "support/files.h"
#include "text/list.h"

#define LINE_SIZE 240
#define TOOL_LINE_SIZE 400
#define UBSAN_WORDS ": runtime error: "

/* The first pattern that matches is used, at its last match. Its group 1 is what we show. */
static const char *const complaints[] = {
    "^(.*: runtime error: .*)",                        /* UBSan, and Go's own checks */
    "(Assertion [`'].* failed)",                       /* assert, and the C++ library */
    "^(terminate called .*(\n +what\\(\\): .*)?)",     /* a C++ exception */
    "ERROR: ([A-Za-z]+Sanitizer: attempting [a-z-]+)", /* a bad free */
    "ERROR: ([A-Za-z]+Sanitizer: (out of memory|requested allocation size|[A-Za-z-]+))",
    "^thread .* (panicked at .*:\n.*)",                        /* Rust */
    "^thread .* (panicked at .*|has overflowed its stack)",    /* Rust */
    "^((panic|fatal error|FATAL ERROR): .*)",                  /* Go, and Node */
    "^Caused by: (.*)",                                        /* Java */
    "^Exception in thread \"[^\"]*\" (.*)",                    /* Java */
    "^Unhandled [Ee]xception[.:][ \n](.*)",                    /* C# */
    "Fatal error: +(.*)",                                      /* PHP */
    "[}G]>:((\n +[^ \n].*){1,4})\n\nBacktrace for",            /* Common Lisp */
    "^(.*:[0-9]+:in .*\\([A-Z][A-Za-z:]*\\))$",                /* Ruby */
    "^([A-Za-z_.]*(Error|Exception|StopIteration)([: ].*)?)$", /* Python, and Node */
};

/* Appends the bytes with each run of blanks and line ends as one space. */
static void add_on_one_line(text *out, const char *bytes, size_t size)
{
    CLEANUP(text_free) text line = {0};
    for (size_t i = 0; i < size && line.size <= LINE_SIZE; i++) {
        if (isspace((unsigned char)bytes[i]))
            continue;
        if (line.size > 0 && isspace((unsigned char)bytes[i - 1]))
            text_add(&line, " ");
        text_add_bytes(&line, bytes + i, 1);
    }
    text_add_printable(out, text_string(&line), line.size < LINE_SIZE ? line.size : LINE_SIZE);
    text_add(out, line.size > LINE_SIZE ? "..." : "");
}

static bool find_last(const char *pattern, const text *report, regmatch_t *shown)
{
    regex_t compiled;
    if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NEWLINE) != 0)
        return false;
    bool found = false;
    regmatch_t groups[2] = {{0, (regoff_t)report->size}};
    while (regexec(&compiled, report->bytes, 2, groups, REG_STARTEND) == 0) {
        found = true;
        *shown = groups[1];
        groups[0] = (regmatch_t){groups[0].rm_eo, (regoff_t)report->size};
    }
    regfree(&compiled);
    return found;
}

/* The length of what stands between a file's name and the number of a line; 0 if nothing does. */
static size_t gap_size(const char *after_name)
{
    static const char *const gaps[] = {"\", line ", ":line ", " on line ", ":"};
    for (size_t i = 0; i < PG_COUNT(gaps); i++)
        if (strncmp(after_name, gaps[i], strlen(gaps[i])) == 0)
            return strlen(gaps[i]);
    return 0;
}

/*
 * How well the path that ends at `end` fits a file: 2 for each name that they share at their ends,
 * and 1 more if they are the same.
 */
static unsigned fit_of(const char *report, const char *end, const char *file)
{
    unsigned fit = 0;
    for (const char *in_file = file + strlen(file); in_file > file && end > report;) {
        if (*--in_file != *--end)
            break;
        const bool starts_path = end == report || strchr(" (\"\t\n", end[-1]);
        if ((in_file == file || in_file[-1] == '/') && (starts_path || end[-1] == '/'))
            fit += starts_path && in_file == file ? 3 : 2;
    }
    return fit;
}

/* The file that fits best. NULL if none does, or two fit alike. */
static const char *file_ending_at(const char *report, const char *end, const text *files)
{
    const char *best = NULL;
    unsigned highest = 0;
    for (const char *file = NULL; (file = text_next_item(files, file));) {
        const unsigned fit = fit_of(report, end, file);
        if (fit >= highest)
            best = fit > highest ? file : NULL;
        highest = fit > highest ? fit : highest;
    }
    return best;
}

/* A mention of a line in one of the user's files, as in "a.c:7" or "a.py", line 7. */
typedef struct place {
    const char *file; /* NULL for none */
    unsigned long line;
    const char *at; /* where in the report */
} place;

/* The first mention from `from` on, or the last. */
static place find_place(const char *from, const text *files, bool last)
{
    place found = {0};
    for (const char *at = from; *at && (last || !found.file); at++) {
        const size_t gap = gap_size(at);
        const char *file =
            gap > 0 && isdigit((unsigned char)at[gap]) ? file_ending_at(from, at, files) : NULL;
        if (file)
            found = (place){file, strtoul(at + gap, NULL, 10), at};
    }
    return found;
}

const char *error_line_find_file(const char *words, const text *user_files, unsigned long *line)
{
    const place found = find_place(words, user_files, false);
    *line = found.line;
    return found.file;
}

const char *error_line_of_build(const char *printed)
{
    const char *word = printed;
    while ((word = strcasestr(word, "error")) && word[5] != ':' && word[5] != '[')
        word++;
    while (word && word > printed && word[-1] != '\n')
        word--;
    return word;
}

const char *error_line_find_build_error(const char *printed, const text *user_files,
                                        unsigned long *line)
{
    if (!strcasestr(printed, "warning"))
        return error_line_find_file(printed, user_files, line);
    const char *start = error_line_of_build(printed);
    const char *end = start ? strchrnul(start, '\n') : NULL;
    if (start && strncmp(start, "error", 5) == 0 && *end) /* rustc gives the place below it */
        end = strchrnul(end + 1, '\n');
    const place found = start ? find_place(start, user_files, false) : (place){0};
    *line = found.line;
    return found.file && found.at < end ? found.file : NULL;
}

/* The user's innermost frame comes first after the complaint or, in Python, last before it. */
static void add_place(const char *report, regmatch_t shown, const text *files, text *out)
{
    place found = find_place(report + shown.rm_so, files, false);
    if (found.file && found.at <= report + shown.rm_eo)
        return; /* the complaint names it already */
    if (!found.file)
        found = find_place(report, files, true);
    if (!found.file)
        return;
    text_add(out, ", at ");
    text_add_plain(out, found.file);
    text_format(out, ":%lu", found.line);
}

bool error_line_add(const text *stderr_text, const text *user_files, text *out)
{
    for (size_t i = 0; i < PG_COUNT(complaints) && stderr_text->size > 0; i++) {
        regmatch_t shown;
        if (!find_last(complaints[i], stderr_text, &shown))
            continue;
        add_on_one_line(out, stderr_text->bytes + shown.rm_so, (size_t)(shown.rm_eo - shown.rm_so));
        if (user_files)
            add_place(stderr_text->bytes, shown, user_files, out);
        return true;
    }
    return false;
}

bool error_line_shows_exit(const process_result *run)
{
    regmatch_t shown;
    return run->end == PROCESS_EXITED ||
           (run->end == PROCESS_SIGNALLED && run->code == SIGABRT && run->stderr_text.size > 0 &&
            find_last("(Unhandled exception\\.)", &run->stderr_text, &shown));
}

bool error_line_has_sanitizer_report(const text *printed)
{
    regmatch_t shown;
    return error_line_has_undefined_behaviour(printed) ||
           (memmem(text_string(printed), printed->size, "Sanitizer: ", strlen("Sanitizer: ")) &&
            find_last("((ERROR|WARNING): [A-Za-z]+Sanitizer: )", printed, &shown));
}

void error_line_add_last(const text *stderr_text, text *out)
{
    const char *bytes = text_string(stderr_text);
    size_t end = stderr_text->size;
    while (end > 0 && isspace((unsigned char)bytes[end - 1]))
        end--;
    size_t start = end;
    while (start > 0 && bytes[start - 1] != '\n')
        start--;
    add_on_one_line(out, bytes + start, end - start);
}

void error_line_add_all(const process_result *run, text *out)
{
    CLEANUP(text_free) text both = {0};
    text_format(&both, "%s\n%s", text_string(&run->stderr_text), text_string(&run->output));
    add_on_one_line(out, both.bytes, both.size);
}

bool error_line_has_undefined_behaviour(const text *stderr_text)
{
    regmatch_t shown;
    return memmem(text_string(stderr_text), stderr_text->size, UBSAN_WORDS, strlen(UBSAN_WORDS)) &&
           find_last("(:[0-9]+:[0-9]+" UBSAN_WORDS ")", stderr_text, &shown);
}

void add_tool_line(text *out, const char *printed)
{
    const size_t size = strcspn(printed, "\r\n");
    if (size == 0)
        return;
    CLEANUP(free_pointer)
    char *line = allocated(strndup(printed, size < TOOL_LINE_SIZE ? size : TOOL_LINE_SIZE));
    for (char *tab = line; (tab = strchr(tab, '\t'));)
        *tab = ' ';
    text_add_printable(out, line, strlen(line));
    text_add(out, size > TOOL_LINE_SIZE ? "...\n" : "\n");
}

bool tells_of_shortage(const char *printed)
{
    for (int code = 1; code <= EDQUOT; code++)
        if (is_shortage(code) && strstr(printed, strerror(code)))
            return true;
    return false;
}
