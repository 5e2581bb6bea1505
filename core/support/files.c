#include "support/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/messages.h"

bool is_shortage(int code)
{
    return code == EMFILE || code == ENFILE || code == ENOMEM || code == ENOSPC || code == EDQUOT;
}

pg_status file_fail(const char *path, pg_status status, int code, const char *doing,
                    pg_error *error)
{
    if (is_shortage(code))
        status = PG_SYSTEM;
    pg_error_set(error, status, code, "cannot %s", doing);
    error_in_file(error, path);
    return status;
}

pg_status file_open(const char *path, int *fd, pg_error *error)
{
    struct stat about;
    *fd = -1;
    if (stat(path, &about) == 0 && S_ISDIR(about.st_mode))
        return file_fail(path, PG_BAD_INPUT, EISDIR, "read", error);
    *fd = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                 : open(path, O_RDONLY | O_CLOEXEC);
    return *fd < 0 ? file_fail(path, PG_BAD_INPUT, errno, "read", error) : PG_OK;
}

int file_read_some(void *fd, void *buffer, size_t capacity, size_t *size)
{
    ssize_t got;
    do
        got = read(*(const int *)fd, buffer, capacity);
    while (got < 0 && errno == EINTR);
    *size = got < 0 ? 0 : (size_t)got;
    return got < 0 ? errno : 0;
}

pg_status file_read(const char *path, uint64_t limit, text *content, pg_error *error)
{
    int fd;
    PG_TRY(file_open(path, &fd, error));
    uint64_t total = 0;
    size_t size;
    int code;
    do {
        char buffer[1 << 14];
        code = file_read_some(&fd, buffer, sizeof buffer, &size);
        text_add_bytes(content, buffer, size);
        total += size;
    } while (size > 0 && total <= limit);
    close(fd);
    if (code != 0)
        return file_fail(path, PG_SYSTEM, code, "read", error);
    if (total > limit) {
        pg_error_set(error, PG_TOO_LARGE, 0, "larger than the limit of %s",
                     pg_format_bytes(limit).chars);
        error_in_file(error, path);
        return PG_TOO_LARGE;
    }
    return PG_OK;
}

/* Whatever is left shows when the top directory cannot be removed. */
static void remove_at(int parent, const char *name)
{
    if (unlinkat(parent, name, AT_REMOVEDIR) == 0 || errno == ENOENT || errno == EBUSY)
        return; /* EBUSY: a mount point, whose files are not ours */
    struct stat about;
    if (fstatat(parent, name, &about, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISDIR(about.st_mode)) {
        unlinkat(parent, name, 0);
        return;
    }
    fchmodat(parent, name, S_IRWXU, 0); /* Go, for one, makes its directories read-only */
    const int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *directory = fd < 0 ? NULL : fdopendir(fd);
    if (!directory)
        return;
    for (const struct dirent *entry; (entry = readdir(directory));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            remove_at(fd, entry->d_name);
    closedir(directory);
    unlinkat(parent, name, AT_REMOVEDIR);
}

bool directory_remove(const char *path)
{
    remove_at(AT_FDCWD, path);
    return access(path, F_OK) != 0;
}

pg_status directory_create(const char *path, pg_error *error)
{
    char prefix[PATH_MAX];
    const size_t length = strlen(path);
    if (length == 0 || length >= sizeof prefix)
        return file_fail(path, PG_BAD_INPUT, length ? ENAMETOOLONG : ENOENT, "create", error);
    for (size_t end = 1; end <= length; end++) {
        if (path[end] != '/' && path[end] != '\0')
            continue;
        memcpy(prefix, path, end);
        prefix[end] = '\0';
        struct stat about;
        const int code = mkdir(prefix, 0777) == 0 ? 0 : errno;
        if (code != 0 && !(stat(prefix, &about) == 0 && S_ISDIR(about.st_mode)))
            return file_fail(path, PG_BAD_INPUT, code == EEXIST ? ENOTDIR : code, "create", error);
    }
    return PG_OK;
}

pg_status embedded_files_write(const embedded_file *files, const char *folder, pg_error *error)
{
    for (const embedded_file *file = files; file->name; file++) {
        CLEANUP(text_free) text path = {0}, content = {0};
        text_format(&path, "%s/%s", folder, file->name);
        text_add_bytes(&content, file->bytes, file->size);
        PG_TRY(file_replace(path.bytes, &content, error));
    }
    return PG_OK;
}
