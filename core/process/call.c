#include "process/call.h"

#include <errno.h>
#include <stdalign.h>
#include <string.h>
#include <sys/mman.h>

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
    shared->error.status = call->function(call->user, shared->result, &shared->error);
    shared->returned = true;
    return 0;
}

pg_status process_run_call(const process_call *call, process_result *ending, bool *returned,
                           pg_error *error)
{
    const size_t size = sizeof(mailbox) + call->result_size;
    mailbox *shared = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    *returned = false;
    if (shared == MAP_FAILED)
        return PG_FAIL_ERRNO(error, PG_NO_MEMORY, errno, "cannot share memory with a child");
    shared->call = call;
    const process_request request = {
        .function = call_in_child, .user = shared, .limits = call->limits};
    pg_status status = process_run(&request, ending, error);
    if (status == PG_OK && shared->returned && process_succeeded(ending)) {
        *returned = true;
        memcpy(call->result, shared->result, call->result_size);
        status = pg_error_copy(error, &shared->error);
    }
    munmap(shared, size);
    return status;
}
