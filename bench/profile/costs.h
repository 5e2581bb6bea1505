/* What each function and each source line cost, as callgrind's files tell. */
#ifndef PERMGAME_BENCH_COSTS_H
#define PERMGAME_BENCH_COSTS_H

#include "text/json.h"

/* A lone program is the new side, beside an old one that cost nothing. */
enum {
    OLD,
    NEW,
    SIDES
};

typedef enum cost_event {
    INSTRUCTIONS,
    CACHE_MISSES, /* of the first level and of the last, together */
    BRANCH_MISSES,
    COST_EVENTS,
} cost_event;

typedef struct cost {
    text function;
    text file;   /* its name alone; that of the library, for code without sources */
    text source; /* for a line: its text, by which the lines of two sides are paired */
    unsigned line;
    uint64_t counts[SIDES][COST_EVENTS]; /* without the functions that it calls */
} cost;

typedef struct cost_list {
    cost *items;
    size_t count;
    json_t *places; /* the index of each item, by a key */
} cost_list;

/* Starts as {0}. */
typedef struct costs {
    cost_list functions;
    cost_list lines; /* those whose source can be read */
} costs;

/* The file must have been written without compression. The later side's names and numbers stand. */
void costs_add(costs *all, int side, const text *callgrind_file);

void costs_free(costs *all);

#endif
