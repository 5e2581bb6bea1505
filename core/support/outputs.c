/* The half of files.h that writes. */
#include "support/files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/clock.h"
#include "support/interrupt.h"
#include "support/progress.h"

#define MAX_LINKS 40
#define READER_SECONDS 10

/* ---- Where a write goes ------------------------------------------------------------------- */

typedef struct destination {
    char path[PATH_MAX]; /* at the end of any symbolic links */
    int descriptor;      /* the one of ours that the path stands for, or -1 */
    bool exists;
    struct stat about;
} destination;

static bool same_inode(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool is_open_as(const char *path, int fd)
{
    struct stat named, opened;
    return stat(path, &named) == 0 && fstat(fd, &opened) == 0 && same_inode(&named, &opened);
}

bool file_is_stdout(const char *path)
{
    return strcmp(path, "-") == 0 || is_open_as(path, STDOUT_FILENO);
}

static const char *last_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static bool stat_directory_of(const char *path, struct stat *about)
{
    char directory[PATH_MAX + 1];
    snprintf(directory, sizeof directory, "%.*s.", (int)(last_name(path) - path), path);
    return stat(directory, about) == 0;
}

/* N for /dev/fd/N, under any name of that directory; otherwise -1. */
static int descriptor_named(const char *path)
{
    struct stat directory, descriptors;
    char *end;
    const long number = strtol(last_name(path), &end, 10);
    const bool named = end != last_name(path) && *end == '\0' && number >= 0 && number <= INT_MAX &&
                       stat_directory_of(path, &directory) &&
                       stat("/proc/self/fd", &descriptors) == 0 &&
                       same_inode(&directory, &descriptors);
    return named ? (int)number : -1;
}

/* The helpers from here on return 0 or an errno value. Unlike realpath(), this needs no file. */
static int follow_links(destination *to)
{
    for (int links = 0; links < MAX_LINKS; links++) {
        to->descriptor = descriptor_named(to->path);
        char target[PATH_MAX];
        const ssize_t length = to->descriptor < 0 ? readlink(to->path, target, sizeof target) : -1;
        if (length <= 0)
            return 0;
        const size_t kept = target[0] == '/' ? 0 : (size_t)(last_name(to->path) - to->path);
        if (kept + (size_t)length >= sizeof to->path)
            return ENAMETOOLONG;
        memcpy(to->path + kept, target, (size_t)length);
        to->path[kept + (size_t)length] = '\0';
    }
    return ELOOP;
}

static int find_destination(const char *path, destination *to)
{
    if (path[0] == '\0')
        return ENOENT;
    const char *name = strcmp(path, "-") == 0 ? "/proc/self/fd/1" : path;
    if (snprintf(to->path, sizeof to->path, "%s", name) >= (int)sizeof to->path)
        return ENAMETOOLONG;
    to->exists = stat(name, &to->about) == 0;
    const bool special = to->exists && !S_ISREG(to->about.st_mode);
    const int code = follow_links(to);
    if (special) /* a link in /proc to a pipe can be opened, but not followed */
        snprintf(to->path, sizeof to->path, "%s", name);
    /* Replacing the file that stdout or stderr is sent to would lose all else that they get. */
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO && to->descriptor < 0; fd++)
        if (is_open_as(name, fd))
            to->descriptor = fd;
    return code;
}

/* ---- Writing ------------------------------------------------------------------------------ */

static int write_all(int fd, const text *content)
{
    for (size_t done = 0; done < content->size;) {
        const ssize_t written = write(fd, content->bytes + done, content->size - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno != EAGAIN && errno != EINTR)
            return errno;
        else if (poll(&(struct pollfd){fd, POLLOUT}, 1, 1000) == 0 && interrupt_signal())
            return EINTR; /* a pipe whose reader has stalled */
    }
    return 0;
}

static int write_and_close(int fd, const text *content)
{
    int code = write_all(fd, content);
    if (code == 0 && fsync(fd) != 0 && errno != EINVAL && errno != EROFS) /* not of a pipe */
        code = errno;
    return close(fd) != 0 && code == 0 ? errno : code;
}

/* Without O_NONBLOCK, a named pipe would keep us waiting for a reader even after Ctrl-C. */
static int write_in_place(const destination *to, const text *content)
{
    for (int naps = 0;; naps++) {
        const int fd = open(to->path, O_WRONLY | O_TRUNC | O_NONBLOCK | O_CLOEXEC);
        if (fd >= 0)
            return write_and_close(fd, content);
        if (errno != ENXIO || !to->exists || !S_ISFIFO(to->about.st_mode))
            return errno;
        if (naps == READER_SECONDS * 100 || interrupt_signal())
            return EPIPE;
        clock_nap(0.01);
    }
}

typedef struct replacement {
    char path[PATH_MAX + 32];
    int fd;
} replacement;

static int create_replacement(const destination *to, replacement *file)
{
    snprintf(file->path, sizeof file->path, "%s.%ld.tmp", to->path, (long)getpid());
    unlink(file->path); /* left by a killed process that had the same id */
    file->fd = open(file->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file->fd < 0)
        return errno;
    if (to->exists)
        fchmod(file->fd, to->about.st_mode & 0777);
    return 0;
}

