/* A finding in words. */
#ifndef PERMGAME_VERIFY_STORY_H
#define PERMGAME_VERIFY_STORY_H

#include "verify/finding/finding.h"

/* One line, without its end: who did what. */
void story_headline(const finding *f, text *out);

/* The headline, the input, both outputs, the reason, the files and the replay command. */
void story_tell(const finding *f, const text *path, const text *replay, text *out);

#endif
