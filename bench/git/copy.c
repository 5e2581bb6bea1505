#include "git/copy.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <limits.h>
#include <stdio.h>
#include <sys/inotify.h>
#include <sys/sendfile.h>
#include <sys/stat.h>

#include "process/temporary.h"
#include "process/words.h"
#include "support/files.h"
#include "support/interrupt.h"

#define SUBMODULE_ENTRY "160000 commit "
#define LFS_POINTER_START "version https://git-lfs.github.com/spec/"
#define LFS_POINTER_LIMIT 1024
#define COMPARED_FILE_LIMIT (256 * PG_MIB)

/* Files that git ignores are listed as differences only while the list is shorter than this. */
#define MOST_DIFFERENCES 8000

static bool exists(const char *folder, const char *name)
{
    CLEANUP(text_free) text path = {0};
    text_format(&path, "%s/%s", folder, name);
    return access(path.bytes, F_OK) == 0;
}

/* Whether it is in the folder of all our temporary files, which TMPDIR may put in the checkout. */
static bool is_temporary(const git_copy *copy, const char *path)
{
    const char *folder = copy->folder.bytes;
    return strncmp(path, folder, (size_t)(basename(folder) - folder)) == 0;
}

static FTS *walk_from(const char *top, const char *path, int options)
{
    CLEANUP(text_free) text whole = {0};
    text_format(&whole, "%s/%s", top, path);
    if (whole.bytes[whole.size - 1] == '/')
        whole.bytes[whole.size - 1] = '\0';
    return allocated(
        fts_open((char *[]){whole.bytes, NULL}, FTS_PHYSICAL | FTS_NOCHDIR | options, NULL));
}

/* ---- Copying the checkout ----------------------------------------------------------------- */

/* Returns 0 or an errno value. Never replaces a file, which a link may have made the user's. */
static int copy_file(const char *from, const char *to, mode_t mode)
{
    if (S_ISLNK(mode)) {
        char target[PATH_MAX] = "";
        return readlink(from, target, sizeof target - 1) < 0 || symlink(target, to) != 0 ? errno
                                                                                         : 0;
    }
    CLEANUP(close_descriptor) int in = open(from, O_RDONLY | O_CLOEXEC), out = -1;
    if (in >= 0)
        out = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode & S_IXUSR ? 0777 : 0666);
    ssize_t sent = out < 0 ? -1 : 1;
    while (sent > 0)
        sent = sendfile(out, in, NULL, PG_GIB);
    return sent < 0 ? errno : 0;
}

/* Takes "" or the path of a repository within the checkout. */
// NOLINTNEXTLINE(misc-no-recursion): as deep as repositories are nested
static pg_status copy_checkout(const git_copy *copy, const char *repository, pg_error *error)
{
    CLEANUP(text_free) text files = {0}, inside = {0}, from = {0}, to = {0};
    text_format(&from, "%s/%s", copy->checkout->top.bytes, repository);
    if (repository[0] && !exists(from.bytes, ".git"))
        return PG_OK;
    PG_TRY(git_run(from.bytes,
                   GIT_WORDS("ls-files", "-z", "--cached", "--others", "--exclude-standard",
                             "--exclude=__pycache__"),
                   NULL, &files, error));
    for (const char *file = NULL; (file = text_next_item(&files, file));) {
        PG_TRY(interrupt_check(error));
        text_clear(&inside);
        text_clear(&from);
        text_clear(&to);
        text_format(&inside, "%s%s%s", repository, repository[0] ? "/" : "", file);
        text_format(&from, "%s/%s", copy->checkout->top.bytes, inside.bytes);
        struct stat about;
        if (lstat(from.bytes, &about) != 0 || is_temporary(copy, from.bytes))
            continue;
        text_format(&to, "%s/%.*s", copy->tree.bytes, (int)(basename(inside.bytes) - inside.bytes),
                    inside.bytes);
        PG_TRY(directory_create(to.bytes, error));
        text_add(&to, basename(inside.bytes));
        if (S_ISDIR(about.st_mode))
            PG_TRY(copy_checkout(copy, inside.bytes, error));
        const int code = S_ISREG(about.st_mode) || S_ISLNK(about.st_mode)
                             ? copy_file(from.bytes, to.bytes, about.st_mode)
                             : 0;
        /* git lists a file with a conflict twice. What we cannot read, a solution cannot either. */
        if (code != 0 && code != EEXIST && code != EACCES && code != ENOENT)
            return file_fail(from.bytes, PG_SYSTEM, code, "copy", error);
    }
    return PG_OK;
}