static int write_to(const destination *to, const text *content)
{
    if (to->descriptor >= 0) {
        progress_pause();
        fflush(stdout);
        const int code = write_all(to->descriptor, content);
        progress_resume();
        return code;
    }
    if (to->exists && !S_ISREG(to->about.st_mode))
        return write_in_place(to, content);
    replacement file;
    int code = create_replacement(to, &file);
    if (code != 0)
        return code;
    code = write_and_close(file.fd, content);
    if (code == 0 && rename(file.path, to->path) == 0)
        return 0;
    code = code != 0 ? code : errno;
    unlink(file.path);
    return code == EBUSY ? write_in_place(to, content) : code; /* a mount point */
}

pg_status file_replace(const char *path, const text *content, pg_error *error)
{
    destination to;
    int code = find_destination(path, &to);
    if (code == 0)
        code = write_to(&to, content);
    if (code == EPIPE)
        return file_fail(path, PG_SYSTEM, 0, "write: nothing reads from this pipe", error);
    return code != 0 ? file_fail(path, PG_SYSTEM, code, "write", error) : PG_OK;
}

/* ---- Checking before the work ------------------------------------------------------------- */

static int try_writing(const destination *to)
{
    if (to->descriptor >= 0) {
        const int flags = fcntl(to->descriptor, F_GETFL);
        return flags < 0 || (flags & O_ACCMODE) == O_RDONLY ? EBADF : 0;
    }
    if (to->exists && S_ISDIR(to->about.st_mode))
        return EISDIR;
    /* A pipe is not opened: closing it again would send its reader an end of file. */
    const int refusal = to->exists && access(to->path, W_OK) != 0 ? errno : 0;
    if (refusal == EROFS || (to->exists && !S_ISREG(to->about.st_mode)))
        return refusal;
    replacement file;
    const int code = create_replacement(to, &file);
    if (code == 0) {
        close(file.fd);
        unlink(file.path);
    }
    return code;
}

static pg_status check_writable(const char *path, pg_error *error)
{
    destination to;
    int code = find_destination(path, &to);
    if (code == 0)
        code = try_writing(&to);
    return code != 0 ? file_fail(path, PG_BAD_INPUT, code, "write", error) : PG_OK;
}

static bool same_destination(const destination *a, const destination *b)
{
    if (a->exists || b->exists)
        return a->exists && b->exists && S_ISREG(a->about.st_mode) &&
               same_inode(&a->about, &b->about);
    struct stat directories[2];
    return strcmp(last_name(a->path), last_name(b->path)) == 0 &&
           stat_directory_of(a->path, &directories[0]) &&
           stat_directory_of(b->path, &directories[1]) &&
           same_inode(&directories[0], &directories[1]);
}

static bool file_is_same(const char *a, const char *b)
{
    destination first, second;
    return find_destination(a, &first) == 0 && find_destination(b, &second) == 0 &&
           same_destination(&first, &second);
}

static pg_status fail_to_overwrite(const char *output, const char *other, pg_error *error)
{
    return PG_FAIL(error, PG_BAD_INPUT,
                   "%.200s: writing it would overwrite %.200s; name another file", output, other);
}

static pg_status check_two_outputs(const char *a, const char *b, pg_error *error)
{
    destination first, second;
    if (find_destination(a, &first) != 0 || find_destination(b, &second) != 0)
        return PG_OK; /* check_writable() says why */
    if (first.descriptor < 0 || second.descriptor < 0)
        return same_destination(&first, &second) ? fail_to_overwrite(a, b, error) : PG_OK;
    if (first.descriptor != second.descriptor || is_open_as("/dev/null", first.descriptor))
        return PG_OK;
    return fail_to_overwrite(a, b, error);
}

/* A word that is no file may still hold the names of some: "python3 a.py", "--table=a.bin". */
static pg_status check_input(const char *output, const char *input, pg_error *error)
{
    if (access(input, F_OK) == 0)
        return file_is_same(output, input) ? fail_to_overwrite(output, input, error) : PG_OK;
    for (const char *rest = input; *rest;) {
        const size_t length = strcspn(rest, " \t\n=;&|<>()'\"");
        char part[PATH_MAX];
        snprintf(part, sizeof part, "%.*s", (int)length, rest);
        if (access(part, F_OK) == 0 && file_is_same(output, part))
            return fail_to_overwrite(output, part, error);
        rest += length + (rest[length] != '\0');
    }
    return PG_OK;
}

pg_status destinations_check(const char *const *outputs, size_t output_count,
                             const char *const *inputs, pg_error *error)
{
    for (size_t i = 0; i < output_count; i++) {
        const char *output = outputs[i];
        if (!output)
            continue;
        for (size_t j = 0; j < i; j++)
            if (outputs[j])
                PG_TRY(check_two_outputs(output, outputs[j], error));
        for (size_t j = 0; inputs && inputs[j]; j++)
            PG_TRY(check_input(output, inputs[j], error));
        if (file_is_same(output, "/proc/self/fd/0"))
            return fail_to_overwrite(output, "the file on stdin", error);
        PG_TRY(check_writable(output, error));
    }
    return PG_OK;
}
