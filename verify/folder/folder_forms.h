/* The report of several solutions as text, CSV, JSON and JUnit. Each function appends. */
#ifndef PERMGAME_VERIFY_FOLDER_FORMS_H
#define PERMGAME_VERIFY_FOLDER_FORMS_H

#include "verify/folder/folder.h"

/* All that comes above the verdict, and all that follows its name. */
void folder_table(const folder_report *f, bool verbose, text *out);
void folder_outcome(const folder_report *f, text *out);

void folder_csv(const folder_report *f, text *out);
void folder_json(const folder_report *f, text *out);
void folder_junit(const folder_report *f, text *out);

#endif