/* ---- Copying a commit --------------------------------------------------------------------- */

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

static pg_status check_out(git_copy *copy, const char *commit, bool skips_lfs, pg_error *error);

/*
 * A shallow submodule lacks its earlier commits, so the commit may have to be fetched. One that is
 * empty in the checkout stays empty.
 */
// NOLINTNEXTLINE(misc-no-recursion): as deep as submodules are nested
static pg_status add_submodule(git_copy *copy, const char *entry, pg_error *error)
{
    const char *path = strchr(entry, '\t') + 1, *hash = entry + strlen(SUBMODULE_ENTRY);
    CLEANUP(git_checkout_free) git_checkout submodule = {{0}};
    CLEANUP(git_copy_remove) git_copy inner = {&submodule};
    CLEANUP(text_free) text output = {0}, wanted = {0};
    text_format(&submodule.top, "%s/%s", copy->checkout->top.bytes, path);
    text_format(&inner.tree, "%s/%s", copy->tree.bytes, path);
    text_add_bytes(&wanted, hash, strcspn(hash, "\t"));
    const char *top = submodule.top.bytes, *commit = wanted.bytes;
    if (exists(top, ".git")) {
        if (git_commit_find(top, commit, &output, NULL) != PG_OK)
            git_run(top, GIT_WORDS("fetch", "--quiet", "origin", commit),
                    GIT_WORDS("GIT_TERMINAL_PROMPT=0"), &output, NULL);
        PG_TRY(temporary_directory_create(&inner.folder, error));
        PG_TRY(directory_create(inner.tree.bytes, error));
        if (check_out(&inner, commit, false, NULL) == PG_OK) {
            for (const char *below = NULL; (below = text_next_item(&inner.missing, below));)
                WORDS_FORMAT(&copy->missing, "%s/%s", path, below);
            return PG_OK;
        }
    } else if (exists(top, ".")) {
        return PG_OK;
    }
    text_add_item(&copy->missing, path);
    return copy_checkout(copy, path, error);
}

/* Removes the submodules that are not in that list of entries, and forgets what they lacked. */
static void remove_other_submodules(git_copy *copy, const text *wanted)
{
    for (const char *entry = NULL; (entry = text_next_item(&copy->submodules, entry));) {
        if (text_has_item(wanted, entry))
            continue;
        const char *path = strchr(entry, '\t') + 1;
        CLEANUP(text_free) text folder = {0}, earlier = copy->missing;
        text_format(&folder, "%s/%s", copy->tree.bytes, path);
        directory_remove(folder.bytes);
        copy->missing = (text){0};
        for (const char *missing = NULL; (missing = text_next_item(&earlier, missing));)
            if (!path_within(path, missing))
                text_add_item(&copy->missing, missing);
    }
}

/*
 * `git archive` would leave out what is marked export-ignore, and in a partial clone
 * `git checkout-index` would fetch the missing files one at a time.
 */
