/* A progress bar with the rate and the time left, on stderr, if that is a terminal. */
#ifndef PERMGAME_SUPPORT_PROGRESS_H
#define PERMGAME_SUPPORT_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

/* Serves one thread at a time. */
typedef struct progress {
    const char *unit;
    bool enabled;
    bool visible;
    double started_at;
    double drawn_at;
} progress;

/* `unit` is what is counted, in the plural. */
progress progress_start(const char *unit);

/* Cheap enough to call often. `done` and `fraction` (0 to 1) both count from the start. */
void progress_show(progress *bar, uint64_t done, double fraction);

/* Takes the bar off the screen, so that something else can be printed. */
void progress_clear(progress *bar);

#endif
