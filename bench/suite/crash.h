/* A message and an exit code, in place of a silent end, when a user's code crashes our process. */
#ifndef PERMGAME_BENCH_SUITE_CRASH_H
#define PERMGAME_BENCH_SUITE_CRASH_H

/*
 * From now on a fatal signal, or a call of exit(), is reported as a finding in `benchmark`. NULL
 * ends that. The string must last until then.
 */
void crash_attribute_to(const char *benchmark);

#endif
