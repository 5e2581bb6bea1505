/* Python, JavaScript, Ruby and Common Lisp: the syntax is checked, and the file runs where it is.
 */
#include <inttypes.h>

#include "subject/languages/languages.h"

#define SAMPLE "1\n3\n1 3 2\n"

/*
 * Ends the program's command, which so far is the interpreter. A file gets the driver if it names
 * the judge's function, and runs to its end without reading its input. The shell makes that input
 * a pipe, so what the file leaves of it is the same whether it opens /dev/stdin or reads stdin.
 */
static pg_status add_file_and_driver(builder *b, const char *driver, pg_error *error)
{
    build *built = b->built;
    const char *file = text_string(&b->file.absolute);
    if (source_find_word(text_string(&b->file.content), JUDGE_FUNCTION)) {
        PG_TRY(builder_write_driver(b, driver, error));
        text_clear(&b->command);
        WORDS_ADD(&b->command, "/bin/sh", "-c", "cat | { \"$@\" >/dev/null && cat; }", "sh");
        words_add_list(&b->command, &built->command);
        builder_add_path(b, &b->command, driver);
        WORDS_ADD(&b->command, file, "--load-only");
        PG_TRY(builder_try(b, SAMPLE, error));
        built->driven =
            process_succeeded(&b->run) && strcmp(text_string(&b->run.output), SAMPLE) == 0;
    }
    if (built->driven)
        builder_add_path(b, &built->command, driver);
    WORDS_ADD(&built->command, file);
    return PG_OK;
}

pg_status build_python(builder *b, pg_error *error)
{
    PG_TRY(builder_write_driver(b, "syntax.py", error));
    builder_add_path(b, builder_start(b), "syntax.py");
    WORDS_ADD(&b->command, text_string(&b->file.path));
    PG_TRY(builder_run(b, NULL, error));

    /* The check printed the real interpreter. A version manager's wrapper would slow every run. */
    if (b->run.output.size > 0)
        WORDS_ADD(&b->built->command, text_string(&b->run.output));
    else
        words_add_list(&b->built->command, &b->tool);
    WORDS_ADD(&b->built->environment, "PYTHONDONTWRITEBYTECODE=1");
    return add_file_and_driver(b, "driver.py", error);
}

pg_status build_javascript(builder *b, pg_error *error)
{
    WORDS_ADD(builder_start(b), "--check", text_string(&b->file.path));
    PG_TRY(builder_run(b, NULL, error));

    text *command = &b->built->command;
    words_add_list(command, &b->tool);
    WORDS_FORMAT(command, "--max-old-space-size=%" PRIu64, builder_memory(b) / PG_MIB);
    /* V8 must reach its own limit first, to throw an error rather than crash. */
    WORDS_FORMAT(command, "--stack-size=%" PRIu64, b->built->stack / PG_KIB * 7 / 8);
    return add_file_and_driver(b, "driver.cjs", error);
}

pg_status build_ruby(builder *b, pg_error *error)
{
    WORDS_ADD(builder_start(b), "-W0", "-c", text_string(&b->file.path));
    PG_TRY(builder_run(b, NULL, error));

    WORDS_FORMAT(&b->built->environment, "RUBY_THREAD_VM_STACK_SIZE=%" PRIu64, b->built->stack / 2);
    words_add_list(&b->built->command, &b->tool);
    WORDS_ADD(&b->built->command, text_string(&b->file.absolute));
    return PG_OK;
}

pg_status build_lisp(builder *b, pg_error *error)
{
    PG_TRY(builder_write_copy(b, "solution.lisp", &b->file.content, error));
    PG_TRY(builder_write_driver(b, "syntax.lisp", error));
    WORDS_ADD(builder_start(b), "--script", "syntax.lisp", "solution.lisp");
    PG_TRY(builder_run(b, text_string(&b->built->names.folder), error));

    text *command = &b->built->command;
    words_add_list(command, &b->tool);
    /* Its collector copies, and so needs room for everything twice. */
    WORDS_ADD(command, "--dynamic-space-size");
    WORDS_FORMAT(command, "%" PRIu64 "MB", 2 * builder_memory(b) / PG_MIB + 64);
    WORDS_ADD(command, "--control-stack-size");
    WORDS_FORMAT(command, "%" PRIu64 "KB", b->built->stack / PG_KIB);
    WORDS_ADD(command, "--script");
    if (b->file.had_mark) /* which sbcl would read as a symbol */
        builder_add_path(b, command, "solution.lisp");
    else
        WORDS_ADD(command, text_string(&b->file.absolute));
    return PG_OK;
}
