#include "git/copy.h"

#include <errno.h>
#include <fts.h>
#include <limits.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "process/temporary.h"
#include "process/words.h"
#include "support/files.h"
#include "text/list.h"

#define LINK_MODE "120000"
#define SUBMODULE_MODE "160000"
#define LFS_POINTER_START "version https://git-lfs.github.com/spec/"
#define LFS_POINTER_LIMIT 1024

/* Runs git with the copy as its work tree and our own index, so that the user's stay untouched. */
static pg_status run_on_copy(const git_copy *copy, const char *const *words, bool skips_lfs,
                             text *output, pg_error *error)
{
    CLEANUP(text_free) text line = {0}, index = {0};
    WORDS_ADD(&line, "--work-tree", copy->tree.bytes, "-c", "core.splitIndex=false", "-c",
              "core.sparseCheckout=false", "-c", "core.fsmonitor=false", "-c",
              "core.hooksPath=/dev/null");
    words_add_array(&line, words);
    text_format(&index, "GIT_INDEX_FILE=%s/index", copy->folder.bytes);
    CLEANUP(free_pointer) const char **all = words_array(&line);
    const char *const environment[] = {
        index.bytes, skips_lfs ? "GIT_LFS_SKIP_SMUDGE=1" : "GIT_LFS_SKIP_SMUDGE=0", NULL};
    return git_run(copy->checkout->top.bytes, all, environment, output, error);
}

static pg_status check_out(git_copy *copy, const char *commit, pg_error *error);

/* A shallow submodule lacks its earlier commits, so the commit may have to be fetched. */
// NOLINTNEXTLINE(misc-no-recursion): as deep as submodules are nested
static void add_submodule(git_copy *copy, const char *path, const char *commit)
{
    CLEANUP(git_checkout_free) git_checkout submodule = {{0}};
    CLEANUP(git_copy_remove) git_copy inner = {&submodule};
    CLEANUP(text_free) text mark = {0};
    text_format(&submodule.top, "%s/%s", copy->checkout->top.bytes, path);
    text_format(&inner.tree, "%s/%s", copy->tree.bytes, path);
    text_format(&mark, "%s/.git", submodule.top.bytes);
    bool complete = access(submodule.top.bytes, F_OK) == 0;
    if (access(mark.bytes, F_OK) == 0) {
        if (git_commit_find(submodule.top.bytes, commit, &mark, NULL) != PG_OK)
            git_run(submodule.top.bytes, GIT_WORDS("fetch", "--quiet", "origin", commit),
                    GIT_WORDS("GIT_TERMINAL_PROMPT=0"), &mark, NULL);
        complete = temporary_directory_create(&inner.folder, NULL) == PG_OK &&
                   check_out(&inner, commit, NULL) == PG_OK && inner.missing.size == 0;
    }
    if (!complete && copy->missing.size == 0)
        text_add(&copy->missing, path);
}

/*
 * `git archive` would leave out what is marked export-ignore, and in a partial clone
 * `git checkout-index` would fetch the missing files one at a time.
 */
// NOLINTNEXTLINE(misc-no-recursion): see add_submodule()
static pg_status check_out(git_copy *copy, const char *commit, pg_error *error)
{
    CLEANUP(text_free) text entries = {0}; /* a list of "MODE HASH STAGE<tab>PATH" */
    PG_TRY(run_on_copy(copy,
                       GIT_WORDS("read-tree", "-u", "--reset", "--no-recurse-submodules", commit),
                       true, &entries, error));
    PG_TRY(run_on_copy(copy, GIT_WORDS("ls-files", "--stage", "-z"), true, &entries, error));
    for (const char *entry = NULL; (entry = text_next_item(&entries, entry));) {
        char mode[8], hash[72];
        const char *path = strchr(entry, '\t');
        if (!path++ || sscanf(entry, "%7s %71s", mode, hash) != 2)
            continue;
        if (strcmp(mode, SUBMODULE_MODE) == 0)
            add_submodule(copy, path, hash);
        if (strcmp(mode, SUBMODULE_MODE) == 0 || strcmp(mode, LINK_MODE) == 0)
            text_add_item(&copy->links, path);
    }
    return PG_OK;
}

pg_status git_copy_create(const git_checkout *checkout, const char *commit, git_copy *copy,
                          pg_error *error)
{
    copy->checkout = checkout;
    PG_TRY(temporary_directory_create(&copy->folder, error));
    char folder[PATH_MAX], ours[PATH_MAX];
    if (!realpath(copy->folder.bytes, folder) || !getcwd(ours, sizeof ours))
        return PG_FAIL_ERRNO(error, PG_SYSTEM, errno, "cannot name the working directory");
    text_clear(&copy->folder);
    text_add(&copy->folder, folder);
    text_format(&copy->tree, "%s/tree", folder);
    const text *top = &checkout->top;
    if (strncmp(ours, top->bytes, top->size) == 0 && strchr("/", ours[top->size]))
        text_format(&copy->working_directory, "%s%s", copy->tree.bytes, ours + top->size);
    PG_TRY(directory_create(copy->tree.bytes, error));
    const pg_status status = check_out(copy, commit, error);
    if (status != PG_BAD_INPUT)
        return status;
    pg_error_prefix(error, "cannot copy the files of commit %.12s: ", commit);
    return error->status = PG_SYSTEM; /* such as a partial clone that cannot reach its server */
}

