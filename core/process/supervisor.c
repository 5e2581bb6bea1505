#include "process/supervisor.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "process/words.h"
#include "support/clock.h"
#include "system/kernel_file.h"
#include "system/memory.h"

#define SUPERVISOR_NAME "permgame: supervisor"

/* ---- What passes over the socket ------------------------------------------------------------- */

/* Stdin, stdout and stderr, then the working directory. */
enum {
    ORDER_DIRECTORY = 3,
    ORDER_DESCRIPTORS
};

/* Sent with its descriptors, and followed by its words: the arguments, then the environment. */
typedef struct order {
    size_t argument_bytes;
    size_t word_bytes;           /* each word ends in a NUL */
    int (*function)(void *user); /* in place of the arguments, for a supervisor that is our fork */
    void *user;
    kernel_limits limits;
    cpu_set_t cpus; /* that the ordering thread may use */
    pid_t sender;
} order;

typedef union order_descriptors {
    char bytes[CMSG_SPACE(ORDER_DESCRIPTORS * sizeof(int))];
    size_t alignment;
} order_descriptors;

/* The first reply to an order. If the program did start, its program_totals follow at its end. */
typedef struct order_reply {
    tree_root tree;
    pg_error error;
} order_reply;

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
    double queued_before; /* our own queued time by then */
    program_totals totals;
} job;

/* This and the next wait for all `size` bytes, and return false if the other end is gone. */
static bool socket_send(int socket, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t sent = send(socket, (const char *)bytes + done, size - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        done += sent > 0 ? (size_t)sent : 0;
    }
    return true;
}

static bool socket_receive(int socket, void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t got = recv(socket, (char *)bytes + done, size - done, 0);
        if (got == 0 || (got < 0 && errno != EINTR))
            return false;
        done += got > 0 ? (size_t)got : 0;
    }
    return true;
}

/* ---- In the supervisor: starting ------------------------------------------------------------- */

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

typedef struct thread_times {
    double running;
    double queued; /* ready to run, but kept off a core */
} thread_times;

/* Of a process's first thread, until it is reaped. Zeros if the kernel does not tell. */
static thread_times read_thread_times(pid_t pid)
{
    char path[64], line[96] = "", *rest;
    snprintf(path, sizeof path, "/proc/%d/schedstat", (int)pid);
    pg_kernel_file_read(path, line, sizeof line);
    const double running = 1e-9 * (double)strtoull(line, &rest, 10);
    return (thread_times){running, 1e-9 * (double)strtoull(rest, NULL, 10)};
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
    j->queued_before = read_thread_times(getpid()).queued;
    j->started_at = clock_now();
    const pg_status status = child_start(&plan, &j->program, error);

    environ = own_environment;
    setrlimit(RLIMIT_STACK, &stack);
    setrlimit(RLIMIT_CPU, &cpu);
    return status;
}

/* ---- In the supervisor: waiting -------------------------------------------------------------- */

static void record_end(job *j)
{
    j->totals.wall_seconds = clock_now() - j->started_at;
    const thread_times times = read_thread_times(j->program);
    j->totals.first_thread_seconds = times.running;
    j->totals.queued_seconds = times.queued + read_thread_times(getpid()).queued - j->queued_before;
}

/* Returns whether any child is left. */
static bool reap(job *j)
{
    for (;;) {
        siginfo_t ended = {0};
        if (waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT | __WALL) != 0)
            return false;
        if (ended.si_pid == 0)
            return true;
        if (ended.si_pid == j->program)
            record_end(j);
        int status = 0;
        struct rusage usage = {0};
        wait4(ended.si_pid, &status, __WALL, &usage);
        j->totals.cpu_seconds += usage_cpu_seconds(&usage);
        if (usage_peak_memory(&usage) > j->totals.peak_memory)
            j->totals.peak_memory = usage_peak_memory(&usage);
        if (ended.si_pid == j->program) {
            j->totals.wait_status = status;
            j->totals.slept = usage.ru_nvcsw > 1;
            j->program = 0;
        }
    }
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

/* Carries out the orders on stdin until that ends. A child_plan.function. */
static int supervisor_serve(void *unused)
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
 * For a supervisor that has just been executed. The work is done in a fork, whose peak memory,
 * unlike ours, does not include what loading the libraries touched. We stay to clean up, should a
 * program kill its parent.
 */
static _Noreturn void supervisor_main(void)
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

/* ---- In our process -------------------------------------------------------------------------- */

/*
 * A program's supervisor is the running executable again, started under a name of its own. A plain
 * fork would hold on to our memory, and add it to the peak of every program.
 */
__attribute__((constructor)) static void become_supervisor_if_so_named(void)
{
    if (strcmp(program_invocation_name, SUPERVISOR_NAME) == 0)
        supervisor_main();
}

static pg_status start_supervisor(supervisor *s, const child_plan *for_child, pg_error *error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return PG_FAIL_ERRNO(error, PG_SYSTEM, errno, "cannot connect to a program");
    *s = (supervisor){.socket = ends[0]};
    CLEANUP(close_descriptor) int theirs = ends[1];
    CLEANUP(close_descriptor) int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    const child_plan plan = {(const char *const[]){SUPERVISOR_NAME, NULL},
                             {theirs, nowhere, nowhere},
                             .executable = "/proc/self/exe",
                             .function = for_child->function ? supervisor_serve : NULL};
    pg_error cause;
    const pg_status status = nowhere < 0
                                 ? PG_FAIL_ERRNO(&cause, PG_SYSTEM, errno, "cannot open /dev/null")
                                 : child_start(&plan, &s->pid, &cause);
    if (status == PG_OK)
        return PG_OK;
    close_descriptor(&s->socket);
    return PG_FAIL(error, PG_SYSTEM, "%s", cause.message); /* never the fault of the user's input */
}

