#include "verify/run/plugins.h"

#include "judge/judge.h"
#include "process/words.h"
#include "subject/program.h"
#include "support/clock.h"
#include "support/progress.h"
#include "verify/finding/investigate.h"
#include "verify/run/cross_check.h"

/* Of a segment we take so many chunks, and then ever fewer, so a long plan takes no longer. */
#define FIRST_CHUNKS 4
#define SLOWEST_CASE 1e9 /* nanoseconds, at the stated cost */

typedef struct sample {
    const plan *plan;
    size_t who;
    subject *sanitized; /* or NULL */
    uint64_t *numbers;  /* of its chunks, in rising order */
    size_t count;
    atomic_uint_fast64_t sanitized_cases;
    pthread_mutex_t lock;
    chunk_result failed; /* the earliest */
} sample;

static void sample_free(sample *s)
{
    subject_close(s->sanitized);
    free(s->numbers);
    chunk_result_release(&s->failed);
}

static bool is_sampled(const sample *s, uint64_t number)
{
    const chunk c = plan_chunk(s->plan, number);
    const size_range sizes = c.segment->sizes;
    const uint64_t size =
        c.segment->count < c.segment->chunk_size ? c.count : c.segment->chunk_size;
    const uint64_t place = c.offset / size;
    if (c.segment->kind != SEGMENT_LISTED && place >= FIRST_CHUNKS && (place & (place - 1)))
        return false;
    for (unsigned n = sizes.max; n >= sizes.min; n--)
        if (c.segment->shares[n].strides[s->who] > 0)
            return subject_cost(s->plan->subjects.items[s->who], n, 1) <= SLOWEST_CASE;
    return false;
}

static pg_status judge_chunk(void *user, uint64_t index, unsigned thread, pg_error *error)
{
    (void)thread;
    sample *s = user;
    const chunk c = plan_chunk(s->plan, s->numbers[index]);
    CLEANUP(free_pointer) chunk_cases *made = allocate(1, sizeof *made);
    PG_TRY(generate_isolated(s->plan, &c, made, error));
    size_t count = 0;
    for (size_t i = 0; i < c.count; i++)
        if (stride_takes(c.segment->shares[made->cases[i].n].strides[s->who], made->turns[i]))
            made->cases[count++] = made->cases[i];
    if (count == 0)
        return PG_OK;

    CLEANUP(judge_close_pointer)
    judge *j = judge_open(s->plan->subjects.items[s->who], &(judge_options){s->sanitized});
    CLEANUP(attempt_free) attempt a = {0};
    bool passed;
    PG_TRY(judge_batch(j, made->cases, count, &a, error));
    PG_TRY(judge_sanitized(j, &a, &passed, error));
    s->sanitized_cases += passed ? count : 0;
    if (!verdict_is_finding(a.run.verdict))
        return PG_OK;
    pthread_mutex_lock(&s->lock);
    if (!s->failed.attempt || s->numbers[index] < s->failed.number) {
        chunk_result_release(&s->failed);
        s->failed = (chunk_result){s->numbers[index], .attempt = allocate(1, sizeof a)};
        attempt_swap(s->failed.attempt, &a);
    }
    pthread_mutex_unlock(&s->lock);
    return PG_FAIL(error, PG_BAD_INPUT, "a chunk failed"); /* so that no later one starts */
}

/* A compiler may lack sanitizers. Any other failure is the machine's, and is no pass. */
static pg_status build_sanitized(sample *s, report *r, pg_error *error)
{
    const subject *plugin = s->plan->subjects.items[s->who];
    if (!subject_about(plugin)->sanitizable)
        return PG_OK;
    const pg_status status = subject_open_sanitized(plugin, &s->sanitized, error);
    if (status != PG_BAD_INPUT)
        return status;
    CLEANUP(text_free) text warning = {0};
    text_format(&warning, "memory errors were not looked for in %s: ", subject_about(plugin)->name);
    text_add_plain(&warning, error->message);
    text_add_new_item(&r->warnings, warning.bytes);
    *error = (pg_error){PG_OK};
    return PG_OK;
}

static pg_status report_failure(const request *asked, sample *s, report *r, pg_error *error)
{
    const bool sanitized = s->failed.attempt->sanitized;
    const investigation how = {asked, sanitized ? s->sanitized : s->plan->subjects.items[s->who],
                               s->sanitized, .among_solvers = !sanitized, .announces = true};
    CLEANUP(finding_free) finding f = {0};
    finding_locate(&f, s->plan, &s->failed);
    attempt_swap(&f.shown, s->failed.attempt);
    r->complete = false;
    *error = (pg_error){PG_OK};
    PG_TRY(investigate(&how, &f, error));
    report_take_finding(r, &f);
    return PG_OK;
}

static pg_status judge_plugin(const request *asked, sample *s, report *r, pg_error *error)
{
    const char *name = subject_about(s->plan->subjects.items[s->who])->name;
    progress_phase("checking %s in processes of its own", name);
    PG_TRY(build_sanitized(s, r, error));
    const double start = clock_now();
    const pg_status status = run_on_threads(asked->threads, s->count, judge_chunk, s, error);
    r->seconds += clock_now() - start;
    progress_end();
    if (s->failed.attempt)
        return report_failure(asked, s, r, error);
    if (status == PG_OK && s->sanitized)
        WORDS_FORMAT(&r->notes,
                     "Sanitizers: %s also passed %s of the cases under AddressSanitizer and UBSan.",
                     name, format_count(s->sanitized_cases).chars);
    return status;
}

pg_status plugins_judge_sample(const request *asked, const plan *p, uint64_t chunks, report *r,
                               pg_error *error)
{
    for (size_t who = 0; who < p->subjects.count && !r->finding; who++) {
        if (subject_about(p->subjects.items[who])->reference)
            continue;
        CLEANUP(sample_free) sample s = {p, who, .lock = PTHREAD_MUTEX_INITIALIZER};
        for (uint64_t place = 0; place < chunks; place++) {
            const uint64_t number = place * r->shard.count + r->shard.index - 1;
            if (!is_sampled(&s, number))
                continue;
            s.numbers = room_for_another(s.numbers, s.count, sizeof *s.numbers);
            s.numbers[s.count++] = number;
        }
        if (s.count > 0)
            PG_TRY(judge_plugin(asked, &s, r, error));
    }
    return PG_OK;
}
