/*
 * A run's progress on disk. The file is a line "permgame checkpoint VERSION CHECKSUM", then the
 * JSON report of the chunks that are done. The checksum covers every byte after that line.
 */
#ifndef PERMGAME_VERIFY_CHECKPOINT_H
#define PERMGAME_VERIFY_CHECKPOINT_H

#include "verify/report/report.h"

void checkpoint_format(const report *r, text *out);

/* Reads any bytes into a report that is {0}. Free it after a failure too. */
pg_status checkpoint_parse(const void *bytes, size_t size, report *r, pg_error *error);

pg_status checkpoint_save(const char *path, const report *r, pg_error *error);

/* Leaves the report {0} if there is no such file. */
pg_status checkpoint_load(const char *path, report *r, pg_error *error);

/* Adds to the error which checkpoint cannot be used, and what to do. Returns its status. */
pg_status checkpoint_refuse(const char *path, pg_error *error);

#endif
