#include "support/own_programs.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "process/words.h"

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
    CLEANUP(text_free) text words = {0};
    PG_TRY(own_program_path(name, &words, error));
    text_add_item(&words, "");
    words_add_array(&words, arguments);
    CLEANUP(free_pointer) const char **argv = words_array(&words);
    execv(argv[0], (char *const *)argv);
    return PG_FAIL_ERRNO(error, PG_SYSTEM, errno, "%.300s: cannot run this part of permgame",
                         argv[0]);
}
