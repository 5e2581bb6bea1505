/*
 * The names of our benchmarks:
 *
 *     solve/SOLVER/FAMILY/N    pool/SOLVER/FAMILY/N/THREADS    parse/FAMILY/N    generate/FAMILY/N
 *
 * A solution also has startup/NAME and largest/NAME, which are whole runs.
 */
#ifndef PERMGAME_BENCH_RESULTS_NAME_H
#define PERMGAME_BENCH_RESULTS_NAME_H

#include <stdbool.h>

#define BASELINE_SOLVER "bottomup"
#define DEFAULT_FAMILY "uniform"
#define PROGRAM_SOLVER "program" /* for `-- PROGRAM` */

#define STARTUP_PREFIX "startup/"
#define LARGEST_PREFIX "largest/"

/* Stands for the slashes of a path within a name, whose own parts are divided by slashes. */
#define NAME_FOLDER_MARK ':'

#define NAME_PART_SIZE 128
#define NAME_SIZE 256

typedef enum task {
    TASK_SOLVE,
    TASK_POOL,
    TASK_PARSE,
    TASK_GENERATE,
} task;

/* Solvers and families are strings, because stored results may name ones that this build lacks. */
typedef struct name_parts {
    task task;
    char solver[NAME_PART_SIZE]; /* empty for the tasks that have none */
    char family[NAME_PART_SIZE];
    unsigned n;
    unsigned threads; /* 1 but for TASK_POOL */
} name_parts;

/* Ignores a last /real_time or /manual_time. False for a name of any other shape. */
bool name_parse(const char *name, name_parts *parts);

/* Whether a benchmark's solver is one of ours, and not a user's solution or plug-in. */
bool name_is_our_solver(const char *solver);

/* Changes each slash to NAME_FOLDER_MARK. */
void name_mark_folders(char *path);

#endif
