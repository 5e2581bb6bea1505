/* Starting a solution under the debugger of its language, on our own terminal. */
#ifndef PERMGAME_SUBJECT_DEBUGGER_H
#define PERMGAME_SUBJECT_DEBUGGER_H

#include "subject/languages/build_types.h"

/* For a build with BUILD_TO_DEBUG. Returns when the user leaves the debugger. */
pg_status debugger_start(const build *built, const text *input, pg_error *error);

#endif
