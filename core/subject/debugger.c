#include "subject/debugger.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "process/words.h"
#include "support/files.h"
#include "support/messages.h"

#define NOT_FOUND 127 /* the exit status of env, if the program is missing */

static void add_shell_line(const build *built, const char *input_path, const char *output_path,
                           text *line)
{
    text words = {0};
    WORDS_ADD(&words, "env");
    WORDS_FORMAT(&words, "OUTPUT_PATH=%s", output_path);
    WORDS_FORMAT(&words, "PERMGAME_INPUT=%s", input_path);
    words_add_list(&words, &built->environment);
    words_add_list(&words, &built->debugger);
    words_add_list(&words, &built->command);
    const char **argv = words_array(&words);
    text_format(line, "ulimit -S -s %" PRIu64 "; exec ", built->stack / PG_KIB);
    text_add_command(line, argv);
    free(argv);
    text_free(&words);
}

pg_status debugger_start(const build *built, const text *input, pg_error *error)
{
    text path = {0}, answers_path = {0}, answers = {0}, line = {0};
    text_format(&path, "%s/debugged-input", text_string(&built->names.folder));
    text_format(&answers_path, "%s/debugged-output", text_string(&built->names.folder));
    /* If our stdout is a file, opening it again would empty it. The answers then come last. */
    add_shell_line(built, path.bytes, isatty(STDOUT_FILENO) ? "/dev/stdout" : answers_path.bytes,
                   &line);
    pg_status status = file_replace(path.bytes, input, error);
    /* Unlike a watched child, it gets the terminal, and Ctrl-C is left to it. */
    const int ended = status == PG_OK ? system(line.bytes) : 0; // NOLINT(cert-env33-c)
    if (ended < 0 || (WIFEXITED(ended) && WEXITSTATUS(ended) == NOT_FOUND))
        status =
            PG_FAIL(error, PG_SYSTEM, "cannot start %s: is it installed?", built->debugger.bytes);
    if (status == PG_OK && file_read(answers_path.bytes, PG_GIB, &answers, NULL) == PG_OK)
        status = write_results(text_string(&answers), answers.size, error);
    text_free(&answers);
    text_free(&answers_path);
    text_free(&path);
    text_free(&line);
    return status;
}
