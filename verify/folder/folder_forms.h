/* The report of several solutions as text, CSV, JSON and JUnit. Each function appends. */
#ifndef PERMGAME_VERIFY_FOLDER_FORMS_H
#define PERMGAME_VERIFY_FOLDER_FORMS_H

#include "verify/folder/folder.h"

/* All that comes above the verdict, and all that follows its name. */
void folder_table(const folder_report *f, bool verbose, text *out);
void folder_outcome(const folder_report *f, text *out);

/* The files of a solution_list that are no solutions: a line for each reason. */
void folder_left_out(const text *left_out, bool verbose, text *out);

void folder_csv(const folder_report *f, text *out);
void folder_json(const folder_report *f, text *out);
void folder_junit(const folder_report *f, text *out);

#endif
