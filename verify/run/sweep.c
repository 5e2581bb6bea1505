#include "verify/run/sweep.h"

#include <math.h>
#include <semaphore.h>
#include <signal.h>
#include <unistd.h>

#include "process/process.h"
#include "support/clock.h"
#include "verify/run/cross_check.h"

#define WAIT_SECONDS 0.002

void sweep_chunks(chunk_source from, chunk_work *work, void *user)
{
    chunk_result result;
    for (assignment next = from.exchange(from.user, NULL); next.action != ACTION_STOP;) {
        if (next.action == ACTION_RUN) {
            result = (chunk_result){next.chunk};
            work(user, &result);
        } else {
            clock_nap(WAIT_SECONDS);
        }
        next = from.exchange(from.user, next.action == ACTION_RUN ? &result : NULL);
    }
}

pg_status sweep_admit(const plan *p, pg_error *error)
{
    for (size_t who = 0; who < p->subjects.count; who++) {
        const unsigned n = plan_largest_size_for(p, who);
        CLEANUP(session_close_pointer) session *s = session_open(p->subjects.items[who], NULL);
        if (n > 0)
            PG_TRY(session_admit(s, n, error));
    }
    return PG_OK;
}

/* ---- The sweep of `verify`, which survives its solvers --------------------------------------- */

/*
 * The solvers run on a pool in a watched child, at full speed, and each of its threads asks for
 * chunks through a slot of shared memory. The child's limits start anew whenever a run starts or
 * ends. While one thread has stalled the others get no work, so those limits then measure that
 * thread alone.
 *
 * If the child dies or passes a limit, the unfinished chunks are run again with every run in a
 * process of its own. That shows who failed, and on what.
 */

#define STALL_SECONDS 3  /* in one run, on top of the allowance of its chunk */
#define RUNS_PER_SHARE 4 /* the facts that are checked on a share may cost more than the share */

/* Chunks of larger cases than this may take long, and are dropped so long after the time is up. */
#define SHORT_CHUNK_N 20
#define GRACE_SECONDS 2
#define OVERDUE_PART 0.025 /* of the allowance: three times what the chunk is expected to take */

#define SOLVER_MEMORY (128 * PG_MIB) /* for one of ours, beyond what grows with n */

typedef struct slot {
    atomic_bool asking;
    bool has_result;
    chunk_result result;
    sem_t answered; /* we post it after setting `next` */
    assignment next;
    session_activity activity;
    atomic_bool crashed; /* its thread got the fatal signal */

    /* Ours alone. */
    bool waiting; /* for us to post `answered` */
    bool busy;    /* with next.chunk */
    double allowance;
    unsigned seen_changes;
    double unchanged_seconds;
    stall stall;
} slot;

typedef struct guard {
    const plan *plan;
    unsigned threads;
    chunk_source source;
    slot *slots; /* in shared memory */
    pg_context
        *sibling; /* solves nothing; through it the child's threads share tables and memory */
    run_result ending;
    unsigned largest_n; /* of the chunks that were handed out */
    double attended_at;
    double seconds; /* since the start */
    bool dropped;   /* we ended the child, as only long chunks were left when the time was up */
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
    if (write(CALL_CHANNEL, "", 1) != 1) /* it wakes the parent */
        return (assignment){ACTION_STOP};
    while (sem_wait(&own->answered) != 0)
        continue;
    return own->next;
}

static pg_status run_thread(void *user, uint64_t index, unsigned thread, pg_error *error)
{
    (void)thread;
    const guard *g = user;
    slot *own = &g->slots[index];
    const session_options options = {.sibling = g->sibling, .activity = &own->activity};
    CLEANUP(cross_check_close_pointer) cross_check *x = NULL;
    PG_TRY(cross_check_open(g->plan, &options, &x, error));
    sweep_chunks((chunk_source){ask_parent, own}, cross_check_chunk, x);
    return PG_OK;
}

static pg_status run_pool(void *user, void *unused, pg_error *error)
{
    (void)unused;
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
    const struct sigaction once = {.sa_handler = on_fatal_signal, .sa_flags = (int)SA_RESETHAND};
    for (size_t i = 0; i < PG_COUNT(fatal); i++)
        sigaction(fatal[i], &once, NULL);
    guard *g = user;
    PG_TRY(pg_context_create(NULL, &g->sibling, error));
    return run_on_threads(g->threads, g->threads, run_thread, g, error);
}

/* ---- Attending to it ---------------------------------------------------------------------- */

