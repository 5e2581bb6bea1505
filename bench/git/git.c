#include "git/git.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "process/process.h"
#include "process/temporary.h"
#include "subject/folder.h"

#define MAX_WORDS 16
#define OUTPUT_LIMIT (256 * PG_MIB)
#define TRAILER "Allow-Regression:"
#define TREE "/tree" /* in a copy's folder, beside the index */

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/*
 * Runs git in that directory, and stores its output less the last line feed. PG_BAD_INPUT, with its
 * first complaint, if it fails. `environment` may be NULL.
 */
static pg_status git(const char *directory, const char *const *words,
                     const char *const *environment, text *output, pg_error *error)
{
    const char *argv[MAX_WORDS] = {"git", "--no-optional-locks", "-C", directory};
    for (size_t i = 0; words[i]; i++)
        argv[4 + i] = words[i];
    const process_request request = {argv, .limits.output = OUTPUT_LIMIT,
                                     .environment = environment};
    process_result run = {0};
    pg_error fault;
    pg_status status = process_run(&request, &run, &fault);
    if (status != PG_OK) {
        status = status == PG_BAD_INPUT ? PG_SYSTEM : status; /* git is missing */
        pg_error_set(error, status, 0, "%s", fault.message);
    } else if (!process_succeeded(&run)) {
        const char *complaint = text_string(&run.stderr_text);
        text line = {0};
        text_add_printable(&line, complaint, strcspn(complaint, "\n"));
        status = PG_FAIL(error, PG_BAD_INPUT, "git: %.300s", text_string(&line));
        text_free(&line);
    } else {
        const text *got = &run.output;
        text_clear(output);
        text_add_bytes(output, text_string(got),
                       got->size - (got->size > 0 && got->bytes[got->size - 1] == '\n'));
    }
    process_result_free(&run);
    return status;
}

/*
 * The folder from which git finds the file's repository. It would take that for the top of the
 * checkout if GIT_DIR alone were set, as it is in the hooks of a linked worktree.
 */
static void start_from(const char *file, text *out)
{
    if (!getenv("GIT_WORK_TREE"))
        unsetenv("GIT_DIR");
    const size_t length = is_folder(file) ? strlen(file) : (size_t)(basename(file) - file);
    text_add_bytes(out, length > 0 ? file : ".", length > 0 ? length : 1);
}

pg_label git_commit_of(const char *file)
{
    pg_label label = {"unknown"};
    text folder = {0}, commit = {0}, changes = {0};
    start_from(file, &folder);
    const char *at = text_string(&folder);
    if (git(at, WORDS("rev-parse", "--verify", "--short=12", "HEAD"), NULL, &commit, NULL) ==
        PG_OK) {
        const bool clean =
            git(at,
                WORDS("--literal-pathspecs", "ls-files", "--error-unmatch", "--", basename(file)),
                NULL, &changes, NULL) == PG_OK &&
            git(at, WORDS("status", "--porcelain", "--untracked-files=no"), NULL, &changes, NULL) ==
                PG_OK &&
            changes.size == 0;
        snprintf(label.chars, sizeof label.chars, "%.20s%s", text_string(&commit),
                 clean ? "" : "-dirty");
    }
    text_free(&changes);
    text_free(&commit);
    text_free(&folder);
    return label;
}

pg_label git_commit_date(const char *file)
{
    pg_label label = {""};
    text folder = {0}, date = {0};
    start_from(file, &folder);
    if (git(text_string(&folder), WORDS("log", "-1", "--no-show-signature", "--format=%cI"), NULL,
            &date, NULL) == PG_OK)
        snprintf(label.chars, sizeof label.chars, "%s", text_string(&date));
    text_free(&date);
    text_free(&folder);
    return label;
}

static pg_status locate_file(const char *file, git_revision *found, pg_error *error)
{
    const char *at = found->directory.bytes;
    PG_TRY(git(at, WORDS("rev-parse", "--show-toplevel"), NULL, &found->top, error));
    PG_TRY(git(at, WORDS("rev-parse", "--show-prefix"), NULL, &found->path, error));
    if (!is_folder(file))
        text_add(&found->path, basename(file));
    else if (found->path.size > 0)
        found->path.bytes[--found->path.size] = '\0'; /* the slash at its end */
    else
        text_add(&found->path, ".");
    return PG_OK;
}

