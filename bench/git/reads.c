#include "git/reads.h"

#include <errno.h>
#include <fts.h>
#include <limits.h>
#include <stdalign.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "text/list.h"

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
