/* Collecting what a child prints, in bounded memory. */
#ifndef PERMGAME_PROCESS_CAPTURE_H
#define PERMGAME_PROCESS_CAPTURE_H

#include "text/text.h"

typedef struct capture {
    int fd; /* a file, or a pipe that does not block; closed and -1 after its end */
    text *kept;
    uint64_t head;  /* how many bytes of the start to keep */
    uint64_t tail;  /* and of the end */
    uint64_t limit; /* reading stops once `total` is past this */
    uint64_t total;
} capture;

/* Reads once, and returns whether there may be more to read right now. */
bool capture_some(capture *c);

/* Reads all that is there. Between a head and a tail, it puts a line on what was left out. */
void capture_rest(capture *c);

#endif
