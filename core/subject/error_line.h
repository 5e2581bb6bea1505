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

/* Appends the last line that is not blank, if any, in the same way. */
void error_line_add_last(const text *stderr_text, text *out);

/* Appends the start of all that a run printed, on stderr and then as its output, in the same way.
 */
void error_line_add_all(const process_result *run, text *out);

/* Whether UBSan complained, which it may do and let the program go on. */
bool error_line_has_undefined_behaviour(const text *stderr_text);

#endif
