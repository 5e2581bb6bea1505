#include "support/files.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/messages.h"

static pg_status fail_on(const char *path, pg_status status, int code, const char *doing,
                         pg_error *error)
{
    pg_error_set(error, status, code, "cannot %s", doing);
    error_in_file(error, path);
    return status;
}

pg_status file_open(const char *path, int *fd, pg_error *error)
{
    struct stat about;
    *fd = -1;
    if (stat(path, &about) == 0 && S_ISDIR(about.st_mode))
        return fail_on(path, PG_BAD_INPUT, EISDIR, "read", error);
    *fd = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                 : open(path, O_RDONLY | O_CLOEXEC);
    return *fd < 0 ? fail_on(path, PG_BAD_INPUT, errno, "read", error) : PG_OK;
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
        return fail_on(path, PG_SYSTEM, code, "read", error);
    if (total > limit) {
        pg_error_set(error, PG_TOO_LARGE, 0, "larger than the limit of %s",
                     pg_format_bytes(limit).chars);
        error_in_file(error, path);
        return PG_TOO_LARGE;
    }
    return text_status(content, error);
}

/* Where a write really goes, and how. */
typedef struct destination {
    char target[PATH_MAX];
    char temporary[PATH_MAX + 32]; /* empty for a device or a pipe */
    int fd;
} destination;

bool file_is_stdout(const char *path)
{
    struct stat file;
    struct stat out;
    return strcmp(path, "-") == 0 || (stat(path, &file) == 0 && fstat(STDOUT_FILENO, &out) == 0 &&
                                      out.st_dev == file.st_dev && out.st_ino == file.st_ino);
}

