#include "process/resident.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/clock.h"
#include "support/interrupt.h"
#include "support/progress.h"

#define POLL_MS 50
#define EXIT_MS 1000
#define REPLY_LIMIT PG_MIB

pg_status resident_start(const char *const *argv, resident *started, pg_error *error)
{
    int ends[2]; /* a socket, unlike a pipe, can be written without the risk of SIGPIPE */
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return PG_FAIL_ERRNO(error, PG_SYSTEM, errno, "cannot connect to a program");
    *started = (resident){.socket = ends[0]};
    const child_plan plan = {argv, {ends[1], ends[1], STDERR_FILENO}};
    const pg_status status =
        supervisor_start_program(&started->supervisor, &plan, (kernel_limits){0}, error);
    close(ends[1]);
    started->running = true;
    if (status != PG_OK)
        resident_stop(started);
    return status;
}

static pg_status fail_as_ended(resident *program, pg_error *error)
{
    /* It may have closed its end a moment before its exit. */
    poll(&(struct pollfd){program->supervisor.socket, POLLIN}, 1, EXIT_MS);
    program_totals totals;
    const pg_status finished = supervisor_finish_program(&program->supervisor, &totals, error);
    resident_stop(program);
    PG_TRY(finished);
    const int status = totals.wait_status;
    PG_TRY(interrupt_check_after_child(status, error));
    if (WIFSIGNALED(status))
        return PG_FAIL(error, PG_SYSTEM, "was killed by signal %d (%s)", WTERMSIG(status),
                       strsignal(WTERMSIG(status)));
    return PG_FAIL(error, PG_SYSTEM, "exited with status %d", WEXITSTATUS(status));
}

pg_status resident_ask(resident *program, const char *request, double seconds, pg_error *error)
{
    if (!program->running)
        return PG_FAIL(error, PG_SYSTEM, "is not running");
    text *reply = &program->reply;
    text_clear(reply);
    if (send(program->socket, request, strlen(request), MSG_NOSIGNAL) < 0)
        return fail_as_ended(program, error);

    double waited = 0;
    double lap_start = clock_now();
    while (reply->size == 0 || reply->bytes[reply->size - 1] != '\n') {
        PG_TRY(interrupt_check(error));
        progress_tick();
        waited += clock_lap(&lap_start);
        if (waited > seconds || reply->size > REPLY_LIMIT) {
            resident_stop(program);
            return PG_FAIL(error, PG_SYSTEM, "sent no line of at most %s within %s",
                           pg_format_bytes(REPLY_LIMIT).chars, format_seconds(seconds).chars);
        }
        if (poll(&(struct pollfd){program->socket, POLLIN}, 1, POLL_MS) <= 0)
            continue;
        char buffer[4096];
        const ssize_t size = read(program->socket, buffer, sizeof buffer);
        if (size <= 0)
            return fail_as_ended(program, error);
        text_add_bytes(reply, buffer, (size_t)size);
    }
    reply->bytes[--reply->size] = '\0';
    return PG_OK;
}

void resident_stop(resident *program)
{
    if (!program->running)
        return;
    supervisor_stop(&program->supervisor);
    close_descriptor(&program->socket);
    text_free(&program->reply);
    program->running = false;
}
