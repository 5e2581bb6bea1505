#include "process/supervisor.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "process/supervisor_main.h"
#include "process/words.h"

#define SUPERVISOR_NAME "permgame: supervisor"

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
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    const child_plan plan = {(const char *const[]){SUPERVISOR_NAME, NULL},
                             {ends[1], nowhere, nowhere},
                             .executable = "/proc/self/exe",
                             .function = for_child->function ? supervisor_serve : NULL};
    pg_error cause;
    const pg_status status = nowhere < 0
                                 ? PG_FAIL_ERRNO(&cause, PG_SYSTEM, errno, "cannot open /dev/null")
                                 : child_start(&plan, &s->pid, &cause);
    close_descriptor(&nowhere);
    close(ends[1]);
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
    text words = {0};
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
    text_free(&words);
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
    const int directory = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (directory < 0)
        return PG_FAIL_ERRNO(error, PG_SYSTEM, errno, "cannot enter the directory %.300s", path);
    const pg_status status = place_order(s, plan, setting, directory, error);
    close(directory);
    return status;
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
