/* permgame is several executables, installed in one directory. This finds the others. */
#ifndef PERMGAME_SUPPORT_OWN_PROGRAMS_H
#define PERMGAME_SUPPORT_OWN_PROGRAMS_H

#include "text/text.h"

/* Appends the path of `name` in the directory of the running executable. */
pg_status own_program_path(const char *name, text *path, pg_error *error);

/* Becomes that program, with these NULL-terminated arguments after its name. Returns on failure. */
pg_status own_program_exec(const char *name, const char *const *arguments, pg_error *error);

#endif
