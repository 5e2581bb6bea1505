#include "support/own_programs.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

pg_status own_program_path(const char *name, text *path, pg_error *error)
{
    char self[PATH_MAX];
    const ssize_t length = readlink("/proc/self/exe", self, sizeof self);
    const char *slash = length > 0 ? memrchr(self, '/', (size_t)length) : NULL;
    if (!slash)
        return PG_FAIL_ERRNO(error, PG_SYSTEM, errno, "cannot find this program's directory");
    text_add_bytes(path, self, (size_t)(slash - self) + 1);
    text_add(path, name);
    return PG_OK;
}

pg_status own_program_exec(const char *name, const char *const *arguments, pg_error *error)
{
    size_t count = 1; /* with the NULL */
    while (arguments[count - 1])
        count++;
    text path = {0};
    const char **argv = allocate(count + 1, sizeof *argv);
    pg_status status = own_program_path(name, &path, error);
    if (status == PG_OK) {
        argv[0] = text_string(&path);
        memcpy(argv + 1, arguments, count * sizeof *argv);
        execv(argv[0], (char *const *)argv);
        status = PG_FAIL_ERRNO(error, PG_BAD_INPUT, errno,
                               "%.300s: cannot run this part of permgame", argv[0]);
    }
    free(argv);
    text_free(&path);
    return status;
}
