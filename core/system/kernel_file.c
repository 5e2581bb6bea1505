#include "system/kernel_file.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool pg_kernel_file_read(const char *path, char *text, size_t capacity)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    const ssize_t size = read(fd, text, capacity - 1);
    close(fd);
    if (size < 0)
        return false;
    text[size] = '\0';
    return true;
}

bool pg_kernel_file_number(const char *path, const char *key, uint64_t *value)
{
    char text[8192];
    if (!pg_kernel_file_read(path, text, sizeof text))
        return false;
    const char *line = text;
    while (strncmp(line, key, strlen(key)) != 0) {
        line = strchr(line, '\n');
        if (!line)
            return false;
        line++;
    }
    const char *digits = line + strlen(key);
    digits += strspn(digits, " \t");
    if (*digits < '0' || *digits > '9')
        return false;
    *value = strtoull(digits, NULL, 10);
    return true;
}
