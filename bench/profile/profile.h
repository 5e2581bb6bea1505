/*
 * --profile: where a program's instructions go, or where two programs differ. What goes wrong
 * becomes a note, so a profile never changes a verdict.
 *
 * The results are added to a JSON object, under the keys that docs/formats.md describes.
 */
#ifndef PERMGAME_BENCH_PROFILE_H
#define PERMGAME_BENCH_PROFILE_H

#include "profile/costs.h"
#include "subject/subject.h"
#include "support/cases.h"

/* Whether `who` can be profiled. If not, a note says why. */
bool profile_accepts(const subject *who, json_t *results);

/* Runs the sides on as much of the input as callgrind can finish soon. sides[OLD] may be NULL. */
void profile_subjects(const char *name, subject *const sides[SIDES], case_list *input,
                      json_t *results);

/* The same for callgrind's files, made by other means. That of a missing old side is empty. */
void profile_files(const char *name, const char *input, const text files[SIDES], json_t *results);

void profile_note_failure(const char *name, const pg_error *error, json_t *results);

#endif
