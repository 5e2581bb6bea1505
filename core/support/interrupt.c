#include "support/interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "support/clock.h"
#include "support/messages.h"
#include "system/error.h"

static atomic_int first_signal;
static atomic_llong first_signal_ms;

void interrupt_record(int signal_number)
{
    int none = 0;
    atomic_compare_exchange_strong(&first_signal, &none, signal_number);
}

static void on_signal(int signal_number)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    const long long now_ms = now.tv_sec * 1000LL + now.tv_nsec / 1000000;
    long long earlier_ms = 0;
    /* The delay is there because `timeout` and shells send one signal twice. */
    if (!atomic_compare_exchange_strong(&first_signal_ms, &earlier_ms, now_ms) &&
        now_ms - earlier_ms > 1000)
        _exit(EXIT_SIGNAL + signal_number);
    interrupt_record(signal_number);
}

void interrupt_catch(void)
{
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGQUIT, &action, NULL);

    struct sigaction hangup;
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) /* nohup */
        sigaction(SIGHUP, &action, NULL);
    signal(SIGPIPE, SIG_IGN);
}

int interrupt_signal(void)
{
    return atomic_load(&first_signal);
}

pg_status interrupt_check(pg_error *error)
{
    return interrupt_signal() ? PG_FAIL(error, PG_INTERRUPTED, "interrupted") : PG_OK;
}

pg_status interrupt_check_after_child(int wait_status, pg_error *error)
{
    const int cause =
        WIFSIGNALED(wait_status) ? WTERMSIG(wait_status) : WEXITSTATUS(wait_status) - EXIT_SIGNAL;
    if (cause == SIGINT || cause == SIGTERM || cause == SIGQUIT || cause == SIGHUP)
        for (int naps = 0; naps < 50 && !interrupt_signal(); naps++)
            clock_nap(0.01);
    return interrupt_check(error);
}

bool interrupt_should_stop(void *unused)
{
    (void)unused;
    return interrupt_signal() != 0;
}
