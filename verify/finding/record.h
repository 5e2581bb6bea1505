/* The record of a finding: its files, the commands that repeat it, and its JSON. */
#ifndef PERMGAME_VERIFY_FINDING_RECORD_H
#define PERMGAME_VERIFY_FINDING_RECORD_H

#include "verify/finding/investigate.h"

/*
 * Saves the input, the right answers and what the suspect printed, and sets `path` to the input's,
 * or to nothing if it was not saved. The name is a hash of the suspect, the input and the output.
 */
pg_status finding_save(const finding *f, const investigation *how, text *path, pg_error *error);

/* Saves it for the last time, with its words, and sets f->json. A failure to save is only told. */
void finding_record(finding *f, const investigation *how, const subject_list *confirmers);

/* A report's "location", which is null if `file` is NULL. */
json_t *location_json(const char *file, unsigned long line);

#endif
