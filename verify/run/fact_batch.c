#include "verify/run/fact_batch.h"

#include "verify/run/facts.h"

bool fact_batch_next(const plan *p, const chunk *c, const chunk_cases *made, size_t who,
                     fact_batch *batch)
{
    const share *shares = c->segment->shares;
    const size_range sizes = c->segment->sizes;
    bool any = false;
    for (unsigned n = sizes.min; n <= sizes.max; n++)
        any |= shares[n].facts_subject == who && shares[n].facts_stride > 0;

    size_t count = 0;
    batch->sampled = 0;
    while (any && batch->next < c->count && count + FACTS_MOST_RELATED <= USUAL_CHUNK) {
        const size_t i = batch->next++;
        const share *shared = &shares[made->cases[i].n];
        if (shared->facts_subject != who || !stride_takes(shared->facts_stride, made->turns[i]))
            continue;
        batch->positions[batch->sampled] = (uint32_t)i;
        batch->starts[batch->sampled++] = (uint16_t)count;
        count += facts_relate(p->subjects.items[who], &made->cases[i], &batch->related[count]);
        if (sizes.min == sizes.max) /* then each case has the turn after that of the last */
            batch->next = shared->facts_stride < c->count ? i + shared->facts_stride : c->count;
    }
    batch->starts[batch->sampled] = (uint16_t)count;
    return count > 0;
}
