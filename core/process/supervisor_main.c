#include "process/supervisor_main.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "process/words.h"
#include "support/clock.h"
#include "system/memory.h"

#define SOCKET STDIN_FILENO
#define KILL_ROUNDS 1000
#define KILL_ROUND_MS 10
#define SMALL_PROCESS (4 * PG_MIB)

/* One order, from its arrival to its totals. */
typedef struct job {
    order order;
    int descriptors[ORDER_DESCRIPTORS];
    char *bytes;
    const char **arguments; /* these two point into `bytes` */
    const char **environment;
    int signals;   /* a signalfd */
    pid_t program; /* 0 once it is reaped */
    double started_at;
    program_totals totals;
} job;

bool socket_send(int socket, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t sent = send(socket, (const char *)bytes + done, size - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        done += sent > 0 ? (size_t)sent : 0;
    }
    return true;
}

bool socket_receive(int socket, void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t got = recv(socket, (char *)bytes + done, size - done, 0);
        if (got == 0 || (got < 0 && errno != EINTR))
            return false;
        done += got > 0 ? (size_t)got : 0;
    }
    return true;
}

/* ---- Starting ----------------------------------------------------------------------------- */

static bool receive_order(job *j)
{
    order_descriptors control;
    struct msghdr message = {.msg_iov = &(struct iovec){&j->order, sizeof j->order},
                             .msg_iovlen = 1,
                             .msg_control = &control,
                             .msg_controllen = sizeof control};
    if (recvmsg(SOCKET, &message, MSG_WAITALL | MSG_CMSG_CLOEXEC) != sizeof j->order ||
        message.msg_controllen != sizeof control || (message.msg_flags & MSG_CTRUNC))
        return false;
    memcpy(j->descriptors, CMSG_DATA(CMSG_FIRSTHDR(&message)), sizeof j->descriptors);

    const size_t size = j->order.word_bytes, split = j->order.argument_bytes;
    j->bytes = allocate(size, 1);
    if (!socket_receive(SOCKET, j->bytes, size))
        return false;
    j->arguments = words_array(&(text){j->bytes, split});
    j->environment = words_array(&(text){j->bytes + split, size - split});
    return true;
}

/* Returns the limit as it was. */
static struct rlimit set_soft_limit(unsigned resource, uint64_t value)
{
    struct rlimit before;
    getrlimit(resource, &before);
    if (value > 0)
        setrlimit(resource, &(struct rlimit){value < before.rlim_max ? value : before.rlim_max,
                                             before.rlim_max});
    return before;
}

/* posix_spawn() can set no limits, so we take on all that the program is to inherit. */
static pg_status start_program(job *j, pg_error *error)
{
    if (fchdir(j->descriptors[ORDER_DIRECTORY]) != 0)
        return PG_FAIL_ERRNO(error, PG_SYSTEM, errno, "cannot enter the working directory");
    sched_setaffinity(0, sizeof j->order.cpus, &j->order.cpus);
    const struct rlimit stack = set_soft_limit(RLIMIT_STACK, j->order.limits.stack);
    const struct rlimit cpu = set_soft_limit(RLIMIT_CPU, j->order.limits.cpu_seconds);
    char **const own_environment = environ;
    environ = (char **)j->environment;

    const child_plan plan = {j->arguments,
                             {j->descriptors[0], j->descriptors[1], j->descriptors[2]},
                             .function = j->order.function,
                             .user = j->order.user};
    j->started_at = clock_now();
    const pg_status status = child_start(&plan, &j->program, error);

    environ = own_environment;
    setrlimit(RLIMIT_STACK, &stack);
    setrlimit(RLIMIT_CPU, &cpu);
    return status;
}

/* ---- Waiting ------------------------------------------------------------------------------ */

/* Returns whether any child is left. */
static bool reap(job *j)
{
    int status;
    struct rusage usage;
    pid_t pid;
    while ((pid = wait4(-1, &status, WNOHANG | __WALL, &usage)) > 0) {
        j->totals.cpu_seconds += usage_cpu_seconds(&usage);
        if (usage_peak_memory(&usage) > j->totals.peak_memory)
            j->totals.peak_memory = usage_peak_memory(&usage);
        if (pid == j->program) {
            j->totals.wait_status = status;
            j->totals.wall_seconds = clock_now() - j->started_at;
            j->program = 0;
        }
    }
    return pid == 0;
}

