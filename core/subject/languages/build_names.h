/* The names that a user's files go by during a build and a run, of which the user knows one. */
#ifndef PERMGAME_SUBJECT_LANGUAGES_BUILD_NAMES_H
#define PERMGAME_SUBJECT_LANGUAGES_BUILD_NAMES_H

#include "text/text.h"

/* The part of the temporary folder that holds the copies of a user's files. */
#define COPIES_FOLDER "sources"

typedef struct build_names {
    text source;  /* the file that holds the entry, as the user gave it */
    text sources; /* a list of all the source files, likewise */
    text folder;  /* the temporary one, which holds all that was made */
    text pairs;   /* a list: an absolute path or the name of a copy, and then the user's name */
} build_names;

void build_names_add(build_names *names, const char *ours, const char *users);

/* In what a tool or a program printed, writes the user's names for ours, and drops the folder. */
void build_names_restore(const build_names *names, text *output);

#endif
