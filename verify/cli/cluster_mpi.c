/*
 * A follower sends a result, or nothing, and waits for an assignment; in the end it says goodbye.
 * MPI's own error handler aborts the job, so its return codes need no checks.
 */
#include <mpi.h>

#include "support/clock.h"
#include "verify/verify.h"

#define LEADER 0
#define POLL_SECONDS 0.0005

enum {
    TAG_EXCHANGE,
    TAG_GOODBYE,
};

/* A process has one MPI, which one thread may call at a time. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int rank;
static int followers;

static pg_status join(bool *leader, pg_error *error)
{
    int provided;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &followers);
    followers--;
    *leader = rank == LEADER;
    if (provided >= MPI_THREAD_SERIALIZED)
        return PG_OK;
    MPI_Finalize();
    return PG_FAIL(error, PG_SYSTEM, "this MPI cannot be called from threads");
}

static void broadcast(void *bytes, size_t size)
{
    MPI_Bcast(bytes, (int)size, MPI_BYTE, LEADER, MPI_COMM_WORLD);
}

/* A blocking receive would spin on a core that has work to do. */
static MPI_Status await(int source)
{
    MPI_Status status;
    for (int arrived = 0;; clock_nap(POLL_SECONDS)) {
        /* Twice: the first may only fetch the message that the second then sees. */
        for (int tries = 0; tries < 2 && !arrived; tries++)
            MPI_Iprobe(source, MPI_ANY_TAG, MPI_COMM_WORLD, &arrived, &status);
        if (arrived)
            return status;
    }
}

/* Without a scheduler, every follower is told to stop. */
static void serve(void *chunks)
{
    while (followers > 0) {
        chunk_result result;
        MPI_Status status = await(MPI_ANY_SOURCE);
        int size;
        MPI_Recv(&result, (int)sizeof result, MPI_BYTE, status.MPI_SOURCE, status.MPI_TAG,
                 MPI_COMM_WORLD, &status);
        MPI_Get_count(&status, MPI_BYTE, &size);
        if (status.MPI_TAG == TAG_GOODBYE) {
            followers--;
            continue;
        }
        const assignment next = chunks ? scheduler_exchange(chunks, size > 0 ? &result : NULL)
                                       : (assignment){ACTION_STOP};
        MPI_Send(&next, (int)sizeof next, MPI_BYTE, status.MPI_SOURCE, TAG_EXCHANGE,
                 MPI_COMM_WORLD);
    }
}

static assignment ask_leader(void *unused, chunk_result *done)
{
    (void)unused;
    assignment next;
    if (done) /* what it owns cannot be sent; the leader runs the chunk again to see it */
        chunk_result_release(done);
    pthread_mutex_lock(&lock);
    MPI_Send(done, done ? (int)sizeof *done : 0, MPI_BYTE, LEADER, TAG_EXCHANGE, MPI_COMM_WORLD);
    MPI_Recv(&next, (int)sizeof next, MPI_BYTE, LEADER, TAG_EXCHANGE, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
    pthread_mutex_unlock(&lock);
    return next;
}

static void leave(void)
{
    if (rank == LEADER)
        serve(NULL);
    else
        MPI_Send(NULL, 0, MPI_BYTE, LEADER, TAG_GOODBYE, MPI_COMM_WORLD);
    MPI_Finalize();
}

const cluster mpi_cluster = {join, broadcast, serve, ask_leader, leave};
