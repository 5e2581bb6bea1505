#include "process/call.h"

#include <stdalign.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* Memory that the child shares with us. */
typedef struct mailbox {
    const process_call *call;
    bool returned;
    pg_error error;
    alignas(max_align_t) unsigned char result[];
} mailbox;

static int call_in_child(void *user)
{
    mailbox *shared = user;
    const process_call *call = shared->call;
    if (call->attend) {
        dup2(STDERR_FILENO, STDOUT_FILENO);
        shutdown(CALL_CHANNEL, SHUT_RD); /* it is stdin too, which is empty in any other call */
    }
    shared->error.status = call->function(call->user, shared->result, &shared->error);
    shared->returned = true;
    return 0;
}

pg_status process_run_call(const process_call *call, process_result *ending, bool *returned,
                           pg_error *error)
{
    const size_t size = sizeof(mailbox) + call->result_size;
    mailbox *shared = allocate_shared(size);
    shared->call = call;
    const process_request request = {.function = call_in_child,
                                     .user = shared,
                                     .limits = call->limits,
                                     .converses = call->attend != NULL};
    watched_child *running;
    pg_status status = process_start(&request, ending, &running, error);
    while (running && process_wait(running) && (!call->attend || call->attend(call->user, running)))
        continue;
    if (running)
        status = process_finish(&running, error);
    *returned = status == PG_OK && shared->returned && process_succeeded(ending);
    if (*returned && call->result_size > 0)
        memcpy(call->result, shared->result, call->result_size);
    if (*returned)
        status = pg_error_copy(error, &shared->error);
    free_shared(shared, size);
    return status;
}