// NOLINTNEXTLINE(misc-no-recursion): see add_submodule()
static pg_status check_out(git_copy *copy, const char *commit, bool skips_lfs, pg_error *error)
{
    CLEANUP(text_free) text entries = {0}, submodules = {0};
    PG_TRY(git_run(copy->checkout->top.bytes, GIT_WORDS("ls-tree", "-r", "-d", "-z", commit), NULL,
                   &entries, error));
    for (const char *entry = NULL; (entry = text_next_item(&entries, entry));)
        if (strncmp(entry, SUBMODULE_ENTRY, strlen(SUBMODULE_ENTRY)) == 0)
            text_add_item(&submodules, entry);
    remove_other_submodules(copy, &submodules);
    /* Given the commit that the copy has now, git looks only at the files that differ. */
    const bool moves = copy->commit.size > 0;
    PG_TRY(run_on_copy(copy,
                       GIT_WORDS("read-tree", "-u", "--reset", "--no-recurse-submodules",
                                 moves ? copy->commit.bytes : commit, moves ? commit : NULL),
                       skips_lfs, &entries, error));
    text_clear(&copy->commit);
    text_add(&copy->commit, commit);
    for (const char *entry = NULL; (entry = text_next_item(&submodules, entry));)
        if (!text_has_item(&copy->submodules, entry))
            PG_TRY(add_submodule(copy, entry, error));
    text_clear(&copy->submodules);
    words_add_list(&copy->submodules, &submodules);
    return PG_OK;
}

static pg_status make_folders(git_copy *copy, pg_error *error)
{
    PG_TRY(temporary_directory_create(&copy->folder, error));
    char folder[PATH_MAX], ours[PATH_MAX];
    if (!realpath(copy->folder.bytes, folder) || !getcwd(ours, sizeof ours))
        return PG_FAIL_ERRNO(error, PG_SYSTEM, errno, "cannot name the working directory");
    text_clear(&copy->folder);
    text_add(&copy->folder, folder);
    text_format(&copy->tree, "%s/tree", folder);
    const char *below = path_within(copy->checkout->top.bytes, ours);
    if (below)
        text_format(&copy->working_directory, "%s%s", copy->tree.bytes, below);
    return directory_create(copy->tree.bytes, error);
}

static pg_status empty_folder(git_copy *copy, pg_error *error)
{
    if (!directory_remove(copy->folder.bytes))
        return PG_FAIL(error, PG_SYSTEM, "cannot remove what the last build made in %.300s",
                       copy->folder.bytes);
    text_clear(&copy->commit);
    text_clear(&copy->submodules);
    text_clear(&copy->missing);
    copy->built_in = false;
    return directory_create(copy->tree.bytes, error);
}

pg_status git_copy_fill(git_copy *copy, const git_checkout *checkout, const char *commit,
                        pg_error *error)
{
    copy->checkout = checkout;
    if (copy->folder.size == 0)
        PG_TRY(make_folders(copy, error));
    if (copy->built_in)
        PG_TRY(empty_folder(copy, error));
    const pg_status status =
        commit ? check_out(copy, commit, true, error) : copy_checkout(copy, "", error);
    if (status != PG_BAD_INPUT)
        return status;
    pg_error_prefix(error, "cannot copy the files of %s%.12s: ", commit ? "commit " : "",
                    commit ? commit : "the checkout");
    return error->status = PG_SYSTEM; /* such as a partial clone that cannot reach its server */
}

pg_status git_copy_renew(git_copy *copy, pg_error *error)
{
    CLEANUP(text_free) text commit = {0};
    text_add(&commit, text_string(&copy->commit));
    return copy->built_in
               ? git_copy_fill(copy, copy->checkout, commit.size > 0 ? commit.bytes : NULL, error)
               : PG_OK;
}

void git_copy_list_files(const git_copy *copy, text *files)
{
    FTS *walk = walk_from(copy->tree.bytes, "", FTS_NOSTAT);
    for (const FTSENT *entry; (entry = fts_read(walk));)
        if (entry->fts_info != FTS_D && entry->fts_info != FTS_DP)
            text_add_item(files, entry->fts_path + copy->tree.size + 1);
    fts_close(walk);
}

void git_copy_remove(git_copy *copy)
{
    if (copy->folder.size > 0)
        directory_remove(copy->folder.bytes);
    text_free(&copy->commit);
    text_free(&copy->folder);
    text_free(&copy->tree);
    text_free(&copy->working_directory);
    text_free(&copy->submodules);
    text_free(&copy->missing);
}

/* ---- Git LFS ------------------------------------------------------------------------------ */

