/* Mistaken ideas about the game that solutions are built on. */
#ifndef PERMGAME_VERIFY_WRONG_IDEAS_H
#define PERMGAME_VERIFY_WRONG_IDEAS_H

#include "text/text.h"
#include "verify/cause/variant.h"

typedef struct wrong_idea {
    text id;    /* "always-largest" */
    text words; /* what follows "a solver that": "always deletes the largest entry" */
} wrong_idea;

typedef bool idea_test(const variant *rules, const void *user);

/* Finds the first idea that passes the test; simple ones come first. The caller frees its texts. */
bool wrong_idea_find(idea_test *test, const void *user, wrong_idea *found);

#endif
