/*
 * Temporary files. All of them lie in one private folder under TMPDIR, which is removed however we
 * end: at exit(), or else, after a signal, by a small process that waits for our end.
 */
#ifndef PERMGAME_PROCESS_TEMPORARY_H
#define PERMGAME_PROCESS_TEMPORARY_H

#include "text/text.h"

/*
 * Creates an empty folder and puts its absolute path in `path`, in place of what that held.
 * directory_remove() takes it away early. PG_SYSTEM if it cannot be made.
 */
pg_status temporary_directory_create(text *path, pg_error *error);

/* Likewise an empty file. */
pg_status temporary_file_create(text *path, pg_error *error);

/* PG_SYSTEM, naming the folder, if the disk that holds temporary files is full. */
pg_status temporary_check_space(pg_error *error);

/* PG_SYSTEM, naming the folder, if `path` is a temporary file and that disk lets no program run. */
pg_status temporary_check_executable(const char *path, pg_error *error);

#endif
