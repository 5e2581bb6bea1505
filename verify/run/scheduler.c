#include "verify/run/scheduler.h"

#include <math.h>
#include <stdlib.h>

#include "support/clock.h"
#include "support/interrupt.h"
#include "support/progress.h"
#include "text/list.h"
#include "verify/report/checkpoint.h"

#define CHECKPOINT_SECONDS 1

/* Shard I of K has the chunks I - 1, I - 1 + K, and so on. */
static uint64_t in_shard(uint64_t chunks, shard part)
{
    return chunks == ENDLESS ? ENDLESS : (chunks + part.count - part.index) / part.count;
}

static uint64_t number_of(const scheduler *s, uint64_t place)
{
    return place * s->report->shard.count + s->report->shard.index - 1;
}

pg_status scheduler_open(const plan *p, report *so_far, const char *checkpoint, scheduler **opened,
                         pg_error *error)
{
    scheduler *s = *opened = allocate(1, sizeof *s);
    pthread_mutex_init(&s->lock, NULL);
    s->plan = p;
    s->report = so_far;
    s->checkpoint = checkpoint;
    s->total = s->limit = in_shard(plan_chunk_count(p), so_far->shard);
    s->required = in_shard(p->required_chunks, so_far->shard);
    s->issued = s->resumed_at = so_far->chunks_done;
    s->started_at = s->saved_at = clock_now();
    s->seconds = p->seconds;
    s->earlier_seconds = so_far->seconds;
    s->earlier_cases = tally_cases(&so_far->tally);
    return checkpoint ? checkpoint_save(checkpoint, so_far, error) : PG_OK;
}

static void discard(chunk_result *result)
{
    if (result)
        chunk_result_release(result);
    free(result);
}

static void fail(scheduler *s, const pg_error *error)
{
    if (s->trouble.status == PG_OK)
        s->trouble = *error;
    s->limit = 0;
}

static void warn_of_stall(scheduler *s, const stall *seen)
{
    if (s->stalled >> seen->subject & 1)
        return;
    s->stalled |= UINT32_C(1) << seen->subject;
    text_format(&s->report->warnings,
                "%s stalled for %s on one batch, and then finished it within the time limit.",
                subject_about(s->plan->subjects.items[seen->subject])->label,
                format_seconds(seen->seconds).chars);
    text_add_item(&s->report->warnings, "");
}

static void accept_result(scheduler *s, chunk_result *done)
{
    if (done->error.status != PG_OK) {
        fail(s, &done->error);
        chunk_result_release(done);
        return;
    }
    if (done->stall.seconds > 0)
        warn_of_stall(s, &done->stall);
    chunk_result *kept = allocate(1, sizeof *kept);
    *kept = *done;
    const uint64_t place = done->number / s->report->shard.count;
    s->waiting[place % SCHEDULER_WINDOW] = kept;
    if (done->failure.verdict != VERDICT_PASS && place < s->limit)
        s->limit = place;
}

static void take_in_order(scheduler *s)
{
    while (!s->failed) {
        chunk_result **slot = &s->waiting[s->report->chunks_done % SCHEDULER_WINDOW];
        chunk_result *next = *slot;
        if (!next)
            return;
        *slot = NULL;
        if (next->failure.verdict != VERDICT_PASS) {
            s->failed = next;
        } else {
            tally_add(&s->report->tally, &next->tally);
            s->report->chunks_done++;
            discard(next);
        }
    }
}

static void save(scheduler *s)
{
    pg_error error;
    s->saved_at = clock_now();
    s->report->seconds = s->earlier_seconds + s->saved_at - s->started_at;
    if (s->checkpoint && checkpoint_save(s->checkpoint, s->report, &error) != PG_OK)
        fail(s, &error);
}

static void show_progress(scheduler *s, double elapsed)
{
    const uint64_t goal = s->total == ENDLESS ? s->required : s->total;
    const double by_count =
        goal > s->resumed_at
            ? (double)(s->report->chunks_done - s->resumed_at) / (double)(goal - s->resumed_at)
            : 1;
    const double by_time = s->seconds > 0 ? elapsed / s->seconds : 0;
    /*
     * An endless plan ends when both its minimum and its time are over. A plan with a count ends
     * when either is.
     */
    const double fraction = s->total == ENDLESS ? fmin(by_count, by_time) : fmax(by_count, by_time);
    progress_count(tally_cases(&s->report->tally) - s->earlier_cases, "cases", fraction);
}

static assignment next_assignment(scheduler *s, double elapsed)
{
    const bool required = s->plan->finish_required && s->issued < s->required;
    if (required && s->plan->seconds_are_extra)
        s->seconds = elapsed + s->plan->seconds;
    const bool late = s->seconds > 0 && elapsed >= s->seconds && !required;
    if (s->issued >= s->limit || late || interrupt_signal())
        return (assignment){ACTION_STOP};
    if (s->issued - s->report->chunks_done >= SCHEDULER_WINDOW)
        return (assignment){ACTION_WAIT};
    return (assignment){ACTION_RUN, number_of(s, s->issued++)};
}

assignment scheduler_exchange(void *user, chunk_result *done)
{
    scheduler *s = user;
    pthread_mutex_lock(&s->lock);
    if (done)
        accept_result(s, done);
    take_in_order(s);
    const double now = clock_now();
    if (now - s->saved_at >= CHECKPOINT_SECONDS)
        save(s);
    show_progress(s, now - s->started_at);
    const assignment next = next_assignment(s, now - s->started_at);
    pthread_mutex_unlock(&s->lock);
    return next;
}

pg_status scheduler_finish(scheduler *s, pg_error *error)
{
    save(s);

    /* A finding is worth having even if a chunk before it was cut short. */
    for (uint64_t place = s->report->chunks_done; !s->failed && place < s->issued; place++) {
        chunk_result **slot = &s->waiting[place % SCHEDULER_WINDOW];
        if (*slot && (*slot)->failure.verdict != VERDICT_PASS) {
            s->failed = *slot;
            *slot = NULL;
        }
    }
    if (s->failed)
        tally_add(&s->report->tally, &s->failed->tally);
    s->report->complete = !s->failed && s->report->chunks_done >= s->required;
    PG_TRY(pg_error_copy(error, &s->trouble));
    return interrupt_check(error);
}

void scheduler_close(scheduler *s)
{
    if (!s)
        return;
    for (size_t i = 0; i < SCHEDULER_WINDOW; i++)
        discard(s->waiting[i]);
    discard(s->failed);
    pthread_mutex_destroy(&s->lock);
    free(s);
}
