/*
 * Starting a process costs as much as dozens of average cases, so half of the files are full. Most
 * others are short or hold one case, for the faults of a first or a last call, or of a particular
 * count. Cases come in groups that are equal or related, which finds state left over between them.
 *
 * When a case reaches new code, every swap of two of its entries is tried next: a test on one more
 * entry is then passed within 105 cases, where random changes take thousands.
 */
#include "fuzz/command/mutator.h"

#include <string.h>

#include "game/perm.h"
#include "support/cases.h"
#include "support/mutations.h"

/*
 * A case costs about 2^n, in units in which starting a process costs as much as n = 16. Large cases
 * get about half of the time, and unused time is saved for them only up to a limit.
 */
#define START_COST (1 << 16)
#define LARGE_N 13
#define MOST_SAVED (10 * START_COST)

/* Besides that, one file in so many is the largest that the judge could send. */
#define LARGEST_FILE_STRIDE 256
#define FIRST_LARGEST_FILE 32

static bool one_in(mutator *m, unsigned chances)
{
    return pg_random_below(&m->random, chances) == 0;
}

/* ---- Leads ----------------------------------------------------------------------------------- */

void lead_stack_push(lead_stack *leads, const pg_perm *cases, size_t count, size_t at)
{
    if (leads->count == MOST_LEADS)
        memmove(leads->items, leads->items + 1, --leads->count * sizeof *leads->items);
    lead *added = &leads->items[leads->count++];
    *added = (lead){.count = count, .at = at, .second = 1};
    memcpy(added->cases, cases, count * sizeof *cases);
}

static bool can_follow(const mutator *m, const lead_stack *leads)
{
    if (leads->count == 0)
        return false;
    const lead *newest = &leads->items[leads->count - 1];
    return m->large_debt <= 0 || newest->cases[newest->at].n < LARGE_N;
}

static pg_perm follow(lead_stack *leads)
{
    lead *newest = &leads->items[leads->count - 1];
    pg_perm swapped = newest->cases[newest->at];
    pg_perm_swap(&swapped, newest->first, newest->second);
    if (++newest->second == swapped.n) {
        newest->first++;
        newest->second = newest->first + 1;
    }
    if (newest->second == swapped.n)
        leads->count--;
    return swapped;
}

/* ---- Cases ----------------------------------------------------------------------------------- */

static pg_perm vary(mutator *m, const pg_perm *from)
{
    pg_perm changed = *from;
    const case_edit edit = {&changed, m->domain.min_n, m->domain.max_n, &m->random};
    do
        case_mutations[pg_random_below(&m->random, CASE_MUTATIONS)](&edit);
    while (one_in(m, 2) || pg_perm_equal(&changed, from));
    return changed;
}

static void append(mutator *m, pg_perm perm)
{
    const int64_t cost = (INT64_C(1) << perm.n) + START_COST / (int64_t)m->wanted;
    m->large_debt += perm.n >= LARGE_N ? cost : m->large_debt > -MOST_SAVED ? -cost : 0;
    if (pg_perm_is_increasing(&perm))
        pg_perm_swap(&perm, 0, 1);
    m->file.cases[m->file.count++] = perm;
}

/* A large case is cut down if large ones have had their share. A full file takes nothing. */
static void add_case(mutator *m, pg_perm perm)
{
    if (m->file.count == m->wanted)
        return;
    if (perm.n >= LARGE_N && m->large_debt > 0) {
        const unsigned n = m->domain.min_n + pg_random_below(&m->random, LARGE_N - m->domain.min_n);
        while (perm.n > n)
            perm = pg_perm_delete(&perm, pg_random_below(&m->random, perm.n));
    }
    append(m, perm);
}

/* Two neighbours of a picked file may have reached their code only together. */
static void add_group(mutator *m, const games *picked)
{
    const size_t at = pg_random_below(&m->random, (unsigned)picked->count);
    if (at > 0 && m->wanted > 1)
        add_case(m, one_in(m, 2) ? picked->cases[at - 1] : vary(m, &picked->cases[at - 1]));
    add_case(m, at > 0 && one_in(m, 2) ? picked->cases[at] : vary(m, &picked->cases[at]));
    while (one_in(m, 2)) {
        const pg_perm last = m->file.cases[m->file.count - 1];
        add_case(m, one_in(m, 8) ? last : vary(m, &last));
    }
}

/* ---- Files ----------------------------------------------------------------------------------- */

static void fill_with_largest(mutator *m)
{
    const unsigned n = m->domain.max_n;
    m->file.count = m->wanted = m->domain.max_cases;
    draw_cases((pg_draw){NULL, n, pg_random_next(&m->random)}, m->file.cases, m->wanted, NULL);
}

static void fill_from_lead(mutator *m)
{
    const lead newest = m->file_leads.items[m->file_leads.count - 1];
    m->wanted = newest.count;
    for (size_t i = 0; i < newest.count; i++)
        append(m, i == newest.at ? follow(&m->file_leads) : newest.cases[i]);
}

static size_t choose_length(mutator *m)
{
    const unsigned most = m->domain.max_cases;
    const unsigned longest[] = {1, 1, SHORT_FILE / 2, SHORT_FILE, most};
    const unsigned kind = pg_random_below(&m->random, 2 * PG_COUNT(longest));
    return kind < PG_COUNT(longest) ? 1 + pg_random_below(&m->random, longest[kind]) : most;
}

static void start_file(mutator *m)
{
    m->file.count = 0;
    m->wanted = choose_length(m);
    if (can_follow(m, &m->file_leads) && !one_in(m, 16)) {
        fill_from_lead(m);
    } else if (++m->files % LARGEST_FILE_STRIDE == FIRST_LARGEST_FILE) {
        fill_with_largest(m);
    }
}

const games *mutator_feed(mutator *m, const games *picked)
{
    if (m->file.count == m->wanted)
        start_file(m);
    while (m->file.count < m->wanted && can_follow(m, &m->leads) && !one_in(m, 8))
        add_case(m, follow(&m->leads));
    if (m->file.count < m->wanted)
        add_group(m, picked);
    return m->file.count == m->wanted ? &m->file : NULL;
}
