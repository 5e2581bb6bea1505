/* What the user asked of verify, check, census or merge. */
#ifndef PERMGAME_VERIFY_REQUEST_H
#define PERMGAME_VERIFY_REQUEST_H

#include "judge/options.h"
#include "support/values.h"

#define MAX_INPUTS 1024
#define MAX_SHARDS 1000000
#define DEFAULT_SEED 1

typedef struct amount {
    bool given;
    uint64_t value;
} amount;

typedef struct shard {
    uint64_t index; /* from 1 */
    uint64_t count;
} shard;

typedef struct path_list {
    size_t count;
    const char *paths[MAX_INPUTS];
} path_list;

typedef struct isa_choice {
    bool given;
    bool all;
    pg_isa level; /* unless `all` */
} isa_choice;

typedef struct request {
    const char *command;

    amount exhaustive;
    amount random;
    size_range sizes;
    uint64_t families; /* bit i for pg_family_at(i); 0 for all */
    seed_choice seed;
    double seconds;
    unsigned threads;
    path_list inputs;
    subject_settings settings; /* the limits, and how solutions are opened */
    double shrink_seconds;     /* negative for the default */

    /* To cross-check solvers. */
    text solvers; /* a list of names; empty for all */
    isa_choice isa;
    unsigned solver_threads;
    uint64_t table_memory;
    bool thorough;
    shard shard;
    const char *stored_plan;
    const char *checkpoint;
    bool mpi;

    /* To check a solution instead. */
    bool increasing;
    bool raw;                  /* inputs are sent as the bytes that they are */
    bool time_follows_minimum; /* `seconds` count from the end of the plan's minimum */

    const char *json;
    const char *junit;
    const char *markdown;
    const char *csv;
    const char *out; /* NULL for the default; "" to save nothing, and read no earlier findings */
} request;

request request_defaults(const char *name);
void request_free(request *asked);

pg_status request_add_input(request *asked, const char *path, pg_error *error);

/* Refuses options that contradict one another. */
pg_status request_validate(const request *asked, pg_error *error);

/*
 * Fails now if a report could not be written later, or would overwrite another output, a file that
 * the request reads, or one among the NULL-terminated `operands`, which may be NULL.
 */
pg_status request_check_outputs(const request *asked, const char *const *operands, pg_error *error);

/* Appends the options of the plan as they would be typed, a space before each. */
void request_describe(const request *asked, text *out);

/* Where findings are saved. */
const char *request_out(const request *asked);

/* Whether nothing says what to run, or for how long. The thorough plan extends the default one. */
bool request_is_default(const request *asked);

/* Whether only --time does. */
bool request_is_endless(const request *asked);

/* ---- The groups of options that the commands share ------------------------------------------- */

option_group plan_options(request *asked);
option_group solver_options(request *asked);
option_group limit_options(request *asked);
option_group report_options(request *asked);

#endif