static pg_status fail_as_killed(supervisor *s, pg_error *error)
{
    tree_kill((tree_root){s->tree.leader});
    supervisor_stop(s);
    return PG_FAIL(error, PG_SYSTEM, "the process that supervises the program was killed");
}

/* Whether an item of the list that comes after `item` sets the same name as `variable`. */
static bool is_set_later(const text *list, const char *item, const char *variable)
{
    while ((item = text_next_item(list, item)))
        if (strncmp(item, variable, strcspn(variable, "=") + 1) == 0)
            return true;
    return false;
}

static void add_environment(text *words, const text *added)
{
    for (char **variable = environ; variable && *variable; variable++)
        if (!is_set_later(added, NULL, *variable))
            text_add_item(words, *variable);
    for (const char *variable = NULL; (variable = text_next_item(added, variable));)
        if (!is_set_later(added, variable, variable))
            text_add_item(words, variable);
}

static bool send_order(int socket, order *sent, const int descriptors[ORDER_DESCRIPTORS])
{
    order_descriptors control = {{0}};
    const struct msghdr message = {.msg_iov = &(struct iovec){sent, sizeof *sent},
                                   .msg_iovlen = 1,
                                   .msg_control = &control,
                                   .msg_controllen = sizeof control};
    struct cmsghdr *header = CMSG_FIRSTHDR(&message);
    header->cmsg_level = SOL_SOCKET;
    header->cmsg_type = SCM_RIGHTS;
    header->cmsg_len = CMSG_LEN(ORDER_DESCRIPTORS * sizeof(int));
    memcpy(CMSG_DATA(header), descriptors, ORDER_DESCRIPTORS * sizeof(int));
    return sendmsg(socket, &message, MSG_NOSIGNAL) == sizeof *sent;
}

static pg_status place_order(supervisor *s, const child_plan *plan, const child_setting *setting,
                             int directory, pg_error *error)
{
    CLEANUP(text_free) text words = {0};
    order sent = {.function = plan->function,
                  .user = plan->user,
                  .limits = setting->limits,
                  .sender = getpid()};
    words_add_array(&words, plan->argv);
    sent.argument_bytes = words.size;
    add_environment(&words, &setting->variables);
    sent.word_bytes = words.size;
    sched_getaffinity(0, sizeof sent.cpus, &sent.cpus);

    const int descriptors[] = {plan->streams[0], plan->streams[1], plan->streams[2], directory};
    order_reply reply;
    const bool answered = send_order(s->socket, &sent, descriptors) &&
                          socket_send(s->socket, words.bytes, words.size) &&
                          socket_receive(s->socket, &reply, sizeof reply);
    if (!answered)
        return fail_as_killed(s, error);
    s->tree = reply.tree;
    return pg_error_copy(error, &reply.error);
}

static bool is_readable(const supervisor *s)
{
    return poll(&(struct pollfd){s->socket, POLLIN}, 1, 0) > 0;
}

pg_status supervisor_start_program(supervisor *s, const child_plan *plan,
                                   const child_setting *setting, pg_error *error)
{
    if (s->pid != 0 && is_readable(s))
        supervisor_stop(s); /* between programs, that can only be its end */
    if (s->pid == 0)
        PG_TRY(start_supervisor(s, plan, error));
    const char *path = setting->directory ? setting->directory : ".";
    CLEANUP(close_descriptor) int directory = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (directory < 0)
        return PG_FAIL_ERRNO(error, PG_SYSTEM, errno, "cannot enter the directory %.300s", path);
    return place_order(s, plan, setting, directory, error);
}

tree_usage supervisor_measure(const supervisor *s)
{
    tree_usage usage = tree_measure(s->tree);
    usage.cpu_seconds -= s->earlier_seconds;
    return usage;
}

pg_status supervisor_finish_program(supervisor *s, program_totals *totals, pg_error *error)
{
    const bool cut_short = !is_readable(s);
    if (cut_short)
        shutdown(s->socket, SHUT_WR);
    if (!socket_receive(s->socket, totals, sizeof *totals))
        return fail_as_killed(s, error);
    s->earlier_seconds += totals->cpu_seconds;
    s->tree.leader = 0;
    if (cut_short)
        supervisor_stop(s);
    return PG_OK;
}

void supervisor_stop(supervisor *s)
{
    if (s->pid == 0)
        return;
    shutdown(s->socket, SHUT_WR);
    for (char byte; socket_receive(s->socket, &byte, 1);)
        continue; /* until it has cleaned up and exited */
    close_descriptor(&s->socket);
    child_finish(&s->pid);
}

/* ---- One for each thread ------------------------------------------------------------------ */

static _Thread_local supervisor of_thread;
static pthread_key_t thread_end;

static void stop_at_thread_end(void *s)
{
    supervisor_stop(s);
}

static void stop_at_exit(void)
{
    supervisor_stop(&of_thread);
}

static void forget_after_fork(void)
{
    of_thread = (supervisor){0};
}

static void set_up_threads(void)
{
    pthread_key_create(&thread_end, stop_at_thread_end);
    pthread_atfork(NULL, NULL, forget_after_fork);
    atexit(stop_at_exit);
}

supervisor *supervisor_of_thread(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, set_up_threads);
    pthread_setspecific(thread_end, &of_thread);
    return &of_thread;
}
