/* Rust and Go: whole programs, which one command turns into an executable. */
#include <stdlib.h>
#include <unistd.h>

#include "subject/languages/languages.h"

/* Starts a command that lacks only the file. `edition` may be NULL. */
static text *start_rustc(builder *b, const char *edition)
{
    text flags = {0};
    WORDS_ADD(&flags, "-Copt-level=3", "-Cllvm-args=-align-all-functions=6", "--cfg=ONLINE_JUDGE",
              edition);
    words_add_list(&flags, &b->flags);
    builder_describe(b, &flags);
    words_add_list(builder_start(b), &flags);
    text_free(&flags);
    WORDS_ADD(&b->command, "-Awarnings", "--crate-name=solution", "--crate-type=bin", "-o",
              text_string(&b->built->output));
    return &b->command;
}

pg_status build_rust(builder *b, pg_error *error)
{
    static const char *const editions[] = {"--edition=2021", "--edition=2024", "--edition=2015"};
    const bool chosen =
        memmem(text_string(&b->flags), b->flags.size, "--edition", strlen("--edition"));
    WORDS_ADD(&b->built->command, text_string(&b->built->output));
    for (size_t i = 0; i < (chosen ? 1 : PG_COUNT(editions)); i++) {
        WORDS_ADD(start_rustc(b, chosen ? NULL : editions[i]), text_string(&b->file.path));
        const pg_status status = builder_run(b, NULL, error);
        if (status != PG_BAD_INPUT)
            return status;
    }
    return PG_BAD_INPUT;
}

/* It builds a copy, for go reads a meaning into names such as a_test.go and _a.go. */
pg_status build_go(builder *b, pg_error *error)
{
    const char *output = text_string(&b->built->output), *home = getenv("HOME");
    WORDS_ADD(&b->built->command, output);
    WORDS_ADD(&b->environment, "GO111MODULE=off", "GOTOOLCHAIN=local");
    if (!getenv("GOCACHE") && (!home || access(home, W_OK) != 0))
        WORDS_FORMAT(&b->environment, "GOCACHE=%s/cache", text_string(&b->built->names.folder));

    PG_TRY(builder_write_copy(b, "solution.go", &b->file.content, error));
    WORDS_ADD(builder_start(b), "build", "-tags=ONLINE_JUDGE", "-o", output, "solution.go");
    PG_TRY(builder_run(b, text_string(&b->built->names.folder), error));
    return access(output, X_OK) == 0 ? PG_OK : builder_refuse(b, "expected 'package main'");
}
