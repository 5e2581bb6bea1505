#include "suite/crash.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/messages.h"

static const int fatal_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};

static const char *volatile running;

static _Noreturn void report(const char *cause)
{
    const char *const parts[] = {"permgame: ", running, ": crash: ", cause,
                                 " while it was timed, though not in its trial run\n"};
    for (size_t i = 0; i < PG_COUNT(parts); i++)
        if (write(STDERR_FILENO, parts[i], strlen(parts[i])) < 0)
            break;
    _exit(EXIT_FINDING);
}

static void on_signal(int number)
{
    report(number == SIGABRT ? "it aborted" : "it got a fatal signal");
}

static void on_exit_call(void)
{
    if (running)
        report("it called exit()");
}

void crash_attribute_to(const char *benchmark)
{
    static char spare_stack[1 << 16]; /* the crash may be an overflow of the usual one */
    static struct sigaction before[PG_COUNT(fatal_signals)];
    static bool prepared;
    if (benchmark && !prepared) {
        sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
        prepared = atexit(on_exit_call) == 0;
    }
    const struct sigaction catching = {.sa_handler = on_signal, .sa_flags = SA_ONSTACK};
    for (size_t i = 0; i < PG_COUNT(fatal_signals); i++) {
        if (benchmark && !running)
            sigaction(fatal_signals[i], &catching, &before[i]);
        else if (!benchmark && running)
            sigaction(fatal_signals[i], &before[i], NULL);
    }
    running = benchmark;
}