/* A signal that asks the program's parent to stop is meant for permgame itself. */
static void forward_signals(const job *j)
{
    struct signalfd_siginfo about;
    while (read(j->signals, &about, sizeof about) > 0)
        if (about.ssi_signo != SIGCHLD && j->order.sender > 0)
            kill(j->order.sender, (int)about.ssi_signo);
}

/* Returns when the program has ended, or the socket has. */
static void wait_for_program(job *j)
{
    struct pollfd waits[] = {{SOCKET, POLLIN}, {j->signals, POLLIN}};
    while (j->program != 0 && !waits[0].revents) {
        poll(waits, PG_COUNT(waits), -1);
        if (!waits[0].revents)
            forward_signals(j);
        reap(j);
    }
}

/* Repeats, for a process may fork as it is killed. False if one remains that we may not kill. */
static bool kill_descendants(job *j)
{
    for (int round = 0; round < KILL_ROUNDS; round++) {
        if (!reap(j))
            return true;
        tree_kill((tree_root){.reaper = getpid()});
        poll(&(struct pollfd){j->signals, POLLIN}, 1, KILL_ROUND_MS);
        struct signalfd_siginfo about;
        while (read(j->signals, &about, sizeof about) > 0)
            continue;
    }
    return false;
}

/*
 * The kernel counts the memory that a child shared with us before its exec towards its peak. That
 * is about 1 MiB, less than nearly any program needs; but a sanitizer makes us much larger.
 */
static bool is_own_peak(uint64_t peak)
{
    struct rusage ours;
    getrusage(RUSAGE_SELF, &ours);
    const uint64_t inherited = usage_peak_memory(&ours);
    return inherited < SMALL_PROCESS || peak > inherited + SMALL_PROCESS;
}

/* Returns whether another order may follow. */
static bool carry_out(job *j)
{
    order_reply reply;
    memset(&reply, 0, sizeof reply);
    const bool started = start_program(j, &reply.error) == PG_OK;
    reply.tree = (tree_root){j->program, getpid()};
    for (size_t i = 0; i < ORDER_DESCRIPTORS; i++)
        close(j->descriptors[i]);
    socket_send(SOCKET, &reply, sizeof reply);
    if (!started)
        return true;
    wait_for_program(j);
    const bool all_gone = kill_descendants(j);
    if (!is_own_peak(j->totals.peak_memory))
        j->totals.peak_memory = 0;
    return socket_send(SOCKET, &j->totals, sizeof j->totals) && all_gone;
}

/* Returns a signalfd. */
static int become_supervisor(void)
{
    prctl(PR_SET_NAME, "pg-supervisor"); /* so that `killall -9 permgame` leaves us to clean up */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    sigset_t set;
    sigfillset(&set);
    sigprocmask(SIG_BLOCK, &set, NULL);
    static const int wanted[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    sigemptyset(&set);
    for (size_t i = 0; i < PG_COUNT(wanted); i++)
        sigaddset(&set, wanted[i]);
    return signalfd(-1, &set, SFD_NONBLOCK | SFD_CLOEXEC);
}

int supervisor_serve(void *unused)
{
    (void)unused;
    const int signals = become_supervisor();
    for (bool more = signals >= 0; more;) {
        job j = {.signals = signals};
        more = receive_order(&j) && carry_out(&j);
        free(j.bytes);
        free(j.arguments);
        free(j.environment);
    }
    return EXIT_SUCCESS;
}

/*
 * The work is done in a fork, whose peak memory, unlike ours, does not include what loading the
 * libraries touched. We stay to clean up, should a program kill its parent.
 */
void supervisor_main(void)
{
    const int signals = become_supervisor();
    const pid_t server = fork();
    if (server == 0)
        _exit(supervisor_serve(NULL));
    if (server > 0)
        waitpid(server, NULL, 0);
    kill_descendants(&(job){.signals = signals});
    _exit(EXIT_SUCCESS);
}
