/* What the user asked of verify, check, census or merge, and the options that say so. */
#ifndef PERMGAME_VERIFY_REQUEST_H
#define PERMGAME_VERIFY_REQUEST_H

#include "subject/solution.h"
#include "support/values.h"

#define MAX_NAMED_SOLVERS 10
#define MAX_INPUTS 1024
#define MAX_SHARDS 1000000
#define DEFAULT_SEED 1
#define DEFAULT_OUT "permgame-findings"
#define DEFAULT_CPU_SECONDS 10
#define DEFAULT_MEMORY_MB 512

typedef struct amount {
    bool given;
    uint64_t value;
} amount;

typedef struct shard {
    uint64_t index; /* from 1 */
    uint64_t count;
} shard;

typedef struct solver_list {
    size_t count;
    const pg_solver *solvers[MAX_NAMED_SOLVERS];
} solver_list;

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

    solver_list named;
    isa_choice isa;
    uint64_t table_memory;
    shard shard;
    const char *checkpoint;
    bool mpi;

    solution program; /* its argv is NULL except for check */
    bool increasing;
    double shrink_seconds;

    const char *json;
    const char *junit;
    const char *out;
} request;

/* A group of options that several commands take, ended by an empty row. */
typedef struct option_group {
    option rows[10];
} option_group;

/* The family as a mask like request.families. */
uint64_t family_bit(const pg_family *family);

request request_defaults(const char *name);
option_group plan_options(request *asked);
option_group solver_options(request *asked);
option_group program_options(request *asked);
option_group report_options(request *asked);

/* Takes in the operands and the program, and refuses options that contradict one another. */
pg_status request_complete(request *asked, const command_line *line, pg_error *error);

/*
 * Fails now if a report could not be written later, or would overwrite another output, an input,
 * or a file among the NULL-terminated `operands`, which may be NULL.
 */
pg_status request_check_outputs(const request *asked, const char *const *operands, pg_error *error);

/* Where findings are saved. */
const char *request_out(const request *asked);

/* Whether nothing says what to run, or for how long. */
bool request_is_default(const request *asked);

/* Whether only --time does. */
bool request_is_endless(const request *asked);

#endif
