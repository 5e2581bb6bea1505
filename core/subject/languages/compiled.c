/* Rust and Go: whole programs, which one command turns into an executable. */
#include <stdlib.h>
#include <unistd.h>

#include "subject/languages/languages.h"

static pg_status try_rust_edition(builder *b, const char *edition, pg_error *error)
{
    text flags = {0};
    WORDS_ADD(&flags, "-Copt-level=3", "-Cllvm-args=-align-all-functions=6", "--cfg=ONLINE_JUDGE");
    if (edition)
        WORDS_ADD(&flags, edition);
    words_add_list(&flags, &b->flags);
    words_add_list(builder_start(b), &flags);
    WORDS_ADD(&b->command, "-Awarnings", "--crate-name=solution", "--crate-type=bin", "-o",
              text_string(&b->built->output), text_string(&b->file.path));
    const pg_status status = builder_run(b, NULL, error);
    if (status == PG_OK)
        builder_describe(b, &flags);
    text_free(&flags);
    return status;
}

pg_status build_rust(builder *b, pg_error *error)
{
    WORDS_ADD(&b->built->command, text_string(&b->built->output));
    if (memmem(text_string(&b->flags), b->flags.size, "--edition", strlen("--edition")))
        return try_rust_edition(b, NULL, error); /* rustc takes only one */

    static const char *const editions[] = {"--edition=2021", "--edition=2024", "--edition=2015"};
    pg_status status = PG_BAD_INPUT;
    for (size_t i = 0; i < PG_COUNT(editions) && status == PG_BAD_INPUT; i++)
        status = try_rust_edition(b, editions[i], error);
    return status;
}

/* It builds a copy, for go reads a meaning into names such as a_test.go and _a.go. */
pg_status build_go(builder *b, pg_error *error)
{
    const char *folder = text_string(&b->built->folder), *output = text_string(&b->built->output);
    PG_TRY(builder_write_copy(b, "solution.go", &b->file.content, error));
    WORDS_ADD(&b->environment, "GO111MODULE=off", "GOTOOLCHAIN=local");
    if (!getenv("GOCACHE") && (!getenv("HOME") || access(getenv("HOME"), W_OK) != 0))
        WORDS_FORMAT(&b->environment, "GOCACHE=%s/cache", folder);
    WORDS_ADD(builder_start(b), "build", "-tags=ONLINE_JUDGE", "-o", output, "solution.go");
    PG_TRY(builder_run(b, folder, error));
    if (access(output, X_OK) != 0)
        return builder_refuse(b, "expected 'package main'");
    WORDS_ADD(&b->built->command, output);
    return PG_OK;
}
