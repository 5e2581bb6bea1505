#include "verify/run/ledger.h"

#include <math.h>
#include <stdlib.h>

#include "support/clock.h"
#include "support/interrupt.h"
#include "verify/report/checkpoint.h"

#define CHECKPOINT_SECONDS 1

/* Shard I of K has the chunks I - 1, I - 1 + K, and so on. */
static uint64_t in_shard(uint64_t chunks, shard part)
{
    return chunks == ENDLESS ? ENDLESS : (chunks + part.count - part.index) / part.count;
}

static uint64_t number_of(const ledger *l, uint64_t place)
{
    return place * l->report->shard.count + l->report->shard.index - 1;
}

pg_status ledger_open(const plan *p, report *so_far, const char *checkpoint, ledger **opened,
                      pg_error *error)
{
    ledger *l = *opened = calloc(1, sizeof *l);
    if (!l)
        return PG_FAIL_MEMORY(error);
    pthread_mutex_init(&l->lock, NULL);
    l->plan = p;
    l->report = so_far;
    l->checkpoint = checkpoint;
    l->total = l->limit = in_shard(plan_chunk_count(p), so_far->shard);
    l->required = in_shard(p->required_chunks, so_far->shard);
    l->issued = l->resumed_at = so_far->chunks_done;
    l->started_at = l->saved_at = clock_now();
    l->earlier_seconds = so_far->seconds;
    l->earlier_cases = tally_cases(&so_far->tally);
    l->bar = progress_start("cases");
    return checkpoint ? checkpoint_save(checkpoint, so_far, error) : PG_OK;
}

static void discard(chunk_result *result)
{
    if (result)
        chunk_result_release(result);
    free(result);
}

static void fail(ledger *l, const pg_error *error)
{
    if (l->failure.status == PG_OK)
        l->failure = *error;
    l->limit = 0;
}

static void file_result(ledger *l, chunk_result *done)
{
    if (done->overdue) {
        l->limit = 0;
        return;
    }
    chunk_result *kept = done->error.status == PG_OK ? malloc(sizeof *kept) : NULL;
    if (!kept) {
        if (done->error.status == PG_OK)
            (void)PG_FAIL_MEMORY(&done->error);
        fail(l, &done->error);
        chunk_result_release(done);
        return;
    }
    *kept = *done;
    const uint64_t place = done->number / l->report->shard.count;
    l->waiting[place % LEDGER_WINDOW] = kept;
    if (done->suspicion.verdict != VERDICT_PASS && place < l->limit)
        l->limit = place;
}

static void take_in_order(ledger *l)
{
    while (!l->suspicious) {
        chunk_result **slot = &l->waiting[l->report->chunks_done % LEDGER_WINDOW];
        chunk_result *next = *slot;
        if (!next)
            return;
        *slot = NULL;
        if (next->suspicion.verdict != VERDICT_PASS) {
            l->suspicious = next;
        } else {
            tally_add(&l->report->tally, &next->tally);
            l->report->chunks_done++;
            discard(next);
        }
    }
}

static void save(ledger *l)
{
    pg_error error;
    l->saved_at = clock_now();
    l->report->seconds = l->earlier_seconds + l->saved_at - l->started_at;
    if (l->checkpoint && checkpoint_save(l->checkpoint, l->report, &error) != PG_OK)
        fail(l, &error);
}

static void show_progress(ledger *l, double elapsed)
{
    const uint64_t goal = l->total == ENDLESS ? l->required : l->total;
    const double by_count =
        goal > l->resumed_at
            ? (double)(l->report->chunks_done - l->resumed_at) / (double)(goal - l->resumed_at)
            : 1;
    const double by_time = l->plan->seconds > 0 ? elapsed / l->plan->seconds : 0;
    /* An endless plan ends when both are through, a counted one when either is. */
    const double fraction = l->total == ENDLESS ? fmin(by_count, by_time) : fmax(by_count, by_time);
    progress_show(&l->bar, tally_cases(&l->report->tally) - l->earlier_cases, fraction);
}

static ticket next_order(ledger *l, double elapsed)
{
    const bool owed = l->plan->finish_required && l->issued < l->required;
    const bool late = l->plan->seconds > 0 && elapsed >= l->plan->seconds && !owed;
    if (l->issued >= l->limit || late || interrupt_signal())
        return (ticket){ORDER_STOP};
    if (l->issued - l->report->chunks_done >= LEDGER_WINDOW)
        return (ticket){ORDER_WAIT};
    return (ticket){ORDER_RUN, number_of(l, l->issued++)};
}

ticket ledger_exchange(void *user, chunk_result *done)
{
    ledger *l = user;
    pthread_mutex_lock(&l->lock);
    if (done)
        file_result(l, done);
    take_in_order(l);
    const double now = clock_now();
    if (now - l->saved_at >= CHECKPOINT_SECONDS)
        save(l);
    show_progress(l, now - l->started_at);
    const ticket next = next_order(l, now - l->started_at);
    pthread_mutex_unlock(&l->lock);
    return next;
}

pg_status ledger_settle(ledger *l, pg_error *error)
{
    progress_clear(&l->bar);
    save(l);

    /* A finding is worth having even if a chunk before it was cut short. */
    for (uint64_t place = l->report->chunks_done; !l->suspicious && place < l->issued; place++) {
        chunk_result **slot = &l->waiting[place % LEDGER_WINDOW];
        if (*slot && (*slot)->suspicion.verdict != VERDICT_PASS) {
            l->suspicious = *slot;
            *slot = NULL;
        }
    }
    if (l->suspicious)
        tally_add(&l->report->tally, &l->suspicious->tally);
    l->report->complete = !l->suspicious && l->report->chunks_done >= l->required;
    PG_TRY(pg_error_copy(error, &l->failure));
    return interrupt_check(error);
}

void ledger_close(ledger *l)
{
    if (!l)
        return;
    for (size_t i = 0; i < LEDGER_WINDOW; i++)
        discard(l->waiting[i]);
    discard(l->suspicious);
    pthread_mutex_destroy(&l->lock);
    free(l);
}
