#include "verify/report/own_name.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/own_programs.h"

static bool path_leads_to(const char *program)
{
    for (const char *entry = getenv("PATH"); entry && *entry;) {
        const int length = (int)strcspn(entry, ":");
        char candidate[PATH_MAX];
        char resolved[PATH_MAX];
        snprintf(candidate, sizeof candidate, "%.*s/permgame", length, entry);
        if (realpath(candidate, resolved))
            return strcmp(resolved, program) == 0;
        entry += length + (entry[length] == ':');
    }
    return false;
}

void add_own_name(text *out)
{
    text self = {0};
    const bool known = own_program_path("permgame", &self, NULL) == PG_OK;
    text_add_shell_word(out, known && !path_leads_to(self.bytes) ? self.bytes : "permgame");
    text_free(&self);
}