static double allowance_for(const plan *p, uint64_t number)
{
    const chunk c = plan_chunk(p, number);
    const size_range sizes = c.segment->sizes;
    double seconds = 0;
    for (unsigned n = sizes.min; n <= sizes.max; n++) {
        const uint64_t *strides = c.segment->shares[n].strides;
        const uint64_t count =
            c.segment->kind == SEGMENT_LISTED ? c.count : c.count / (sizes.max - sizes.min + 1);
        for (size_t who = 0; who < p->subjects.count; who++)
            if (strides[who] > 0)
                seconds +=
                    subject_allowance_at(p->subjects.items[who], n, count / strides[who] + 1);
    }
    return RUNS_PER_SHARE * seconds;
}

/*
 * What the child may hold if it runs a plug-in: that one's limit for each thread, and more than our
 * own solvers ever need, which is a byte for each subset, and their tables.
 */
static uint64_t memory_limit(const guard *g)
{
    double plugins = 0, ours = 0;
    for (size_t who = 0; who < g->plan->subjects.count; who++) {
        const subject_traits *about = subject_about(g->plan->subjects.items[who]);
        const double threads = g->threads * fmax(1, about->settings.threads);
        if (!about->reference)
            plugins += threads * (double)about->settings.limits.memory;
        else
            ours += threads * (SOLVER_MEMORY + exp2(g->largest_n));
        if (about->builds_table || about->wraps_others)
            ours += 2 * fmax((double)about->settings.table_memory, PG_GIB);
    }
    return plugins > 0 ? (uint64_t)fmin(plugins + ours, 0x1p63) : 0;
}

/* The subject that the slot's thread is running, or NO_SUBJECT. */
static size_t running_in(const guard *g, const slot *s)
{
    const subject *running = s->activity.running;
    for (size_t who = 0; s->busy && who < g->plan->subjects.count; who++)
        if (g->plan->subjects.items[who] == running)
            return who;
    return NO_SUBJECT;
}

/* Hands in the slot's result, if it has one, and fetches its next assignment. */
static void exchange_for(const guard *g, slot *s)
{
    s->result.stall = s->stall;
    s->next = g->source.exchange(g->source.user, s->has_result ? &s->result : NULL);
    s->stall = (stall){0};
    s->has_result = s->busy = false;
    s->waiting = true;
}

static void send_assignment(const guard *g, slot *s)
{
    s->waiting = false;
    s->busy = s->next.action == ACTION_RUN;
    s->allowance = s->busy ? allowance_for(g->plan, s->next.chunk) : 0;
    s->unchanged_seconds = 0;
    sem_post(&s->answered);
}

static bool has_stalled(const slot *s)
{
    return s->busy && s->unchanged_seconds > STALL_SECONDS + s->allowance;
}

/* Returns whether the slot's thread has moved on since the last call. */
static bool observe(const guard *g, slot *s, double lap)
{
    const unsigned changes = s->activity.changes;
    const bool asking = atomic_exchange(&s->asking, false);
    const bool moved = s->busy && (asking || changes != s->seen_changes);
    s->seen_changes = changes;
    s->unchanged_seconds = moved ? 0 : s->unchanged_seconds + lap;
    const size_t running = running_in(g, s); /* read once, for the run may end at any moment */
    if (has_stalled(s) && running != NO_SUBJECT)
        s->stall = (stall){s->unchanged_seconds, running};
    if (asking)
        exchange_for(g, s);
    return moved;
}

static bool attend(void *user, watched_child *pool)
{
    guard *g = user;
    slot *const end = g->slots + g->threads;
    text_clear(&g->ending.process.output);
    const double lap = clock_lap(&g->attended_at);
    bool moved = false;
    bool stalled = false;
    bool overdue = false; /* it may hang, and to drop its chunk would hide that */
    for (slot *s = g->slots; s < end; s++) {
        moved |= observe(g, s, lap);
        stalled |= has_stalled(s);
        overdue |= s->busy && s->unchanged_seconds > OVERDUE_PART * s->allowance;
    }
    const double limit = subject_about(g->plan->subjects.items[0])->settings.limits.cpu_seconds;
    double seconds = 0;
    bool awaited = false;
    for (slot *s = g->slots; s < end; s++) {
        if (s->waiting && !stalled) {
            send_assignment(g, s);
            moved |= s->busy;
        }
        seconds += s->busy ? limit + s->allowance : 0;
        const unsigned n = s->busy ? plan_chunk(g->plan, s->next.chunk).segment->sizes.max : 0;
        awaited |= s->busy && n <= SHORT_CHUNK_N;
        g->largest_n = n > g->largest_n ? n : g->largest_n;
    }
    if (moved)
        process_renew(pool, (process_limits){.cpu_seconds = seconds, .memory = memory_limit(g)});
    g->seconds += lap;
    g->dropped = g->plan->seconds > 0 && g->seconds > g->plan->seconds + GRACE_SECONDS &&
                 !awaited && !overdue;
    return !g->dropped;
}

