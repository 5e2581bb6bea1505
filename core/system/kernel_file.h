/* Reading the small text files of /proc and /sys. */
#ifndef PERMGAME_SYSTEM_KERNEL_FILE_H
#define PERMGAME_SYSTEM_KERNEL_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Stores as much of the file as fits, and a NUL. */
bool pg_kernel_file_read(const char *path, char *text, size_t capacity);

/*
 * The number after `key` on the first line that starts with it; the key "" takes the first line.
 * Without such a file, line or number, it returns false and leaves *value alone.
 */
bool pg_kernel_file_number(const char *path, const char *key, uint64_t *value);

#endif
