/* The memory that permgame-fuzz shares with the fork server in a user's program. */
#ifndef PERMGAME_FUZZ_COMMAND_SERVER_CHANNEL_H
#define PERMGAME_FUZZ_COMMAND_SERVER_CHANNEL_H

#include <semaphore.h>
#include <stdint.h>

/* Holds the path of the file to map. Without it the program runs once, like any other. */
#define CHANNEL_VARIABLE "PERMGAME_FUZZ_CHANNEL"

#define COUNTER_COUNT 65536

typedef struct channel {
    uint8_t counters[COUNTER_COUNT]; /* how often the run passed each edge, up to 255 */
    sem_t go;                        /* the input is in place */
    sem_t done;                      /* the server is ready, or the run has ended */
    int wait_status;
} channel;

#endif
