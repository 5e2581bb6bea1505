/* The report of several solutions as text, CSV, JSON, JUnit and Markdown. */
#ifndef PERMGAME_VERIFY_FOLDER_FORMS_H
#define PERMGAME_VERIFY_FOLDER_FORMS_H

#include "verify/folder/folder.h"

/* Prints the table, writes the files that the request names, and returns the exit code. */
int folder_finish(const folder_report *f, const request *asked);

/* The files of a solution_list that are no solutions: a line for each reason. */
void folder_left_out(const text *left_out, bool verbose, text *out);

/* The separator and then "2 left out", unless there are none. */
void folder_count_left_out(const text *left_out, const char *separator, text *out);

void folder_csv(const folder_report *f, text *out);

#endif