/* ---- After it has died or hung ------------------------------------------------------------ */

static slot *earliest_unrepeated(const guard *g)
{
    slot *earliest = NULL;
    for (slot *s = g->slots; s < g->slots + g->threads; s++)
        if ((s->busy || s->waiting) && s->next.action == ACTION_RUN && !s->has_result &&
            (!earliest || s->next.chunk < earliest->next.chunk))
            earliest = s;
    return earliest;
}

/* Runs the unfinished chunks again, up to the first that fails. Returns whether one did. */
static bool repeat_unfinished(const guard *g)
{
    for (slot *s = g->slots; s < g->slots + g->threads; s++)
        s->has_result = false; /* the child may have been writing it */
    for (slot *s; (s = earliest_unrepeated(g));) {
        cross_check_isolated(g->plan, s->next.chunk, &s->result);
        s->has_result = true;
        if (s->result.error.status != PG_OK || s->result.failure.verdict != VERDICT_PASS)
            return true;
    }
    return false;
}

/*
 * The slot whose subject must have caused a failure that did not happen again, or NULL if that is
 * not sure. A plug-in can damage any memory, so beside one our own solvers are never blamed.
 */
static slot *cause_of_failure(const guard *g)
{
    const subject_list *subjects = &g->plan->subjects;
    const process_result *ended = &g->ending.process;
    const bool crashed = ended->end == PROCESS_SIGNALLED && !process_was_killed_from_outside(ended);
    const bool hung = g->ending.verdict == VERDICT_TIME_LIMIT;
    slot *cause = NULL;
    for (slot *s = g->slots; s < g->slots + g->threads; s++) {
        if (running_in(g, s) == NO_SUBJECT)
            continue;
        const bool has_threads = subject_about(s->activity.running)->settings.threads > 1;
        if (s->crashed || (!cause && (hung || (crashed && has_threads))))
            cause = s;
    }
    for (size_t i = 0; cause && i < subjects->count; i++)
        if (subject_about(cause->activity.running)->reference &&
            !subject_about(subjects->items[i])->reference)
            return NULL;
    return cause;
}

static pg_status note_unrepeated_failure(const guard *g, pg_error *error)
{
    const char *detail = text_string(&g->ending.detail);
    slot *cause = cause_of_failure(g);
    if (!cause)
        return PG_FAIL(
            error, PG_SYSTEM,
            "the process that runs the solvers %.80s, but not when the same cases "
            "were run again, one solver at a time. The machine may be out of memory; or a "
            "plug-in may leak memory, or write outside its own, which 'permgame fuzz' can find",
            detail);
    cause->result = (chunk_result){cause->next.chunk};
    cause->result.failure = (failure){g->ending.verdict, .second = running_in(g, cause)};
    snprintf(cause->result.failure.detail, sizeof cause->result.failure.detail, "%s", detail);
    return PG_OK;
}

static pg_status recover(guard *g, pg_error *error)
{
    run_result_conclude_call(&g->ending);
    if (!repeat_unfinished(g))
        PG_TRY(note_unrepeated_failure(g, error));
    for (slot *s = g->slots; s < g->slots + g->threads; s++) {
        s->stall = (stall){0}; /* it is a failure now */
        if (s->has_result)
            exchange_for(g, s);
    }
    return PG_OK;
}

static void guard_free(guard *g)
{
    run_result_free(&g->ending);
    free_shared(g->slots, g->threads * sizeof(slot));
}

pg_status sweep_guarded(const plan *p, unsigned threads, chunk_source from, pg_error *error)
{
    CLEANUP(guard_free)
    guard g = {p, threads, from, allocate_shared(threads * sizeof(slot)),
               .attended_at = clock_now()};
    for (unsigned i = 0; i < threads; i++)
        sem_init(&g.slots[i].answered, true, 0);
    const process_call call = {run_pool, &g, .attend = attend};
    bool returned;
    PG_TRY(process_run_call(&call, &g.ending.process, &returned, error));
    return returned || g.dropped ? PG_OK : recover(&g, error);
}
