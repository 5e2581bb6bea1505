/*
 * The memory that permgame-fuzz shares with the fork server in a user's program.
 *
 * A run answers a file of many cases, and yet each case gets its own coverage. Nearly every program
 * has edges that it passes exactly once for each case, such as the start of its loop over them. We
 * call those markers. When a run passes a marker for the third time it is at the third case, and
 * the edges that follow are counted for that case. This holds too if the program reads all cases in
 * one loop and answers them in another. The counts only steer the search, and decide no verdict.
 */
#ifndef PERMGAME_FUZZ_CHANNEL_H
#define PERMGAME_FUZZ_CHANNEL_H

#include <stdint.h>
#include <sys/resource.h>

/* Holds the path of the file to map. Without it the program runs once, like any other. */
#define CHANNEL_VARIABLE "PERMGAME_FUZZ_CHANNEL"

#define EDGE_COUNT (UINT16_MAX + 1)
#define CHANNEL_MAX_CASES 100

/* A run that writes more than this to any file is killed by the kernel. */
#define CHANNEL_OUTPUT_LIMIT (1 << 20)

enum edge_role {
    EDGE_UNSEEN,
    EDGE_MARKER,
    EDGE_PLAIN,
    EDGE_RETIRED, /* its counts can tell nothing new, so the server may stop counting it */
};

typedef struct edge {
    uint8_t *after_call; /* its address in the program */
    uint8_t role;
    uint8_t passes;                    /* of a marker, in this run */
    uint8_t counts[CHANNEL_MAX_CASES]; /* how often each case of this run passed it, up to 255 */
} edge;

typedef struct channel {
    char streams[3][64]; /* the files that become a run's stdin, stdout and stderr */
    int wait_status;     /* of the last run */
    struct rusage usage;
    uint16_t seen_count;
    uint16_t seen[EDGE_COUNT]; /* the numbers of the edges that any run has passed */
    edge edges[EDGE_COUNT];
} channel;

#endif
