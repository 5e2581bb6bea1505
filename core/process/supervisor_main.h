/* What passes over a supervisor's socket, and the code at its far end. */
#ifndef PERMGAME_PROCESS_SUPERVISOR_MAIN_H
#define PERMGAME_PROCESS_SUPERVISOR_MAIN_H

#include <sched.h>
#include <sys/socket.h>

#include "process/supervisor.h"

/* Stdin, stdout and stderr, then the working directory. */
enum {
    ORDER_DIRECTORY = 3,
    ORDER_DESCRIPTORS
};

/* Sent with its descriptors, and followed by its words: the arguments, then the environment. */
typedef struct order {
    size_t argument_bytes;
    size_t word_bytes;           /* each word ends in a NUL */
    int (*function)(void *user); /* in place of the arguments, for a supervisor that is our fork */
    void *user;
    kernel_limits limits;
    cpu_set_t cpus; /* that the ordering thread may use */
    pid_t sender;
} order;

typedef union order_descriptors {
    char bytes[CMSG_SPACE(ORDER_DESCRIPTORS * sizeof(int))];
    size_t alignment;
} order_descriptors;

/* The first reply to an order. If the program did start, its program_totals follow at its end. */
typedef struct order_reply {
    tree_root tree;
    pg_error error;
} order_reply;

/* Carries out the orders on stdin until that ends. A child_plan.function. */
int supervisor_serve(void *unused);

/* The same for a process that has just been executed. */
_Noreturn void supervisor_main(void);

/* Both wait for all `size` bytes, and return false if the other end is gone. */
bool socket_send(int socket, const void *bytes, size_t size);
bool socket_receive(int socket, void *bytes, size_t size);

#endif
