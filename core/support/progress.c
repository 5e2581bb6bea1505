#include "support/progress.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "support/clock.h"
#include "text/text.h"

#define REDRAW_SECONDS 0.1

progress progress_start(const char *unit)
{
    const char *terminal = getenv("TERM");
    const double now = clock_now();
    return (progress){
        .unit = unit,
        .enabled = isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0),
        .started_at = now,
        .drawn_at = now,
    };
}

static int terminal_width(void)
{
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 1 ? size.ws_col : 80;
}

void progress_show(progress *bar, uint64_t done, double fraction)
{
    if (!bar->enabled || fraction <= 0)
        return;
    const double now = clock_now();
    if (now - bar->drawn_at < REDRAW_SECONDS)
        return;
    bar->drawn_at = now;
    bar->visible = true;

    if (fraction > 1)
        fraction = 1;
    char cells[] = "                ";
    memset(cells, '#', (size_t)(fraction * (double)strlen(cells)));
    const double elapsed = now - bar->started_at;
    const double left = elapsed * (1 - fraction) / fraction;
    char line[160];
    snprintf(line, sizeof line, "[%s] %3.0f%%  %s %s  %s/s  %s left", cells, 100 * fraction,
             format_count(done).chars, bar->unit,
             format_count((uint64_t)((double)done / elapsed)).chars,
             left < 1 ? "<1 s" : format_seconds(left).chars);
    fprintf(stderr, "\r%.*s\033[K", terminal_width() - 1, line);
}

void progress_clear(progress *bar)
{
    if (bar->visible)
        fputs("\r\033[K", stderr);
    bar->visible = false;
}
