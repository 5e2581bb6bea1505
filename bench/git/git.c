#include "git/git.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "process/process.h"
#include "process/words.h"
#include "subject/folder.h"

#define OUTPUT_LIMIT (256 * PG_MIB)
#define TRAILER "Allow-Regression:"
#define BLANKS " \t\r"

pg_status git_run(const char *directory, const char *const *words, const char *const *environment,
                  text *output, pg_error *error)
{
    CLEANUP(text_free) text line = {0};
    WORDS_ADD(&line, "git", "--no-optional-locks", "--literal-pathspecs", "-C", directory);
    words_add_array(&line, words);
    CLEANUP(free_pointer) const char **argv = words_array(&line);
    const process_request request = {argv, .limits.output = OUTPUT_LIMIT,
                                     .environment = environment};
    CLEANUP(process_result_free) process_result run = {0};
    pg_error fault;
    const pg_status status = process_run(&request, &run, &fault);
    if (status != PG_OK) /* it is bad input only if git is missing */
        return PG_FAIL(error, status == PG_BAD_INPUT ? PG_SYSTEM : status, "%s", fault.message);
    if (!process_succeeded(&run)) {
        const char *complaint = text_string(&run.stderr_text);
        text_clear(&line);
        text_add_printable(&line, complaint, strcspn(complaint, "\n"));
        return PG_FAIL(error, PG_BAD_INPUT, "git: %.300s", text_string(&line));
    }
    const text *got = &run.output;
    text_clear(output);
    text_add_bytes(output, text_string(got),
                   got->size - (got->size > 0 && got->bytes[got->size - 1] == '\n'));
    return PG_OK;
}

/*
 * Runs git in the file's folder. If GIT_DIR alone is set, as it is in the hooks of a linked
 * worktree, git would take that folder for the top of the checkout.
 */
static pg_status run_beside(const char *file, const char *const *words, text *output,
                            pg_error *error)
{
    if (!getenv("GIT_WORK_TREE"))
        unsetenv("GIT_DIR");
    const size_t length = is_folder(file) ? strlen(file) : (size_t)(basename(file) - file);
    CLEANUP(text_free) text folder = {0};
    text_add_bytes(&folder, length > 0 ? file : ".", length > 0 ? length : 1);
    return git_run(folder.bytes, words, NULL, output, error);
}

/* ---- The commit that a file is at --------------------------------------------------------- */

/* "" if git fails. */
static pg_label ask_beside(const char *file, const char *const *words)
{
    pg_label label;
    CLEANUP(text_free) text answer = {0};
    run_beside(file, words, &answer, NULL);
    snprintf(label.chars, sizeof label.chars, "%s", text_string(&answer));
    return label;
}

pg_label git_commit_of(const char *file)
{
    const pg_label commit =
        ask_beside(file, GIT_WORDS("rev-parse", "--verify", "--short=12", "HEAD"));
    pg_label label = {"unknown"};
    if (!commit.chars[0])
        return label;
    const char *name = is_folder(file) ? "." : basename(file);
    const bool clean =
        ask_beside(file, GIT_WORDS("ls-files", "--", name)).chars[0] &&
        !ask_beside(file, GIT_WORDS("status", "--porcelain", "--untracked-files=no")).chars[0];
    snprintf(label.chars, sizeof label.chars, "%.20s%s", commit.chars, clean ? "" : "-dirty");
    return label;
}

pg_label git_commit_date(const char *file)
{
    return ask_beside(file, GIT_WORDS("log", "-1", "--no-show-signature", "--format=%cI"));
}

void git_commit_subject(const char *file, text *subject)
{
    run_beside(file, GIT_WORDS("log", "-1", "--no-show-signature", "--format=%s"), subject, NULL);
}

pg_label git_commit_count(const char *file)
{
    return ask_beside(file, GIT_WORDS("rev-list", "--count", "HEAD"));
}

/* ---- History ------------------------------------------------------------------------------ */

