/*
 * Makes a chosen call fail. The linker's --wrap sends the project's own allocations, thread
 * creations, reads and writes through inject.c, which numbers them from 1.
 */
#ifndef PERMGAME_FUZZ_FAULTS_INJECT_H
#define PERMGAME_FUZZ_FAULTS_INJECT_H

#include <stdbool.h>
#include <stdint.h>

typedef struct fault_plan {
    uint64_t call;                          /* 0: none fails */
    bool lasting;                           /* every later call of the same function fails too */
    void (*announce)(const char *function); /* told of the first failure; may be NULL */
} fault_plan;

/* Starts the numbering again. No other thread may be at work, here or below. */
void fault_arm(fault_plan plan);

/* No more calls fail. */
void fault_disarm(void);

/* The function that failed since fault_arm(), or NULL. */
const char *fault_injected(void);

/* Allocations less releases. */
int64_t fault_live_blocks(void);

/* Locks less unlocks: a way out that forgets one hangs the next caller. */
int64_t fault_held_locks(void);

#endif
