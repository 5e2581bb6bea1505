/* The names that a user's file goes by during a build and a run, of which the user knows one. */
#ifndef PERMGAME_SUBJECT_LANGUAGES_BUILD_NAMES_H
#define PERMGAME_SUBJECT_LANGUAGES_BUILD_NAMES_H

#include "text/text.h"

typedef struct build_names {
    text source;   /* as the user gave it */
    text absolute; /* with links resolved */
    text folder;   /* the temporary one, which holds all that was made */
    text copy;     /* the name of the file's copy in that folder, if one was needed */
} build_names;

/* In what a tool or a program printed, writes the user's name for the others, and drops the folder.
 */
void build_names_restore(const build_names *names, text *output);

#endif
