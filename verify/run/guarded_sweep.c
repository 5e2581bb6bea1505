/*
 * The pool runs in a child process, at full speed, and each of its threads asks for chunks through
 * a slot of shared memory. If the child dies, or a chunk takes far too long, the unfinished chunks
 * are run again with every run in a process of its own. That shows who failed, and on what. If
 * they were merely slow, a new child goes on from there.
 */
#include "verify/run/guarded_sweep.h"

#include <errno.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "process/child.h"
#include "support/clock.h"
#include "support/interrupt.h"
#include "support/messages.h"
#include "support/progress.h"

#define POLL_SECONDS 0.02
#define FIRST_PATIENCE 3 /* seconds for a chunk, on top of its subjects' allowances */
#define RUNS_PER_SHARE 4 /* a chunk runs a subject on its share, on mirror images and for facts */

typedef struct slot {
    sem_t *requests; /* the child posts it after setting `asking` */
    sem_t answered;  /* we post it after setting `next` */
    atomic_bool asking;
    bool has_result;
    chunk_result result;
    assignment next;
    atomic_uint running; /* as in worker_options */
    atomic_bool crashed; /* its thread got the fatal signal */

    /* Ours alone. */
    bool busy; /* with next.chunk */
    bool stopped;
    bool held; /* `next` was fetched for an earlier child, and is still to be handed over */
    double seconds_left;
} slot;

typedef struct shared_memory {
    sem_t requests;
    pg_error error; /* why the child could not start its pool */
    slot slots[];
} shared_memory;

typedef struct guard {
    const sweep *sweep;
    shared_memory *shared;
    child pool;
    double patience;
} guard;

/* ---- The child ---------------------------------------------------------------------------- */

static _Thread_local slot *own_slot;

static void on_fatal_signal(int signal_number)
{
    if (own_slot)
        atomic_store(&own_slot->crashed, true);
    raise(signal_number);
}

static assignment ask_parent(void *user, chunk_result *done)
{
    slot *own = own_slot = user;
    own->has_result = done != NULL;
    if (done) {
        chunk_result_release(done);
        own->result = *done;
    }
    atomic_store(&own->asking, true);
    sem_post(own->requests);
    while (sem_wait(&own->answered) != 0)
        continue;
    return own->next;
}

static chunk_source source_for(void *slots, unsigned thread)
{
    slot *own = (slot *)slots + thread;
    return (chunk_source){ask_parent, own, &own->running};
}

static int run_pool(void *user)
{
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
    const struct sigaction once = {.sa_handler = on_fatal_signal, .sa_flags = (int)SA_RESETHAND};
    for (size_t i = 0; i < PG_COUNT(fatal); i++)
        sigaction(fatal[i], &once, NULL);
    interrupt_catch();
    const guard *g = user;
    const sweep s = {g->sweep->plan, g->sweep->threads, {.user = g->shared->slots}, source_for};
    return sweep_run(&s, &g->shared->error) != PG_OK;
}

/* ---- Serving it --------------------------------------------------------------------------- */

static double allowance_for(const plan *p, uint64_t number)
{
    const chunk c = plan_chunk(p, number);
    const size_range sizes = c.segment->sizes;
    double seconds = 0;
    for (unsigned n = sizes.min; n <= sizes.max; n++) {
        const uint64_t *strides = p->shares[c.segment->kind][n].strides;
        const uint64_t count =
            c.segment->kind == SEGMENT_LISTED ? c.count : c.count / (sizes.max - sizes.min + 1);
        for (size_t who = 0; who < p->subjects.count; who++)
            if (strides[who] > 0)
                seconds +=
                    subject_allowance_at(p->subjects.items[who], n, count / strides[who] + 1);
    }
    return RUNS_PER_SHARE * seconds;
}

/* Hands in the slot's result, if it has one, and fetches its next assignment. */
static void exchange_for(const guard *g, slot *s)
{
    const chunk_source *from = &g->sweep->source;
    s->next = from->exchange(from->user, s->has_result ? &s->result : NULL);
    s->has_result = s->busy = false;
}

static void answer(const guard *g, slot *s)
{
    const bool could_not_start = s->has_result && !s->busy;
    if (!s->held || could_not_start)
        exchange_for(g, s);
    s->held = false;
    s->busy = s->next.action == ACTION_RUN;
    s->stopped = s->next.action == ACTION_STOP || could_not_start;
    if (s->busy)
        s->seconds_left = g->patience + allowance_for(g->sweep->plan, s->next.chunk);
    sem_post(&s->answered);
}

