/* Whole files: read within a limit, and replaced atomically. Errors name the path. */
#ifndef PERMGAME_SUPPORT_FILES_H
#define PERMGAME_SUPPORT_FILES_H

#include "support/embedded.h"
#include "text/text.h"

/* Whether that errno value means that the machine has run out of something, such as disk space. */
bool is_shortage(int code);

/*
 * Sets the error "PATH: cannot DOING: what errno `code` means", and returns `status`; or PG_SYSTEM
 * for a shortage, which is never the fault of the path.
 */
pg_status file_fail(const char *path, pg_status status, int code, const char *doing,
                    pg_error *error);

/* Opens anything readable but a directory; "-" is stdin. PG_BAD_INPUT if it cannot. */
pg_status file_open(const char *path, int *fd, pg_error *error);

/* Appends the file to `content`. PG_TOO_LARGE past `limit` bytes. */
pg_status file_read(const char *path, uint64_t limit, text *content, pg_error *error);

/* A pg_reader_options.read for the file descriptor that `fd` points to. */
int file_read_some(void *fd, void *buffer, size_t capacity, size_t *size);

/*
 * After a crash at any moment, `path` holds either all of its old content or all of the new. A
 * symbolic link is followed, even to a file that is not there yet.
 *
 * What cannot be replaced is simply written to: a device; a file that is a mount point; a named
 * pipe, whose reader has 10 s to appear; and our own descriptors ("-" for stdout, /dev/stderr,
 * /dev/fd/3), at the place where they stand.
 */
pg_status file_replace(const char *path, const text *content, pg_error *error);

/*
 * PG_BAD_INPUT if an output is the same file as
 * another output or as an input, or cannot be written. "-" is stdout among the outputs, and NULL is
 * skipped there. The inputs are NULL-terminated, or NULL. One that names no file is ignored, so any
 * word of a command may be one. Inputs of several kinds may be checked in several calls.
 */
pg_status destinations_check(const char *const *outputs, size_t output_count,
                             const char *const *inputs, pg_error *error);

/* "-", /dev/stdout, or the file that stdout is sent to. */
bool file_is_stdout(const char *path);

/* Writes each file of the array into the folder. */
pg_status embedded_files_write(const embedded_file *files, const char *folder, pg_error *error);

/* Like mkdir -p. */
pg_status directory_create(const char *path, pg_error *error);

/* Like rm -rf: follows no link. Returns whether the path is gone. */
bool directory_remove(const char *path);

#endif
