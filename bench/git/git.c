#include "git/git.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "process/process.h"
#include "process/words.h"
#include "subject/folder.h"
#include "subject/source.h"
#include "support/messages.h"

#define OUTPUT_LIMIT (256 * PG_MIB)
#define TRAILER "Allow-Regression:"
#define BLANKS " \t\r"

/* Less than git's own 50%, so that a solution may be reworked in the commit that renames it. */
#define FIND_RENAMES "--find-renames=30%"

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
 * worktree, git would take that folder for the top of the checkout. A hook's GIT_INDEX_FILE would
 * be taken for a submodule's index too.
 */
static pg_status run_beside(const char *file, const char *const *words, text *output,
                            pg_error *error)
{
    if (!getenv("GIT_WORK_TREE"))
        unsetenv("GIT_DIR");
    unsetenv("GIT_INDEX_FILE");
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

/* The length of `path` without as many names at its end as `rest` has, such as two for "/a/b". */
static size_t size_above(const char *path, const char *rest)
{
    size_t size = strlen(path);
    for (; (rest = strchr(rest, '/')); rest++) {
        const char *slash = memrchr(path, '/', size);
        size = slash ? (size_t)(slash - path) : 0;
    }
    return size;
}

pg_status git_checkout_find_here(const char *file, git_checkout *found, pg_error *error)
{
    if (source_matches(basename(file), "^\\.{0,2}$"))
        return PG_FAIL(error, PG_BAD_INPUT, "found '%.300s', expected the name of a file", file);
    PG_TRY(git_checkout_find(".", found, error));
    const char *below = file[0] == '/' ? path_within(found->top.bytes, file) : file;
    CLEANUP(text_free) text names = {0};
    text_format(&names, "%s/%s", below == file ? found->path.bytes : "", below ? below : "..");
    text *path = &found->path;
    text_clear(path);
    for (char *rest = names.bytes, *name; (name = strsep(&rest, "/"));) {
        if (strcmp(name, "..") == 0 && path->size == 0)
            return PG_FAIL(error, PG_BAD_INPUT,
                           "%.300s is outside the repository, so both sides would make the same "
                           "file; have the build write it to a relative path inside",
                           file);
        if (strcmp(name, "..") == 0)
            path->bytes[path->size = size_above(path->bytes, "/")] = '\0';
        else if (name[0] && strcmp(name, ".") != 0)
            text_format(path, "%s%s", path->size > 0 ? "/" : "", name);
    }
    return PG_OK;
}

pg_status git_checkout_survey(git_checkout *checkout, const char *base, pg_error *error)
{
    const char *top = checkout->top.bytes;
    CLEANUP(text_free) text tagged = {0};
    text_add(&checkout->base, base);
    /* Unlike `git diff`, this never writes to the index. It lists a file that was only touched. */
    PG_TRY(git_run(
        top, GIT_WORDS("diff-index", "--name-only", "-z", "--ignore-submodules=none", base, "--"),
        NULL, &checkout->changed, error));
    PG_TRY(git_run(
        top,
        GIT_WORDS("ls-files", "-zo", "--directory", "--no-empty-directory", "--exclude-standard"),
        NULL, &checkout->untracked, error));
    words_add_list(&checkout->changed, &checkout->untracked);
    /* git does not look at a file that is marked assume-unchanged or skip-worktree. */
    PG_TRY(git_run(top, GIT_WORDS("ls-files", "-zv"), NULL, &tagged, error));
    for (const char *line = NULL; (line = text_next_item(&tagged, line));)
        if (line[0] != 'H' && line[0] != '\0')
            text_add_item(&checkout->changed, line + strlen("H "));
    return git_run(top,
                   GIT_WORDS("ls-files", "-zo", "--directory", "--exclude-standard", "--ignored"),
                   NULL, &checkout->ignored, error);
}

void git_checkout_free(git_checkout *checkout)
{
    text_free(&checkout->top);
    text_free(&checkout->path);
    text_free(&checkout->base);
    text_free(&checkout->changed);
    text_free(&checkout->untracked);
    text_free(&checkout->ignored);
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

pg_status git_find_parent(const git_checkout *checkout, const char *commit, text *parent,
                          pg_error *error)
{
    CLEANUP(text_free) text name = {0};
    text_format(&name, "%.*s^", (int)strcspn(commit, " "), commit);
    return git_commit_find(checkout->top.bytes, name.bytes, parent, error);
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

pg_status git_list_changes(const git_checkout *checkout, const char *from, const char *to,
                           text *paths, pg_error *error)
{
    CLEANUP(text_free) text range = {0};
    text_format(&range, "%s..%s", from, to);
    return git_run(checkout->top.bytes,
                   GIT_WORDS("log", "--no-show-signature", "--first-parent", "-m", "--no-renames",
                             "--ignore-submodules=none", "--name-only", "-z",
                             "--format=", range.bytes, "--"),
                   NULL, paths, error);
}

/* ---- Renames ------------------------------------------------------------------------------ */

const char *path_within(const char *folder, const char *path)
{
    const size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && strchr("/", path[length]) ? path + length : NULL;
}

/* Whether the commit has that file or folder; or for NULL, the index. */
static bool has_path(const git_checkout *checkout, const char *commit, const char *path)
{
    CLEANUP(text_free) text found = {0};
    git_run(checkout->top.bytes,
            commit ? GIT_WORDS("ls-tree", commit, "--", path) : GIT_WORDS("ls-files", "--", path),
            NULL, &found, NULL);
    return found.size > 0;
}

/*
 * Undoes a rename of the path between two commits, or for NULL between one and the checkout. A
 * folder was renamed if a file in it came from as deep in a folder that is now gone.
 */
static pg_status undo_rename(const git_checkout *checkout, const char *earlier, const char *later,
                             text *path, bool *renamed, pg_error *error)
{
    CLEANUP(text_free) text renames = {0}, before = {0}; /* a score, the old path, the new path */
    PG_TRY(git_run(checkout->top.bytes,
                   GIT_WORDS(later ? "diff-tree" : "diff-index", "-r", "-z", FIND_RENAMES, "-l0",
                             "--diff-filter=R", "--name-status", earlier, later ? later : "--",
                             later ? "--" : NULL),
                   NULL, &renames, error));
    *renamed = false;
    for (const char *to = NULL, *score; !*renamed && (score = text_next_item(&renames, to));) {
        const char *from = text_next_item(&renames, score);
        to = text_next_item(&renames, from);
        const char *rest = path_within(path->bytes, to);
        const size_t size = rest ? size_above(from, rest) : 0;
        text_clear(&before);
        text_add_bytes(&before, from, size);
        *renamed = size > 0 && (!rest[0] || !has_path(checkout, later, before.bytes));
    }
    if (*renamed) {
        text_clear(path);
        text_add(path, before.bytes);
    }
    return PG_OK;
}

/* Goes back one rename at a time, since the two ends may have too little in common. */
pg_status git_follow_renames(const git_checkout *checkout, const char *earlier, const char *later,
                             text *path, bool *found, pg_error *error)
{
    CLEANUP(text_free) text reached = {0}, files = {0}, commits = {0};
    bool renamed = true;
    if (!later && !has_path(checkout, "HEAD", path->bytes))
        PG_TRY(undo_rename(checkout, "HEAD", NULL, path, &renamed, error));
    text_add(&reached, later ? later : "HEAD");
    while (!(*found = has_path(checkout, earlier, path->bytes)) && renamed) {
        text_clear(&files);
        text_add_item(&files, path->bytes);
        PG_TRY(git_list_commits(checkout, earlier, reached.bytes, &files, &commits, error));
        CLEANUP(text_free) text parent = {0};
        if (commits.size == 0 || git_find_parent(checkout, commits.bytes, &parent, NULL) != PG_OK)
            /* The history is cut, or the rename is on the way to `earlier`. */
            return undo_rename(checkout, earlier, reached.bytes, path, found, error);
        commits.bytes[strcspn(commits.bytes, " ")] = '\0';
        PG_TRY(undo_rename(checkout, parent.bytes, commits.bytes, path, &renamed, error));
        text_clear(&reached);
        text_add(&reached, parent.bytes);
    }
    return PG_OK;
}

/* ---- Declared regressions ----------------------------------------------------------------- */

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

/* A squash merge indents the line. It goes on in the lines after it that are indented further. */
static void add_declared(const char *message, text *patterns)
{
    for (const char *line = message; *line; line += *line == '\n') {
        const size_t indent = strspn(line, BLANKS);
        if (strncasecmp(line + indent, TRAILER, strlen(TRAILER)) != 0) {
            line = strchrnul(line, '\n');
            continue;
        }
        CLEANUP(text_free) text value = {0};
        for (line += indent + strlen(TRAILER);; line++) {
            text_format(&value, " %.*s", (int)strcspn(line + strspn(line, BLANKS), "\r\n"),
                        line + strspn(line, BLANKS));
            line = strchrnul(line, '\n');
            const size_t next = *line ? strspn(line + 1, BLANKS) : 0;
            if (next <= indent || line[1 + next] == '\n')
                break;
        }
        add_patterns(value.bytes, patterns);
    }
}

/* The time of the last commit at which a shallow clone cuts that commit's history off; or 0. */
static pg_status find_cut(const char *directory, const char *commit, long long *time,
                          pg_error *error)
{
    CLEANUP(text_free) text answer = {0};
    *time = 0;
    PG_TRY(git_run(directory, GIT_WORDS("rev-parse", "--is-shallow-repository"), NULL, &answer,
                   error));
    if (strcmp(text_string(&answer), "true") != 0)
        return PG_OK;
    PG_TRY(git_run(directory,
                   GIT_WORDS("rev-list", "--max-parents=0", "--timestamp", "-1", commit, "--"),
                   NULL, &answer, error));
    *time = strtoll(text_string(&answer), NULL, 10);
    return PG_OK;
}

/*
 * In a shallow clone, from..to can hold commits that `from` has too, behind the cut. A commit is
 * none of those if it was made after the cut, or comes after `from`.
 */
pg_status git_allowed_regressions(const char *directory, const char *from, const char *to,
                                  text *patterns, pg_error *error)
{
    CLEANUP(text_free) text range = {0}, commits = {0}, ignored = {0};
    long long cut;
    PG_TRY(find_cut(directory, from, &cut, error));
    text_format(&range, "%s..%s", from, to);
    PG_TRY(git_run(
        directory,
        GIT_WORDS("log", "--no-show-signature", "-z", "--format=%H%x00%ct%n%B", range.bytes, "--"),
        NULL, &commits, error));
    for (const char *hash, *rest = NULL; (hash = text_next_item(&commits, rest));) {
        rest = text_next_item(&commits, hash);
        CLEANUP(text_free) text declared = {0};
        add_declared(rest, &declared);
        if (declared.size == 0 || strtoll(rest, NULL, 10) > cut ||
            git_run(directory, GIT_WORDS("merge-base", "--is-ancestor", from, hash), NULL, &ignored,
                    NULL) == PG_OK)
            text_add(patterns, text_string(&declared));
        else
            say("warning: the Allow-Regression of commit %.7s does not count, since this shallow "
                "clone cannot show that it is part of the change; fetch the whole history",
                hash);
    }
    return PG_OK;
}