static void wait_for_request(sem_t *requests)
{
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    const long nanoseconds = until.tv_nsec + (long)(POLL_SECONDS * 1e9);
    until = (struct timespec){until.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
    sem_timedwait(requests, &until);
}

typedef enum pool_end {
    POOL_FINISHED,
    POOL_DIED,
    POOL_TOO_SLOW,
} pool_end;

static pool_end serve(guard *g)
{
    for (double checked_at = clock_now(); !interrupt_signal();) {
        wait_for_request(&g->shared->requests);
        const bool checking = clock_now() - checked_at >= POLL_SECONDS;
        const double waited = checking ? clock_lap(&checked_at) : 0;
        const bool died = checking && child_has_exited(&g->pool);
        bool all_stopped = true;
        bool too_slow = false;
        for (slot *s = g->shared->slots; s < g->shared->slots + g->sweep->threads; s++) {
            if (atomic_exchange(&s->asking, false))
                answer(g, s);
            else if (s->busy)
                too_slow |= (s->seconds_left -= waited) < 0;
            all_stopped &= s->stopped;
        }
        if (all_stopped)
            break;
        if (died || too_slow)
            return died ? POOL_DIED : POOL_TOO_SLOW;
        progress_tick();
    }
    return POOL_FINISHED;
}

/* ---- After it has died or hung ------------------------------------------------------------ */

static slot *earliest_unrepeated(const guard *g)
{
    slot *earliest = NULL;
    for (slot *s = g->shared->slots; s < g->shared->slots + g->sweep->threads; s++)
        if (s->busy && !s->has_result && (!earliest || s->next.chunk < earliest->next.chunk))
            earliest = s;
    return earliest;
}

/* Runs the unfinished chunks again, up to the first that fails. Returns whether one did. */
static bool repeat_unfinished(const guard *g)
{
    for (slot *s = g->shared->slots; s < g->shared->slots + g->sweep->threads; s++)
        s->has_result = false; /* the child may have been writing it */
    for (slot *s; (s = earliest_unrepeated(g));) {
        worker_run_isolated(g->sweep->plan, s->next.chunk, &s->result);
        s->has_result = true;
        if (s->result.error.status != PG_OK || s->result.failure.verdict != VERDICT_PASS)
            return true;
    }
    return false;
}

/*
 * The slot whose subject must have caused a crash that did not happen again, or NULL if that is
 * not sure. A plug-in can damage any memory, so beside one our own solvers are never blamed.
 */
static slot *cause_of_crash(const guard *g)
{
    const subject_list *subjects = &g->sweep->plan->subjects;
    slot *cause = NULL;
    for (slot *s = g->shared->slots; s < g->shared->slots + g->sweep->threads; s++) {
        if (!s->busy || s->running >= subjects->count)
            continue;
        if (s->crashed ||
            (!cause && subject_about(subjects->items[s->running])->settings.threads > 1))
            cause = s;
    }
    for (size_t i = 0; cause && i < subjects->count; i++)
        if (subject_about(subjects->items[cause->running])->reference &&
            !subject_about(subjects->items[i])->reference)
            return NULL;
    return cause;
}

static pg_status note_unrepeated_crash(const guard *g, int wait_status, pg_error *error)
{
    const bool signalled = WIFSIGNALED(wait_status);
    const bool killed =
        signalled && WTERMSIG(wait_status) == SIGKILL; /* by the machine or a user */
    slot *cause = killed ? NULL : cause_of_crash(g);
    if (cause) {
        cause->result = (chunk_result){cause->next.chunk};
        cause->result.failure = (failure){VERDICT_CRASH, .second = cause->running};
        return PG_OK;
    }
    return PG_FAIL(
        error, PG_SYSTEM,
        "the process that runs the solvers ended with %s %d, but not when the same cases "
        "were run again, one solver at a time. The machine may be out of memory; or a "
        "plug-in may write outside its memory, which 'permgame fuzz' can find",
        signalled ? "signal" : "status",
        signalled ? WTERMSIG(wait_status) : WEXITSTATUS(wait_status));
}

/* Sets *go_on if the pool was only slow. */
static pg_status recover(guard *g, pool_end end, int wait_status, bool *go_on, pg_error *error)
{
    PG_TRY(interrupt_check_after_child(wait_status, error));
    PG_TRY(pg_error_copy(error, &g->shared->error));
    const double started_at = clock_now();
    const bool failed = repeat_unfinished(g);
    if (!failed && end == POOL_TOO_SLOW && clock_now() - started_at < g->patience / 4)
        say("the solvers stalled for over %.0f s on cases that were quick when run again: the "
            "machine is busy, or a solver hangs now and then",
            g->patience);
    if (!failed && end == POOL_DIED)
        PG_TRY(note_unrepeated_crash(g, wait_status, error));
    for (slot *s = g->shared->slots; s < g->shared->slots + g->sweep->threads; s++) {
        s->held = s->has_result;
        if (s->has_result)
            exchange_for(g, s);
    }
    *go_on = !failed && end == POOL_TOO_SLOW;
    g->patience *= 2;
    return PG_OK;
}

/* ---- One child after another -------------------------------------------------------------- */

static pg_status start_pool(guard *g, pg_error *error)
{
    sem_init(&g->shared->requests, 1, 0);
    for (slot *s = g->shared->slots; s < g->shared->slots + g->sweep->threads; s++) {
        *s = (slot){&g->shared->requests, .next = s->next, .running = NO_SUBJECT, .held = s->held};
        sem_init(&s->answered, 1, 0);
    }
    /* What a plug-in prints must not get into a report on stdout. */
    const child_plan pool = {.streams = {STDERR_FILENO, STDERR_FILENO, STDERR_FILENO},
                             .function = run_pool,
                             .user = g,
                             .in_our_group = true};
    return child_start(&pool, &g->pool, error);
}

static pg_status run_pools(guard *g, pg_error *error)
{
    for (bool go_on = true; go_on;) {
        PG_TRY(start_pool(g, error));
        const pool_end end = serve(g);
        const int wait_status = child_finish(&g->pool, NULL);
        if (end == POOL_FINISHED)
            break;
        PG_TRY(recover(g, end, wait_status, &go_on, error));
    }
    return PG_OK;
}

pg_status sweep_guarded(const sweep *s, pg_error *error)
{
    const size_t size = sizeof(shared_memory) + s->threads * sizeof(slot);
    void *shared = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        return PG_FAIL_ERRNO(error, PG_NO_MEMORY, errno, "cannot share memory with a child");
    guard g = {s, shared, .patience = FIRST_PATIENCE};
    const pg_status status = run_pools(&g, error);
    munmap(shared, size);
    return status;
}
