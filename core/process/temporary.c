#include "process/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "process/child.h"
#include "support/clock.h"
#include "support/files.h"

#define SPACE_PROBE_BYTES (64 * PG_KIB)

static pthread_once_t once = PTHREAD_ONCE_INIT;
static char root[PATH_MAX];
static int root_errno; /* why `root` could not be made, or 0 */
static pid_t root_owner;
static pid_t cleaner;

/* Absolute, for a child may change its directory. */
static const char *system_directory(void)
{
    const char *directory = getenv("TMPDIR");
    return directory && directory[0] == '/' ? directory : "/tmp";
}

/* Stdin is a pipe that only the owner holds, so it ends when the owner does. */
static int remove_root_after_owner(void *unused)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    char byte;
    while (read(STDIN_FILENO, &byte, 1) > 0)
        continue;
    /* A program that has yet to be killed may still be adding files. */
    for (int tries = 0; tries < 20 && !directory_remove(root); tries++)
        clock_nap(0.05);
    (void)unused;
    return 0;
}

static void remove_root_at_exit(void)
{
    /* A forked child inherits this handler. */
    if (getpid() == root_owner && directory_remove(root) && cleaner != 0)
        child_finish(&cleaner);
}

static void create_root(void)
{
    snprintf(root, sizeof root, "%s/permgame-XXXXXX", system_directory());
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0 || !mkdtemp(root)) {
        root_errno = errno;
        return;
    }
    root_owner = getpid();
    atexit(remove_root_at_exit);
    const child_plan plan = {.streams = {ends[0], ends[0], ends[0]},
                             .function = remove_root_after_owner};
    child_start(&plan, &cleaner, NULL); /* without it, exit() still cleans up */
    close(ends[0]);
}

static pg_status fail_to_write(int code, pg_error *error)
{
    return PG_FAIL_ERRNO(error, PG_SYSTEM, code, "cannot write temporary files in %s (TMPDIR)",
                         system_directory());
}

/* A template for mkstemp() or mkdtemp(). */
static pg_status name_template(text *path, pg_error *error)
{
    pthread_once(&once, create_root);
    text_clear(path);
    if (root_errno != 0)
        return fail_to_write(root_errno, error);
    text_format(path, "%s/XXXXXX", root);
    return PG_OK;
}

pg_status temporary_directory_create(text *path, pg_error *error)
{
    PG_TRY(name_template(path, error));
    return mkdtemp(path->bytes) ? PG_OK : fail_to_write(errno, error);
}

pg_status temporary_file_create(text *path, pg_error *error)
{
    PG_TRY(name_template(path, error));
    const int fd = mkostemp(path->bytes, O_CLOEXEC);
    if (fd < 0)
        return fail_to_write(errno, error);
    close(fd);
    return PG_OK;
}

pg_status temporary_check_executable(const char *path, pg_error *error)
{
    struct statvfs about;
    if (!root[0] || strncmp(path, root, strlen(root)) != 0 || statvfs(root, &about) != 0 ||
        !(about.f_flag & ST_NOEXEC))
        return PG_OK;
    return PG_FAIL(error, PG_SYSTEM,
                   "cannot run what was built in %.300s, which is mounted noexec: "
                   "name another folder in TMPDIR",
                   system_directory());
}

pg_status temporary_check_space(pg_error *error)
{
    /* Unlike statvfs(), a real allocation also meets a quota. */
    CLEANUP(text_free) text path = {0};
    PG_TRY(temporary_file_create(&path, error));
    CLEANUP(close_descriptor) int fd = open(path.bytes, O_WRONLY | O_CLOEXEC);
    const int code = fd < 0 ? errno : posix_fallocate(fd, 0, SPACE_PROBE_BYTES);
    unlink(path.bytes);
    return code == ENOSPC || code == EDQUOT ? fail_to_write(code, error) : PG_OK;
}
