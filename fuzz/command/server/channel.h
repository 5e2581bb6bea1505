/* The memory that permgame-fuzz shares with the fork server in a user's program. */
#ifndef PERMGAME_FUZZ_CHANNEL_H
#define PERMGAME_FUZZ_CHANNEL_H

#include <stdint.h>
#include <sys/resource.h>

/* Holds the path of the file to map. Without it the program runs once, like any other. */
#define CHANNEL_VARIABLE "PERMGAME_FUZZ_CHANNEL"

#define COUNTER_COUNT 65536

/* A run that writes more than this to any file is killed by the kernel. */
#define CHANNEL_OUTPUT_LIMIT (1 << 20)

typedef struct channel {
    uint8_t counters[COUNTER_COUNT]; /* how often the run passed each edge, up to 255 */
    char streams[3][64];             /* the files that become a run's stdin, stdout and stderr */
    int wait_status;                 /* of the last run */
    struct rusage usage;
} channel;

#endif
