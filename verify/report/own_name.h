/* How a command that we print must call permgame. */
#ifndef PERMGAME_VERIFY_OWN_NAME_H
#define PERMGAME_VERIFY_OWN_NAME_H

#include "text/text.h"

/* Appends plain "permgame" if the PATH leads to this one, and otherwise its path. */
void add_own_name(text *out);

#endif
