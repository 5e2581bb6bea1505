#include "process/resident.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "process/tree.h"
#include "support/clock.h"
#include "support/interrupt.h"

#define POLL_MS 50
#define REPLY_LIMIT PG_MIB

pg_status resident_start(const char *const *argv, resident *started, pg_error *error)
{
    int ends[2]; /* a socket, unlike a pipe, can be written without the risk of SIGPIPE */
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return PG_FAIL_ERRNO(error, PG_SYSTEM, errno, "cannot connect to a program");
    *started = (resident){.socket = ends[0]};
    const child_plan plan = {argv, {ends[1], ends[1], STDERR_FILENO}};
    const pg_status status = child_start(&plan, &started->program, error);
    close(ends[1]);
    if (status != PG_OK)
        close_descriptor(&started->socket);
    return status;
}

/* Returns the wait status. */
static int stop(resident *running)
{
    tree_kill(running->program.pid);
    close_descriptor(&running->socket);
    text_free(&running->reply);
    return child_finish(&running->program, NULL);
}

static pg_status fail_as_ended(resident *running, pg_error *error)
{
    /* It may have closed its end a moment before its exit. */
    poll(&(struct pollfd){running->program.exit_fd, POLLIN}, 1, POLL_MS);
    const int status = stop(running);
    if (WIFSIGNALED(status))
        return PG_FAIL(error, PG_SYSTEM, "was killed by signal %d (%s)", WTERMSIG(status),
                       strsignal(WTERMSIG(status)));
    return PG_FAIL(error, PG_SYSTEM, "exited with status %d", WEXITSTATUS(status));
}

pg_status resident_ask(resident *running, const char *request, double seconds, pg_error *error)
{
    if (running->program.pid == 0)
        return PG_FAIL(error, PG_SYSTEM, "is not running");
    text *reply = &running->reply;
    text_clear(reply);
    if (send(running->socket, request, strlen(request), MSG_NOSIGNAL) < 0)
        return fail_as_ended(running, error);

    const double deadline = clock_now() + seconds;
    while (reply->size == 0 || reply->bytes[reply->size - 1] != '\n') {
        PG_TRY(interrupt_check(error));
        PG_TRY(text_status(reply, error));
        if (clock_now() > deadline || reply->size > REPLY_LIMIT) {
            stop(running);
            return PG_FAIL(error, PG_SYSTEM, "sent no line of at most %s within %s",
                           pg_format_bytes(REPLY_LIMIT).chars, format_seconds(seconds).chars);
        }
        if (poll(&(struct pollfd){running->socket, POLLIN}, 1, POLL_MS) <= 0)
            continue;
        char buffer[4096];
        const ssize_t size = read(running->socket, buffer, sizeof buffer);
        if (size <= 0)
            return fail_as_ended(running, error);
        text_add_bytes(reply, buffer, (size_t)size);
    }
    reply->bytes[--reply->size] = '\0';
    return PG_OK;
}

void resident_stop(resident *running)
{
    if (running->program.pid != 0)
        stop(running);
}
