/* From the paths on a command line to the solutions that they stand for. */
#ifndef PERMGAME_SUBJECT_FOLDER_H
#define PERMGAME_SUBJECT_FOLDER_H

#include "text/list.h"

/* Where findings, profiles and the GitHub action's corpus go. None is taken for a solution. */
#define DEFAULT_OUT "permgame-findings"
#define PROFILE_FOLDER "permgame-profiles"
#define CORPUS_FOLDER "permgame-corpus"

/* Starts as {0}. */
typedef struct solution_list {
    size_t count;
    char **paths;    /* sorted, and each once. A folder among them is one solution */
    text members;    /* a list: if not empty, the only folder counts with just these paths in it */
    text left_out;   /* a list: each entry of a folder that is no solution, then why not */
    bool has_folder; /* an operand stood for the solutions in it */
} solution_list;

/*
 * A folder stands for the solutions directly in it. If it has none, each folder inside it that
 * holds sources is one. Hidden files and other clutter do not count. PG_BAD_INPUT for any other
 * operand that is no solution, or if there is none at all. Free the list after a failure too.
 */
pg_status solutions_find(const char *const *operands, size_t count, solution_list *found,
                         pg_error *error);

/* Likewise, but all the operands are one solution, whose path is the folder that they share. */
pg_status solutions_join(const char *const *operands, size_t count, solution_list *found,
                         pg_error *error);

/*
 * What every command asks before it works or writes: destinations_check(), and that no output is an
 * existing source, header, program or file of cases, whether the command reads that file or not.
 */
pg_status outputs_check(const char *const *outputs, size_t count, const char *const *inputs,
                        pg_error *error);

void solution_list_leave_out(solution_list *found, const char *path, const char *reason);

/* Starts as {0}. */
typedef struct left_out_entry {
    const char *path;
    const char *reason;
} left_out_entry;

/* Moves on to the next entry of solution_list.left_out, and says whether there is one. */
static inline bool left_out_next(const text *left_out, left_out_entry *entry)
{
    entry->path = text_next_item(left_out, entry->reason);
    entry->reason = entry->path ? entry->path + strlen(entry->path) + 1 : NULL;
    return entry->path != NULL;
}

void solution_list_free(solution_list *found);

/*
 * Adds the files of one solution to a list: the file at `path`, or all that are below that folder,
 * clutter apart. `members` may be NULL.
 */
pg_status solution_files(const char *path, const text *members, text *files, pg_error *error);

/* Adds to a list what the user named for it: the path itself, or those of its members. */
void solution_operands(const char *path, const text *members, text *operands);

/* Appends the path, printable. The working directory goes by its own name. */
void solution_add_name(const char *path, text *name);

bool is_folder(const char *path);
bool is_header(const char *path);

/* The length of the start that two paths share, up to and including a slash. */
size_t shared_folder_size(const char *a, const char *b);

#endif
