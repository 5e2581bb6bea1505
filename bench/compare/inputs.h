/* The kinds of input on which two solutions are compared. Each makes a row. */
#ifndef PERMGAME_BENCH_COMPARE_INPUTS_H
#define PERMGAME_BENCH_COMPARE_INPUTS_H

#include "compare/methods.h"
#include "judge/batches.h"

/* The most rows that one solution can have, with the one that a search adds. */
#define MAX_RUN_ROWS (pg_family_count() * PG_MAX_N + 1)

/* In percent, for the rows that the user did not ask for by name. */
#define SECONDARY_THRESHOLD 20

typedef enum input_source {
    INPUT_FAMILY,
    INPUT_BATCH,
    INPUT_FILE,
    INPUT_START_UP, /* the smallest legal file */
} input_source;

typedef struct input_kind {
    input_source source;
    const char *name;
    unsigned n;   /* 0 for a file and for the start-up */
    bool primary; /* it is held to --threshold itself */
    batch_content content;
    const case_list *file;
} input_kind;

extern const input_kind start_up_input;

/*
 * Returns how many there are. The first is primary, and has the size `usual_n` unless the options
 * give one. `kinds` has room for MAX_RUN_ROWS.
 */
size_t inputs_list(const method_options *options, unsigned usual_n, input_kind *kinds);

/* Appends the name of its row, such as "run/uniform/15". */
void input_add_name(const input_kind *kind, text *out);

/* Which cases to take from the endless series that a seed stands for. A file is always whole. */
typedef struct input_part {
    seed_choice seed;
    uint64_t first;
    size_t count;
} input_part;

/* Replaces the cases of the list. */
pg_status input_draw(const input_kind *kind, input_part part, case_list *input, pg_error *error);

#endif
