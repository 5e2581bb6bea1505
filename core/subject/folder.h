/* The user's files: which of them make up a solution, and which no output may replace. */
#ifndef PERMGAME_SUBJECT_FOLDER_H
#define PERMGAME_SUBJECT_FOLDER_H

#include "text/list.h"

/* Where findings, profiles and the GitHub action's corpus go. None is taken for a solution. */
#define DEFAULT_OUT "permgame-findings"
#define PROFILE_FOLDER "permgame-profiles"
#define CORPUS_FOLDER "permgame-corpus"

bool is_folder(const char *path);

/* Adds the paths of what is directly in the folder to a list, in order and without clutter. */
pg_status folder_list(const char *folder, text *paths, pg_error *error);

/* Whether CMake, Cargo, Python's venv, .NET or `permgame suite` has left its mark in the folder. */
bool is_made_by_tool(const char *folder);

/* Whether one in that list is a program, or has the judge's function. */
bool files_hold_solution(const text *files);

/*
 * Adds the files of one solution to a list: the file at `path`, or all that are below that folder
 * but for clutter and test folders. `members` is as in the roster, or NULL.
 */
pg_status solution_files(const char *path, const text *members, text *files, pg_error *error);

/* Adds to a list what the user named for it: the path itself, or those of its members. */
void solution_operands(const char *path, const text *members, text *operands);

/* Appends the path, printable. The working directory goes by its own name. */
void solution_add_name(const char *path, text *name);

/* The length of the start that two paths share, up to and including a slash. */
size_t shared_folder_size(const char *a, const char *b);

/* For a regular file: by its name, so that one with a mistake counts too, or by its first case. */
bool is_test_data(const char *path);

/*
 * What every command asks before it works or writes: destinations_check(), and that no output is an
 * existing source, header, program or file of cases, whether the command reads that file or not.
 */
pg_status outputs_check(const char *const *outputs, size_t count, const char *const *inputs,
                        pg_error *error);

#endif
