/*
 * How `compare --builds` talks to `permgame-bench worker` of any release: a line of words on its
 * stdin, a line on its stdout. tests/samples/protocol-*.txt are whole conversations.
 *
 *     hello VERSION                 ok VERSION CONTEXT    the highest version that both know, and
 *                                                         the worker's context as a JSON object
 *     open NAME SEED BATCH STEPS    ok INPUT ANSWERS      hashes of the cases and of their answers
 *     run STEPS                     ok NANOSECONDS        of CPU time for the next STEPS steps
 *     memory                        ok BYTES              that the solver holds; from version 2 on
 *
 * Other replies are "unknown WHY" for a benchmark that this build lacks, and "error WHY". The
 * driver chooses the shape of the input, so that both sides do the same work. A worker ends at
 * the end of its input. Under callgrind, only the function below is counted.
 *
 * A change to any of this needs a new version, and drivers and workers keep the old ones.
 */
#ifndef PERMGAME_BENCH_COMPARE_PROTOCOL_H
#define PERMGAME_BENCH_COMPARE_PROTOCOL_H

#define PROTOCOL_VERSION 2
#define PROTOCOL_MEMORY_VERSION 2 /* the first that has "memory" */
#define PROTOCOL_PROGRAM "permgame-bench"
#define PROTOCOL_COUNTED_FUNCTION "worker_counted_steps"

#endif