pg_status git_checkout_find(const char *file, git_checkout *found, pg_error *error)
{
    PG_TRY(run_beside(file, GIT_WORDS("rev-parse", "--show-toplevel"), &found->top, error));
    PG_TRY(run_beside(file, GIT_WORDS("rev-parse", "--show-prefix"), &found->path, error));
    if (!is_folder(file))
        text_add(&found->path, basename(file));
    else if (found->path.size > 0)
        found->path.bytes[--found->path.size] = '\0'; /* the slash at its end */
    else
        text_add(&found->path, ".");
    return PG_OK;
}

void git_checkout_free(git_checkout *checkout)
{
    text_free(&checkout->top);
    text_free(&checkout->path);
}

pg_status git_commit_find(const char *directory, const char *name, text *commit, pg_error *error)
{
    PG_TRY(git_run(directory, GIT_WORDS("rev-parse", "--git-dir"), NULL, commit, error));
    CLEANUP(text_free) text wanted = {0};
    text_format(&wanted, "%s^{commit}", name);
    const pg_status status =
        git_run(directory, GIT_WORDS("rev-parse", "--verify", "--end-of-options", wanted.bytes),
                NULL, commit, error);
    if (status == PG_BAD_INPUT)
        return PG_FAIL(error, PG_BAD_INPUT,
                       "found '%.100s', expected a commit of the repository; in a CI job, fetch "
                       "the whole history and name a branch as origin/NAME",
                       name);
    return status;
}

bool git_commit_has_file(const git_checkout *checkout, const char *commit)
{
    CLEANUP(text_free) text found = {0};
    git_run(checkout->top.bytes, GIT_WORDS("ls-tree", commit, "--", checkout->path.bytes), NULL,
            &found, NULL);
    return found.size > 0;
}

pg_status git_list_commits(const git_checkout *checkout, const char *from, const char *to,
                           const text *files, text *commits, pg_error *error)
{
    CLEANUP(text_free) text line = {0};
    WORDS_ADD(&line, "-c", "log.follow=false", "log", "--no-show-signature", "--first-parent",
              "--reverse", "-z", "--format=%H %s");
    WORDS_FORMAT(&line, "%s..%s", from, to);
    WORDS_ADD(&line, "--");
    words_add_list(&line, files);
    CLEANUP(free_pointer) const char **words = words_array(&line);
    return git_run(checkout->top.bytes, words, NULL, commits, error);
}

/* Whether each word looks like a file or a benchmark, as in "a.c b.c" but not in "old a.c". */
static bool lists_several(const char *words)
{
    for (; *words; words += strspn(words, BLANKS)) {
        const size_t length = strcspn(words, BLANKS);
        if (strcspn(words, "./*") >= length)
            return false;
        words += length;
    }
    return true;
}

static void add_patterns(char *list, text *patterns)
{
    for (char *item; (item = strsep(&list, ","));) {
        item += strspn(item, BLANKS);
        size_t length = strlen(item);
        while (length > 0 && strchr(BLANKS, item[length - 1]))
            item[--length] = '\0';
        text_format(patterns, ",%s", item);
        for (char *rest = strpbrk(item, BLANKS) && lists_several(item) ? item : NULL; rest;)
            text_format(patterns, ",%s", strsep(&rest, BLANKS));
    }
}

pg_status git_allowed_regressions(const char *directory, const char *from, const char *to,
                                  text *patterns, pg_error *error)
{
    CLEANUP(text_free) text range = {0}, messages = {0};
    text_format(&range, "%s..%s", from, to);
    PG_TRY(git_run(directory,
                   GIT_WORDS("log", "--no-show-signature", "--format=%B", range.bytes, "--"), NULL,
                   &messages, error));
    for (char *rest = messages.bytes; rest;) {
        char *line = strsep(&rest, "\n");
        if (strncasecmp(line, TRAILER, strlen(TRAILER)) == 0)
            add_patterns(line + strlen(TRAILER), patterns);
    }
    return PG_OK;
}
