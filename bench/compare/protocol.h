/*
 * How `compare --builds` talks to `permgame-bench worker` of another build: a line of words on its
 * stdin, a line on its stdout. tests/samples/protocol.txt is a whole conversation.
 *
 *     hello VERSION                 ok VERSION CONTEXT    the worker's own version, and its context
 *                                                         as a JSON object
 *     open NAME SEED BATCH STEPS    ok INPUT ANSWERS      hashes of the cases and of their answers
 *     run STEPS                     ok NANOSECONDS        of CPU time for the next STEPS steps
 *     memory                        ok BYTES              that the solver holds
 *
 * Other replies are "unknown WHY" for a benchmark that this build lacks, and "error WHY". The
 * driver chooses the shape of the input, so that both sides do the same work. A worker ends at
 * the end of its input. Under callgrind, only the function below is counted.
 *
 * A change to any of this needs a new version. A driver refuses a worker of another version.
 */
#ifndef PERMGAME_BENCH_COMPARE_PROTOCOL_H
#define PERMGAME_BENCH_COMPARE_PROTOCOL_H

#define PROTOCOL_VERSION "2"
#define PROTOCOL_PROGRAM "permgame-bench"
#define PROTOCOL_COUNTED_FUNCTION "worker_counted_steps"

#endif
