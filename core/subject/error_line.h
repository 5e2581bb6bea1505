/* Finding, in all that a crashed program wrote on stderr, the words that say what went wrong. */
#ifndef PERMGAME_SUBJECT_ERROR_LINE_H
#define PERMGAME_SUBJECT_ERROR_LINE_H

#include "process/process.h"

/*
 * Appends the complaint of a sanitizer or of a language's runtime as one printable line, with the
 * place in one of `user_files` if the report has one. That is a list, or NULL. Returns whether
 * there was such a complaint.
 */
bool error_line_add(const text *stderr_text, const text *user_files, text *out);

/* The first of `user_files` that the words name with a line, as in "a.c:7". NULL if none. */
const char *error_line_find_file(const char *words, const text *user_files, unsigned long *line);

/* Where the first line that says "error" starts, in what a toolchain printed. NULL if none does. */
const char *error_line_of_build(const char *printed);

/* As error_line_find_file(), for the place of that error. It never gives that of a warning. */
const char *error_line_find_build_error(const char *printed, const text *user_files,
                                        unsigned long *line);

/* Appends the last line that is not blank, if any, in the same way. */
void error_line_add_last(const text *stderr_text, text *out);

/* Appends the start of a run's stderr followed by its output, in the same way. */
void error_line_add_all(const process_result *run, text *out);

/* Appends the first line of what a tool printed, cut short if it is very long, unless it is empty.
 */
void add_tool_line(text *out, const char *printed);

/* A tool that ran out of room removes what it had written, so only its words show the cause. */
bool tells_of_shortage(const char *printed);

/* Whether UBSan complained, which it may do and let the program go on. */
bool error_line_has_undefined_behaviour(const text *stderr_text);

/* Whether the program exited with a status, or aborted as .NET does on an uncaught exception. */
bool error_line_shows_exit(const process_result *run);

bool error_line_has_sanitizer_report(const text *printed);

#endif
