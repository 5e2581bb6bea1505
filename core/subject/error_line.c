#include "subject/error_line.h"

#include <ctype.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

#define LINE_SIZE 240
#define UBSAN_WORDS ": runtime error: "

/* The first to match wins, at its last match. Group 1 is what is shown. */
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
    "[}G]>:((\n +[^ \n].*){1,4})\n\nBacktrace for",            /* Common Lisp */
    "^(.*:[0-9]+:in .*\\([A-Z][A-Za-z:]*\\))$",                /* Ruby */
    "^([A-Za-z_.]*(Error|Exception|StopIteration)([: ].*)?)$", /* Python, and Node */
};

/* Appends the bytes with each run of blanks and line ends as one space. */
static void add_on_one_line(text *out, const char *bytes, size_t size)
{
    text line = {0};
    for (size_t i = 0; i < size && line.size <= LINE_SIZE; i++) {
        if (isspace((unsigned char)bytes[i]))
            continue;
        if (line.size > 0 && isspace((unsigned char)bytes[i - 1]))
            text_add(&line, " ");
        text_add_bytes(&line, bytes + i, 1);
    }
    text_add_printable(out, text_string(&line), line.size < LINE_SIZE ? line.size : LINE_SIZE);
    text_add(out, line.size > LINE_SIZE ? "..." : "");
    text_free(&line);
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

/* The line number after the next mention of the file, as in "a.c:7" or "a.py", line 7; or 0. */
static unsigned long next_line_number(const char **from, const char *name)
{
    static const char python[] = "\", line ";
    for (const char *at = *from; (at = strstr(at, name));) {
        const bool whole_name = at == *from || strchr("/ (\"\t\n", at[-1]);
        at += strlen(name);
        const size_t gap = *at == ':'                            ? 1
                           : strncmp(at, python, strlen(python)) ? 0
                                                                 : strlen(python);
        if (whole_name && gap > 0 && isdigit((unsigned char)at[gap])) {
            *from = at;
            return strtoul(at + gap, NULL, 10);
        }
    }
    return 0;
}

/* The innermost frame in the file comes first after the complaint or, in Python, last before it. */
static void add_place(const char *report, regmatch_t shown, const char *file, text *out)
{
    const char *name = strrchr(file, '/') ? strrchr(file, '/') + 1 : file;
    const char *at = report + shown.rm_so;
    unsigned long line = next_line_number(&at, name);
    if (line > 0 && at <= report + shown.rm_eo)
        return; /* the complaint names it already */
    if (line == 0) {
        at = report;
        for (unsigned long next; (next = next_line_number(&at, name)) > 0;)
            line = next;
    }
    if (line == 0)
        return;
    text_add(out, ", at ");
    text_add_printable(out, file, strlen(file));
    text_format(out, ":%lu", line);
}

bool error_line_add(const text *stderr_text, const char *user_file, text *out)
{
    for (size_t i = 0; i < PG_COUNT(complaints) && stderr_text->size > 0; i++) {
        regmatch_t shown;
        if (!find_last(complaints[i], stderr_text, &shown))
            continue;
        add_on_one_line(out, stderr_text->bytes + shown.rm_so, (size_t)(shown.rm_eo - shown.rm_so));
        if (user_file)
            add_place(stderr_text->bytes, shown, user_file, out);
        return true;
    }
    return false;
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
    text both = {0};
    text_format(&both, "%s\n%s", text_string(&run->stderr_text), text_string(&run->output));
    add_on_one_line(out, both.bytes, both.size);
    text_free(&both);
}

bool error_line_has_undefined_behaviour(const text *stderr_text)
{
    regmatch_t shown;
    return memmem(text_string(stderr_text), stderr_text->size, UBSAN_WORDS, strlen(UBSAN_WORDS)) &&
           find_last("(:[0-9]+:[0-9]+" UBSAN_WORDS ")", stderr_text, &shown);
}