bool git_copy_has_lfs_pointer(const git_copy *copy, const char *path)
{
    CLEANUP(text_free) text file = {0}, content = {0};
    text_format(&file, "%s/%s", copy->tree.bytes, path);
    return file_read(file.bytes, LFS_POINTER_LIMIT, &content, NULL) == PG_OK &&
           strncmp(text_string(&content), LFS_POINTER_START, strlen(LFS_POINTER_START)) == 0;
}

pg_status git_copy_list_lfs_pointers(const git_copy *copy, text *files, pg_error *error)
{
    CLEANUP(text_free) text in_lfs = {0};
    /* --ignored, here of all files, makes git enter the copy and read that commit's attributes. */
    PG_TRY(run_on_copy(copy,
                       GIT_WORDS("--no-literal-pathspecs", "ls-files", "-z", "--cached",
                                 "--ignored", "--exclude=*", "--", ":(attr:filter=lfs)"),
                       true, &in_lfs, error));
    for (const char *path = NULL; (path = text_next_item(&in_lfs, path));)
        if (git_copy_has_lfs_pointer(copy, path))
            text_add_item(files, path);
    return PG_OK;
}

pg_status git_copy_fetch_lfs_file(const git_copy *copy, const char *path, pg_error *error)
{
    CLEANUP(text_free) text scratch = {0};
    text_format(&scratch, "%s/%s", copy->tree.bytes, path);
    unlink(scratch.bytes); /* or else git takes it to be up to date */
    const pg_status status =
        run_on_copy(copy, GIT_WORDS("checkout-index", "-u", "--", path), false, &scratch, error);
    if (status == PG_BAD_INPUT || (status == PG_OK && git_copy_has_lfs_pointer(copy, path)))
        return PG_FAIL(error, PG_SYSTEM,
                       "it needs %.200s, which is in Git LFS, and git did not get that commit's "
                       "version; try 'git lfs install' and 'git lfs fetch --all'",
                       path);
    return status;
}

/* ---- Where the checkout differs ----------------------------------------------------------- */

/* Both sides may share the tools and caches that are installed in the checkout. */
static bool holds_tools(const char *folder)
{
    static const char *const names[] = {".git",    "node_modules", ".cache", ".ccache", ".cargo",
                                        ".rustup", ".dotnet",      ".pyenv", ".nvm"};
    bool found = exists(folder, "pyvenv.cfg") || exists(folder, "conda-meta");
    for (size_t i = 0; i < PG_COUNT(names); i++)
        found |= strcmp(basename(folder), names[i]) == 0;
    return found;
}

static bool is_as_in_copy(const git_copy *copy, const FTSENT *file)
{
    CLEANUP(text_free) text path = {0}, ours = {0}, theirs = {0};
    text_format(&path, "%s%s", copy->tree.bytes, file->fts_path + copy->checkout->top.size);
    if (file->fts_info == FTS_SL) {
        char targets[2][PATH_MAX] = {"", ""};
        return readlink(path.bytes, targets[0], PATH_MAX - 1) > 0 &&
               readlink(file->fts_path, targets[1], PATH_MAX - 1) > 0 &&
               strcmp(targets[0], targets[1]) == 0;
    }
    struct stat about;
    return stat(path.bytes, &about) == 0 && about.st_size == file->fts_statp->st_size &&
           file_read(path.bytes, COMPARED_FILE_LIMIT, &ours, NULL) == PG_OK &&
           file_read(file->fts_path, COMPARED_FILE_LIMIT, &theirs, NULL) == PG_OK &&
           ours.size == theirs.size &&
           memcmp(text_string(&ours), text_string(&theirs), ours.size) == 0;
}

/*
 * Adds to a set the files at or below those paths that differ, until it has `most`. An ignored
 * link, which mostly leads to an installed tool, does not count.
 */
