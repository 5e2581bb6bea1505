/* The files of a finding, and the command that replays them. */
#ifndef PERMGAME_VERIFY_FINDING_FILES_H
#define PERMGAME_VERIFY_FINDING_FILES_H

#include "verify/finding/investigate.h"

/*
 * Saves the input, the right answers and what the suspect printed, and sets `path` to the input's,
 * or to nothing if it was not saved. The name is a hash of the suspect, the input and the output.
 */
pg_status finding_save(const finding *f, const investigation *how, text *path, pg_error *error);

/* Puts f->message beside each saved input, as text. */
pg_status finding_save_message(const finding *f, const investigation *how, pg_error *error);

/* Adds to a list the suffixes of the files that are saved beside the input, such as ".ans". */
void finding_list_suffixes(const finding *f, const investigation *how, text *out);

/* Sets f->replay to a shell command that runs the suspect on the saved input. */
void finding_write_replay(finding *f, const investigation *how, const subject_list *confirmers);

#endif