/* The helpers from here on return 0 or an errno value. */
static int open_destination(const char *path, destination *to)
{
    struct stat about;
    const bool exists = stat(path, &about) == 0;
    to->temporary[0] = '\0';
    if (path[0] == '\0')
        return ENOENT;
    if (file_is_stdout(path)) { /* /dev/stdout: renaming over it would lose the results */
        fflush(stdout);
        to->fd = dup(STDOUT_FILENO);
    } else if (exists && !S_ISREG(about.st_mode)) {
        to->fd = open(path, O_WRONLY | O_CLOEXEC);
    } else {
        if (!realpath(path, to->target) && snprintf(to->target, PATH_MAX, "%s", path) >= PATH_MAX)
            return ENAMETOOLONG;
        snprintf(to->temporary, sizeof to->temporary, "%s.%ld.tmp", to->target, (long)getpid());
        unlink(to->temporary); /* left by a killed process that had the same id */
        to->fd = open(to->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (to->fd >= 0 && exists)
            fchmod(to->fd, about.st_mode & 0777);
    }
    return to->fd < 0 ? errno : 0;
}

static int write_all(int fd, const char *bytes, size_t size)
{
    while (size > 0) {
        const ssize_t written = write(fd, bytes, size);
        if (written < 0 && errno != EINTR)
            return errno;
        if (written > 0) {
            bytes += written;
            size -= (size_t)written;
        }
    }
    return 0;
}

static int replace(const char *path, const text *content)
{
    destination to = {.fd = -1};
    int code = open_destination(path, &to);
    if (code != 0)
        return code;
    const bool atomic = to.temporary[0] != '\0';
    code = write_all(to.fd, text_string(content), content->size);
    if (code == 0 && atomic && fsync(to.fd) != 0)
        code = errno;
    if (close(to.fd) != 0 && code == 0)
        code = errno;
    if (code == 0 && atomic && rename(to.temporary, to.target) != 0)
        code = errno;
    if (code != 0 && atomic)
        unlink(to.temporary);
    return code;
}

pg_status file_replace(const char *path, const text *content, pg_error *error)
{
    PG_TRY(text_status(content, error));
    const int code = replace(path, content);
    return code != 0 ? fail_on(path, PG_SYSTEM, code, "write", error) : PG_OK;
}

pg_status file_check_writable(const char *path, pg_error *error)
{
    struct stat about;
    if (stat(path, &about) == 0 && S_ISFIFO(about.st_mode))
        return PG_OK; /* opening and closing it would send its reader an end of file */
    destination to = {.fd = -1};
    const int code = open_destination(path, &to);
    if (code != 0)
        return fail_on(path, code == ENOSPC ? PG_SYSTEM : PG_BAD_INPUT, code, "write", error);
    close(to.fd);
    if (to.temporary[0] != '\0')
        unlink(to.temporary);
    return PG_OK;
}

/* The file that the path leads to, or else its directory and the name that is missing there. */
static bool identify(const char *path, struct stat *about, const char **missing)
{
    *missing = "";
    if (stat(path, about) == 0)
        return S_ISREG(about->st_mode);
    const char *slash = strrchr(path, '/');
    *missing = slash ? slash + 1 : path;
    char directory[PATH_MAX];
    snprintf(directory, sizeof directory, "%.*s.", (int)(*missing - path), path);
    return stat(directory, about) == 0;
}

bool file_is_same(const char *a, const char *b)
{
    struct stat about[2];
    const char *missing[2];
    return identify(a, &about[0], &missing[0]) && identify(b, &about[1], &missing[1]) &&
           about[0].st_dev == about[1].st_dev && about[0].st_ino == about[1].st_ino &&
           strcmp(missing[0], missing[1]) == 0;
}

static pg_status require_apart(const char *output, const char *other, pg_error *error)
{
    if (!file_is_same(output, other))
        return PG_OK;
    return PG_FAIL(error, PG_BAD_INPUT, "%s: writing it would overwrite %s; name another file",
                   output, other);
}

static const char *dash_as(const char *path, const char *stream)
{
    return strcmp(path, "-") == 0 ? stream : path;
}

pg_status outputs_check(const char *const *outputs, size_t output_count, const char *const *inputs,
                        size_t input_count, pg_error *error)
{
    for (size_t i = 0; i < output_count; i++) {
        if (!outputs[i])
            continue;
        const char *output = dash_as(outputs[i], "/dev/stdout");
        for (size_t j = 0; j < i; j++) {
            if (outputs[j] && file_is_stdout(outputs[j]) && file_is_stdout(output))
                return PG_FAIL(error, PG_BAD_INPUT,
                               "only one output can go to stdout; name another file");
            if (outputs[j])
                PG_TRY(require_apart(output, dash_as(outputs[j], "/dev/stdout"), error));
        }
        PG_TRY(require_apart(output, "/dev/stdin", error));
        for (size_t j = 0; j < input_count; j++)
            if (inputs[j] && access(inputs[j], F_OK) == 0)
                PG_TRY(require_apart(output, inputs[j], error));
        PG_TRY(file_check_writable(outputs[i], error));
    }
    return PG_OK;
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *place)
{
    (void)about, (void)place;
    if (kind == FTW_DNR && chmod(path, S_IRWXU) == 0)
        directory_remove(path);
    else
        remove(path);
    return 0;
}

bool directory_remove(const char *path)
{
    if (rmdir(path) != 0 && errno != ENOENT)
        nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
    return access(path, F_OK) != 0;
}

pg_status directory_create(const char *path, pg_error *error)
{
    char prefix[PATH_MAX];
    const size_t length = strlen(path);
    if (length == 0 || length >= sizeof prefix)
        return fail_on(path, PG_BAD_INPUT, length ? ENAMETOOLONG : ENOENT, "create", error);
    for (size_t end = 1; end <= length; end++) {
        if (path[end] != '/' && path[end] != '\0')
            continue;
        memcpy(prefix, path, end);
        prefix[end] = '\0';
        struct stat about;
        const int code = mkdir(prefix, 0777) == 0 ? 0 : errno;
        if (code != 0 && !(stat(prefix, &about) == 0 && S_ISDIR(about.st_mode)))
            return fail_on(path, code == ENOSPC ? PG_SYSTEM : PG_BAD_INPUT,
                           code == EEXIST ? ENOTDIR : code, "create", error);
    }
    return PG_OK;
}

pg_status sibling_path(const char *name, text *path, pg_error *error)
{
    char self[PATH_MAX];
    const ssize_t length = readlink("/proc/self/exe", self, sizeof self);
    const char *slash = length > 0 ? memrchr(self, '/', (size_t)length) : NULL;
    if (!slash)
        return PG_FAIL_ERRNO(error, PG_SYSTEM, errno, "cannot find this program's directory");
    text_add_bytes(path, self, (size_t)(slash - self) + 1);
    text_add(path, name);
    return text_status(path, error);
}

pg_status sibling_exec(const char *name, const char *const *arguments, pg_error *error)
{
    size_t count = 1; /* with the NULL */
    while (arguments[count - 1])
        count++;
    text path = {0};
    const char **argv = malloc((count + 1) * sizeof *argv);
    pg_status status = argv ? sibling_path(name, &path, error) : PG_FAIL_MEMORY(error);
    if (status == PG_OK) {
        argv[0] = text_string(&path);
        memcpy(argv + 1, arguments, count * sizeof *argv);
        execv(argv[0], (char *const *)argv);
        status = fail_on(argv[0], PG_BAD_INPUT, errno, "run this part of permgame", error);
    }
    free(argv);
    text_free(&path);
    return status;
}
