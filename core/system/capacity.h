/*
 * A buffer, a window or a threshold has its bugs at its edge, which a fuzzer's short inputs would
 * never reach. So each has a second, small value for fuzz builds. docs/limits.md lists them.
 */
#ifndef PERMGAME_SYSTEM_CAPACITY_H
#define PERMGAME_SYSTEM_CAPACITY_H

#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
#define PG_CAPACITY(usual, when_fuzzing) (when_fuzzing)
#else
#define PG_CAPACITY(usual, when_fuzzing) (usual)
#endif

#endif
