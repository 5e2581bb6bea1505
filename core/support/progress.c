#include "support/progress.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "support/clock.h"
#include "support/messages.h"
#include "text/text.h"

#define REDRAW_SECONDS 0.1
#define NOTICE_SECONDS 30

static struct {
    bool active;        /* in a phase, and stderr is a terminal */
    const char *format; /* of the phase; NULL outside one */
    bool counted;       /* the phase has had a bar */
    char phase[128];
    char unit[32];
    uint64_t done;
    double fraction; /* 0 for no bar */
    double started_at;
    double drawn_at;
    double noticed_at;
    bool visible;
} display;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static void unlock(void)
{
    pthread_mutex_unlock(&mutex);
}

static void lock_before_fork(void)
{
    pthread_mutex_lock(&mutex);
}

/* The line on the screen stays the parent's. */
static void reset_in_child(void)
{
    memset(&display, 0, sizeof display);
    unlock();
}

static void watch_forks(void)
{
    pthread_atfork(lock_before_fork, unlock, reset_in_child);
}

static void lock(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    pthread_mutex_lock(&mutex);
}

static void begin(const char *format)
{
    const char *terminal = getenv("TERM");
    display.active = isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
    display.started_at = display.noticed_at = clock_now();
    display.counted = false;
    if (!display.format)
        display.drawn_at = display.started_at; /* so that quick work draws nothing */
    display.format = format;
}

static size_t terminal_width(void)
{
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 1 ? size.ws_col : 80;
}

static void add_bar(text *line, double elapsed)
{
    const double fraction = display.fraction < 1 ? display.fraction : 1;
    char cells[] = "                ";
    memset(cells, '#', (size_t)(fraction * (double)strlen(cells)));
    const double left = elapsed * (1 - fraction) / fraction;
    text_format(line, "[%s] %3.0f%%  %s %s  %s/s  %s left", cells, 100 * fraction,
                format_count(display.done).chars, display.unit,
                format_count((uint64_t)((double)display.done / elapsed)).chars,
                left < 1 ? "<1 s" : format_seconds(left).chars);
}

/* In a log, a long wait with nothing to count would look like a hang. */
static void give_notice_if_due(void)
{
    const double now = clock_now();
    if (now - display.noticed_at < NOTICE_SECONDS)
        return;
    display.noticed_at = now;
    CLEANUP(text_free) text phase = {0};
    text_add_plain(&phase, display.phase);
    fprintf(stderr, "permgame: still %s, after %.0f s\n", text_string(&phase),
            now - display.started_at);
}

static void draw_if_due(void)
{
    if (wanted_detail() == DETAIL_QUIET)
        return;
    if (!display.active && display.format && !display.counted)
        give_notice_if_due();
    const double now = display.active ? clock_now() : 0;
    if (!display.active || now - display.drawn_at < REDRAW_SECONDS)
        return;
    display.drawn_at = now;
    display.visible = true;

    const double elapsed = now - display.started_at;
    CLEANUP(text_free) text line = {0};
    text_add_plain(&line, display.phase);
    text_add(&line, line.size > 0 ? "  " : "");
    if (display.fraction > 0 && elapsed > 0)
        add_bar(&line, elapsed);
    else
        text_format(&line, "%.1f s", elapsed);

    /* A line that wrapped could not be erased. Cut it between two UTF-8 characters. */
    const size_t width = terminal_width();
    size_t size = line.size < width ? line.size : width - 1;
    while (size > 0 && (line.bytes[size] & 0xc0) == 0x80)
        size--;
    fprintf(stderr, "\r%.*s\033[K", (int)size, text_string(&line));
}

void progress_phase(const char *format, ...)
{
    lock();
    if (display.format != format)
        begin(format);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(display.phase, sizeof display.phase, format, arguments);
    va_end(arguments);
    display.fraction = 0;
    draw_if_due();
    unlock();
}

void progress_count(uint64_t done, const char *unit, double fraction)
{
    lock();
    if (!display.format)
        begin("");
    display.counted = true;
    if (display.active) {
        snprintf(display.unit, sizeof display.unit, "%s", unit);
        display.done = done;
        display.fraction = fraction;
        draw_if_due();
    }
    unlock();
}

void progress_tick(void)
{
    lock();
    draw_if_due();
    unlock();
}

void progress_pause(void)
{
    lock();
    if (display.visible)
        fputs("\r\033[K", stderr);
    display.visible = false;
}

void progress_resume(void)
{
    unlock();
}

void progress_end(void)
{
    progress_pause();
    memset(&display, 0, sizeof display);
    progress_resume();
}
