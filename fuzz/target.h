/* What every fuzz target is made of: its entry points, and the ways to fail. */
#ifndef PERMGAME_FUZZ_TARGET_H
#define PERMGAME_FUZZ_TARGET_H

#include "fuzz/games.h"
#include "system/error.h"
#include "text/text.h"

/* Each target defines this. It returns if the target's property holds for the input. */
void test_input(const uint8_t *data, size_t size);

/* What an engine calls, in entry.c: test_input(), within SECONDS_PER_INPUT. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Optional for a target. Only an engine calls it. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);

/* An input that takes more CPU time than this is taken to be in an endless loop. */
#define SECONDS_PER_INPUT 8

/* The engine's own mutations of bytes. */
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

/* Prints "finding: MESSAGE" and aborts. */
_Noreturn void fail_property(const char *format, ...) PG_PRINTF(1, 2);

#define REQUIRE(condition) \
    ((condition) ? (void)0 : fail_property("%s:%d: expected %s", __FILE__, __LINE__, #condition))

/* `call` is given `error`, a pg_error *. */
#define REQUIRE_OK(call, error) \
    ((call) == PG_OK ? (void)0 : fail_property("%s:%d: %s", __FILE__, __LINE__, (error)->message))

/*
 * A crash leaves no later chance to show the cases. So if PERMGAME_FUZZ_SHOW names a file, this
 * replaces it with the cases that are about to run, in the judge's format.
 */
void show_cases(const pg_perm *cases, size_t count);

/* From now on it is a finding to use that much CPU time; `what` is blamed. 0 lifts the limit. */
void limit_cpu_time(const char *what, double seconds);

/* A message must be one line of printable UTF-8, whatever the input held. */
void require_printable(const char *message);

#endif