bool git_copy_has_lfs_pointer(const git_copy *copy, const char *path)
{
    CLEANUP(text_free) text file = {0}, content = {0};
    text_format(&file, "%s/%s", copy->tree.bytes, path);
    return file_read(file.bytes, LFS_POINTER_LIMIT, &content, NULL) == PG_OK &&
           strncmp(text_string(&content), LFS_POINTER_START, strlen(LFS_POINTER_START)) == 0;
}

pg_status git_copy_fetch_lfs_file(const git_copy *copy, const char *path, pg_error *error)
{
    CLEANUP(text_free) text scratch = {0};
    text_format(&scratch, "%s/%s", copy->tree.bytes, path);
    unlink(scratch.bytes); /* or else git takes it to be up to date */
    const pg_status status =
        run_on_copy(copy, GIT_WORDS("checkout-index", "--", path), false, &scratch, error);
    if (status == PG_BAD_INPUT || (status == PG_OK && git_copy_has_lfs_pointer(copy, path)))
        return PG_FAIL(error, PG_BAD_INPUT,
                       "it needs %.200s, which is in Git LFS, and git did not get that commit's "
                       "version; try 'git lfs install' and 'git lfs fetch --all'",
                       path);
    return status;
}

void git_copy_remove(git_copy *copy)
{
    if (copy->folder.size > 0)
        directory_remove(copy->folder.bytes);
    text_free(&copy->folder);
    text_free(&copy->tree);
    text_free(&copy->working_directory);
    text_free(&copy->links);
    text_free(&copy->missing);
}

/* ---- Which files are read -------------------------------------------------------------------- */

static pg_status fail_to_watch(const char *top, int code, pg_error *error)
{
    return PG_FAIL(error, PG_SYSTEM, "cannot watch which files are read in %.200s: %s", top,
                   code == ENOSPC   ? "it has more folders than fs.inotify.max_user_watches"
                   : code == EMFILE ? "too many files or inotify instances are open"
                                    : strerror(code));
}

pg_status read_watch_start(read_watch *watch, const char *top, folder_test *skips, const void *user,
                           pg_error *error)
{
    *watch = (read_watch){inotify_init1(IN_NONBLOCK | IN_CLOEXEC), json_object()};
    if (watch->fd < 0)
        return fail_to_watch(top, errno, error);
    FTS *walk =
        fts_open((char *[]){(char *)top, NULL}, FTS_PHYSICAL | FTS_NOCHDIR | FTS_NOSTAT, NULL);
    int code = walk ? 0 : errno;
    for (FTSENT *entry; code == 0 && (entry = fts_read(walk));) {
        if (entry->fts_info != FTS_D)
            continue;
        if (entry->fts_level > 0 && skips && skips(entry->fts_path, user)) {
            fts_set(walk, entry, FTS_SKIP);
            continue;
        }
        const int number = inotify_add_watch(watch->fd, entry->fts_path, IN_CLOSE_NOWRITE);
        const char *below = entry->fts_path + strlen(top);
        if (number >= 0)
            json_object_set_new(watch->folders, format_count((uint64_t)number).chars,
                                json_string_nocheck(below + (*below == '/')));
        else if (errno != EACCES && errno != ENOENT) /* a solution cannot list those either */
            code = errno;
    }
    if (walk)
        fts_close(walk);
    return code == 0 ? PG_OK : fail_to_watch(top, code, error);
}

static void add_file(const read_watch *watch, const struct inotify_event *event, text *files)
{
    const char *folder = member_string(watch->folders, format_count((uint64_t)event->wd).chars);
    CLEANUP(text_free) text path = {0};
    text_format(&path, "%s%s%s", folder, folder[0] ? "/" : "", event->name);
    text_add_new_item(files, path.bytes);
}

pg_status read_watch_finish(read_watch *watch, text *files, pg_error *error)
{
    alignas(struct inotify_event) char events[16 * (sizeof(struct inotify_event) + NAME_MAX + 1)];
    bool overflowed = false;
    for (ssize_t size; watch->fd >= 0 && (size = read(watch->fd, events, sizeof events)) > 0;) {
        for (const char *next = events; next < events + size;) {
            const struct inotify_event *event = (const void *)next;
            next += sizeof *event + event->len;
            overflowed |= (event->mask & IN_Q_OVERFLOW) != 0;
            if (event->len > 0 && !(event->mask & IN_ISDIR))
                add_file(watch, event, files);
        }
    }
    close_descriptor(&watch->fd);
    json_decref(watch->folders);
    return overflowed ? PG_FAIL(error, PG_SYSTEM,
                                "cannot tell which files the solution reads: more were opened "
                                "than fs.inotify.max_queued_events")
                      : PG_OK;
}