pg_status git_revision_find(const char *name, const char *file, git_revision *found,
                            pg_error *error)
{
    if (file)
        start_from(file, &found->directory);
    else
        text_add(&found->directory, ".");
    const char *at = text_string(&found->directory);
    PG_TRY(git(at, WORDS("rev-parse", "--git-dir"), NULL, &found->commit, error));
    if (file)
        PG_TRY(locate_file(file, found, error));
    text wanted = {0};
    text_format(&wanted, "%s^{commit}", name);
    pg_status status = git(at, WORDS("rev-parse", "--verify", "--end-of-options", wanted.bytes),
                           NULL, &found->commit, error);
    text_free(&wanted);
    if (status == PG_BAD_INPUT)
        return PG_FAIL(error, PG_BAD_INPUT,
                       "found '%.100s', expected a commit of the repository; in a CI job, fetch "
                       "the whole history and name a branch as origin/NAME",
                       name);
    return status;
}

void git_revision_free(git_revision *revision)
{
    text_free(&revision->directory);
    text_free(&revision->commit);
    text_free(&revision->top);
    text_free(&revision->path);
}

/* Through an index of our own. `git archive` would leave out what is marked export-ignore. */
static pg_status check_out(const git_revision *revision, const char *folder, pg_error *error)
{
    text index = {0}, prefix = {0}, output = {0};
    text_format(&index, "GIT_INDEX_FILE=%s/index", folder);
    text_format(&prefix, "--prefix=%s" TREE "/", folder);
    const char *const environment[] = {index.bytes, "GIT_LFS_SKIP_SMUDGE=1", NULL};
    pg_status status =
        git(revision->top.bytes,
            WORDS("-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "-c",
                  "core.hooksPath=/dev/null", "read-tree", revision->commit.bytes),
            environment, &output, error);
    if (status == PG_OK)
        status = git(revision->top.bytes, WORDS("checkout-index", "--all", prefix.bytes),
                     environment, &output, error);
    text_free(&output);
    text_free(&prefix);
    text_free(&index);
    return status;
}

static pg_status find_working_directory(const text *top, const char *folder, text *copied,
                                        pg_error *error)
{
    char *ours = getcwd(NULL, 0);
    if (!ours)
        return PG_FAIL_ERRNO(error, PG_SYSTEM, errno, "cannot name the working directory");
    if (strncmp(ours, top->bytes, top->size) == 0 &&
        (ours[top->size] == '/' || ours[top->size] == '\0'))
        text_format(copied, "%s" TREE "%s", folder, ours + top->size);
    free(ours);
    return PG_OK;
}

pg_status git_export(const git_revision *revision, git_copy *copy, pg_error *error)
{
    PG_TRY(temporary_directory_create(&copy->file, error));
    const char *folder = copy->file.bytes;
    PG_TRY(check_out(revision, folder, error));
    PG_TRY(find_working_directory(&revision->top, folder, &copy->working_directory, error));
    text_format(&copy->file, TREE "/%s", revision->path.bytes);
    return PG_OK;
}

void git_copy_free(git_copy *copy)
{
    text_free(&copy->file);
    text_free(&copy->working_directory);
}

static void add_patterns(char *list, text *patterns)
{
    for (char *rest, *word = strtok_r(list, ", \t\r", &rest); word;
         word = strtok_r(NULL, ", \t\r", &rest))
        text_format(patterns, ",%s", word);
}

pg_status git_allowed_regressions(const git_revision *revision, text *patterns, pg_error *error)
{
    text range = {0}, messages = {0};
    text_format(&range, "%s..HEAD", revision->commit.bytes);
    const pg_status status =
        git(revision->directory.bytes,
            WORDS("log", "--no-show-signature", "--format=%B", text_string(&range), "--"), NULL,
            &messages, error);
    for (char *rest = messages.bytes; status == PG_OK && rest;) {
        char *line = strsep(&rest, "\n");
        if (strncasecmp(line, TRAILER, strlen(TRAILER)) == 0)
            add_patterns(line + strlen(TRAILER), patterns);
    }
    text_free(&messages);
    text_free(&range);
    return status;
}