static void add_differences(const git_copy *copy, const text *paths, size_t most, json_t *found)
{
    const bool with_links = paths != &copy->checkout->ignored;
    const text *top = &copy->checkout->top;
    for (const char *path = NULL; (path = text_next_item(paths, path));) {
        FTS *walk = walk_from(top->bytes, path, 0);
        for (FTSENT *entry; json_object_size(found) < most && (entry = fts_read(walk));) {
            if (is_temporary(copy, entry->fts_path) ||
                (entry->fts_info == FTS_D && holds_tools(entry->fts_path))) {
                fts_set(walk, entry, FTS_SKIP);
            } else if ((entry->fts_info == FTS_F || (entry->fts_info == FTS_SL && with_links)) &&
                       !is_as_in_copy(copy, entry)) {
                json_object_set_new_nocheck(found, entry->fts_path + top->size + 1, json_null());
            }
        }
        fts_close(walk);
    }
}

pg_status git_copy_list_differences(const git_copy *copy, text *files, pg_error *error)
{
    const git_checkout *checkout = copy->checkout;
    CLEANUP(text_free) text changed = {0};
    PG_TRY(git_run(checkout->top.bytes,
                   GIT_WORDS("diff-tree", "-r", "--name-only", "-z", "--ignore-submodules=none",
                             copy->commit.bytes, checkout->base.bytes, "--"),
                   NULL, &changed, error));
    words_add_list(&changed, &checkout->changed);
    json_auto_t *found = json_object();
    add_differences(copy, &changed, SIZE_MAX, found);
    add_differences(copy, &checkout->ignored, MOST_DIFFERENCES, found);
    for (void *at = json_object_iter(found); at; at = json_object_iter_next(found, at))
        text_add_item(files, json_object_iter_key(at));
    return PG_OK;
}

/* ---- Which files are read ----------------------------------------------------------------- */

/* Returns 0 or an errno value. */
static int watch_file(const read_watch *watch, const char *file, const char *path)
{
    const int number = inotify_add_watch(watch->fd, file, IN_OPEN | IN_ONESHOT);
    if (number < 0)
        return errno == EACCES || errno == ENOENT ? 0 : errno;
    const pg_label key = format_count((uint64_t)number);
    if (!json_object_get(watch->paths, key.chars))
        json_object_set_new(watch->paths, key.chars, json_array());
    json_array_append_new(json_object_get(watch->paths, key.chars), json_string_nocheck(path));
    return 0;
}

pg_status read_watch_start(read_watch *watch, const char *top, const text *paths, pg_error *error)
{
    *watch = (read_watch){inotify_init1(IN_NONBLOCK | IN_CLOEXEC), json_object()};
    int code = watch->fd < 0 ? errno : 0;
    for (const char *path = NULL; code == 0 && (path = text_next_item(paths, path));) {
        FTS *walk = walk_from(top, path, FTS_COMFOLLOW);
        for (const FTSENT *entry; code == 0 && (entry = fts_read(walk));)
            if (entry->fts_info == FTS_F)
                code = watch_file(watch, entry->fts_path, path);
        fts_close(walk);
    }
    if (code == 0)
        return PG_OK;
    return PG_FAIL(error, PG_SYSTEM, "cannot watch which files are read: %s",
                   code == ENOSPC   ? "more files differ than fs.inotify.max_user_watches"
                   : code == EMFILE ? "too many files or inotify instances are open"
                                    : strerror(code));
}

pg_status read_watch_list(const read_watch *watch, text *opened, pg_error *error)
{
    /* The event of a file, unlike that of a folder, has no name after it. */
    for (struct inotify_event event; read(watch->fd, &event, sizeof event) == sizeof event;) {
        if (event.mask & IN_Q_OVERFLOW)
            return PG_FAIL(error, PG_SYSTEM,
                           "cannot tell which files the solution reads: more were opened than "
                           "fs.inotify.max_queued_events");
        const json_t *paths = json_object_get(watch->paths, format_count((uint64_t)event.wd).chars);
        for (size_t i = 0; (event.mask & IN_OPEN) && i < json_array_size(paths); i++)
            text_add_new_item(opened, json_string_value(json_array_get(paths, i)));
    }
    return PG_OK;
}

void read_watch_free(read_watch *watch)
{
    close_descriptor(&watch->fd);
    json_decref(watch->paths);
}
