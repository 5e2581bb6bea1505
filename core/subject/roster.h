/*
 * The solutions that a command's operands stand for, and the one loop that goes through them:
 *
 *     operands -> roster -> for each solution: build -> examine -> record
 *
 * A solution that cannot be built or examined is recorded with the reason, and the others go on.
 */
#ifndef PERMGAME_SUBJECT_ROSTER_H
#define PERMGAME_SUBJECT_ROSTER_H

#include "subject/folder.h"
#include "subject/subject.h"
#include "support/options.h"

#define MAX_SOLUTIONS 10000

typedef struct solution {
    char *path;   /* a file or a folder, as the user would type it; or the command in words */
    char *name;   /* see solution_name_of() */
    text variant; /* the variables of one --variant; see subject/variant.h */
    text label;   /* the path and the variant, for people: "a.c with CC=gcc" */
    const char *const *command; /* for a program after --; otherwise NULL */
    bool untried;               /* it may be a solution, but is nothing that we can run */

    subject *judged;    /* as the judge would build it; NULL unless it is built */
    subject *sanitized; /* NULL unless the task asks for it, and the toolchain has sanitizers */
    text toolchain;     /* as in the traits of `judged`, which it outlives */
    text warnings;      /* a list of sentences, on what its builds passed over */
    pg_error trouble;   /* what kept it from being built, or examined to the end */
    text build_errors;  /* the toolchain's words, if the solution itself is to blame for that */
} solution;

/* Starts as {0}, and must not be moved once it is filled. */
typedef struct roster {
    subject_settings settings;
    size_t count;
    solution *solutions; /* in the order of their paths, once a variant; then a program after -- */
    text members;        /* a list: with --together, what the user named in the only folder */
    text left_out;       /* a list: each entry of a folder that is no solution, then why not */
    bool has_folder;     /* an operand stood for the solutions in it */
    size_t variant_count;
    text variants[MAX_VARIANTS]; /* parsed from settings.variants */
} roster;

/* Starts as {0}. */
typedef struct left_out_entry {
    const char *path;
    const char *reason;
} left_out_entry;

/* Moves on to the next entry of roster.left_out, and says whether there is one. */
static inline bool left_out_next(const text *left_out, left_out_entry *entry)
{
    entry->path = text_next_item(left_out, entry->reason);
    entry->reason = entry->path ? entry->path + strlen(entry->path) + 1 : NULL;
    return entry->path != NULL;
}

/*
 * A folder stands for each source or program directly in it, and each subfolder that holds a
 * program or the judge's function. With settings->together, all the operands are one solution
 * instead, whose path is the folder that they share. Each has a row for each of settings->variants.
 *
 * PG_BAD_INPUT for an operand that is no solution, or if there is none at all. Free the roster
 * after a failure too.
 */
pg_status roster_list(roster *all, const command_line *line, const subject_settings *settings,
                      pg_error *error);

/*
 * PG_BAD_INPUT if a variant sets the tool or the flags of a language that no solution is written
 * in, neither here nor among `others`, which may be NULL.
 */
pg_status roster_check_variants(const roster *all, const roster *others, pg_error *error);

/* roster_list(), and then roster_check_variants(). */
pg_status roster_fill(roster *all, const command_line *line, const subject_settings *settings,
                      pg_error *error);

/* Counts a solution once, however many variants it has. */
static inline size_t roster_solution_count(const roster *all)
{
    return all->variant_count ? all->count / all->variant_count : all->count;
}

/* Adds a row without looking at the file, which need not exist. roster_list() keeps it. */
solution *roster_add(roster *all, const char *path);

void roster_free(roster *all);

/*
 * The path from the top of its repository. Outside one, it is the path from the working directory
 * if it lies below that, and otherwise the absolute path. The caller frees it.
 */
char *solution_name_of(const char *path);

/* Whether the user named a single solution, whose trouble is then the whole command's. */
static inline bool roster_is_lone(const roster *all)
{
    return all->count == 1 && !all->has_folder;
}

typedef pg_status solution_step(void *user, solution *one, pg_error *error);

/* Zero is the default throughout. */
typedef struct build_request {
    build_options options;
    bool sanitized_too;                 /* for C and C++ */
    const char *const *sanitized_flags; /* more flags for that build; NULL-terminated */
    unsigned threads;                   /* with more than one, both are built at once */
} build_request;

typedef struct roster_task {
    void *user;
    solution_step *examine; /* gets each solution that was built; a failure becomes its trouble */
    void (*record)(void *user, solution *one); /* then gets every solution; may be NULL */
    build_request builds;
    solution_step *build; /* for a command that has to prepare each build; otherwise NULL */
} roster_task;

/* The builds stay open until solution_close(). After an interruption the rest are only recorded. */
void roster_run(roster *all, const roster_task *task);

/* Says "3 of 12: PATH: OUTCOME" on stderr, unless the solution is alone. */
void roster_say_turn(const roster *all, const solution *one, const char *outcome);

/* Fails as subject_open_solution() does. */
pg_status solution_build(solution *one, const subject_settings *settings,
                         const build_request *request, pg_error *error);

/* Removes its builds. */
void solution_close(solution *one);

/* What its trouble makes of a solution that has no finding. */
static inline verdict solution_trouble_verdict(const solution *one)
{
    return one->build_errors.size > 0 ? VERDICT_BUILD_ERROR : VERDICT_INCOMPLETE;
}

#endif
