#include "verify/cause/wrong_ideas.h"

#include <string.h>

#define FURTHEST_HORIZON 10

/* ---- The game under changed rules, by a plain search that shares no code with our solvers ---- */

enum {
    UNKNOWN,
    WON,
    LOST
};

/* A position is the set of the places of `start` that are left. */
typedef struct game {
    const variant *rules;
    const pg_perm *start;
    uint8_t memo[1U << VARIANT_MAX_N];
} game;

/* Whether the entries from index `first` to before `end` increase. */
static bool increases(const row_left *row, unsigned first, unsigned end)
{
    for (unsigned i = first; i + 1 < end; i++)
        if (row->at[i] > row->at[i + 1])
            return false;
    return true;
}

static row_left row_of(const game *g, unsigned left, unsigned places[VARIANT_MAX_N])
{
    row_left row = {g->start};
    for (unsigned place = 0; place < g->start->n; place++) {
        if (left >> place & 1) {
            places[row.n] = 1U << place;
            row.at[row.n++] = g->start->entries[place];
        }
    }
    return row;
}

static bool can_win_at_once(const game *g, unsigned left)
{
    unsigned places[VARIANT_MAX_N] = {0};
    for (unsigned rest = left; rest != 0; rest &= rest - 1) {
        const row_left after = row_of(g, left ^ (rest & -rest), places);
        if (increases(&after, 0, after.n))
            return true;
    }
    return false;
}

static bool mover_wins(game *g, unsigned left);

static bool has_winning_move(game *g, unsigned left, const row_left *row, const unsigned *places)
{
    const variant *rules = g->rules;
    const bool helps = rules->helps[(g->start->n - row->n) % 2];
    for (unsigned k = 0; k < row->n; k++) {
        const unsigned i = rules->choice == LAST_OF_KIND ? row->n - 1 - k : k;
        if (rules->choice != ANY_ENTRY && rules->kind(row, i) == (rules->choice == NONE_OF_KIND))
            continue;
        const bool wins = !mover_wins(g, left ^ places[i]);
        if (wins != helps || rules->choice == FIRST_OF_KIND || rules->choice == LAST_OF_KIND)
            return wins;
    }
    return helps;
}

static bool decide(game *g, unsigned left)
{
    const variant *rules = g->rules;
    unsigned places[VARIANT_MAX_N] = {0};
    const row_left row = row_of(g, left, places);
    const unsigned moves = g->start->n - row.n;
    if ((moves > 0 || !rules->start_never_ends) &&
        (rules->ends && row.n > 0 ? rules->ends(&row) : increases(&row, 0, row.n)))
        return rules->ender_loses;
    if (rules->wins_at_once && can_win_at_once(g, left))
        return true;
    if (rules->parity)
        return rules->parity(&row) % 2 != rules->parity_is_even;
    if (rules->horizon > 0 && moves == rules->horizon)
        return false;
    return has_winning_move(g, left, &row, places);
}

static bool mover_wins(game *g, unsigned left)
{
    if (g->memo[left] == UNKNOWN)
        g->memo[left] = decide(g, left) ? WON : LOST;
    return g->memo[left] == WON;
}

pg_winner variant_winner(const variant *rules, const pg_perm *position)
{
    game g;
    g.rules = rules;
    g.start = position;
    const unsigned positions = 1U << position->n;
    memset(g.memo, UNKNOWN, positions);
    return mover_wins(&g, positions - 1) != rules->exchanged ? PG_ALICE : PG_BOB;
}

/* ---- When the game ends -------------------------------------------------------------------- */

static bool is_decreasing(const row_left *row)
{
    for (unsigned i = 0; i + 1 < row->n; i++)
        if (row->at[i] < row->at[i + 1])
            return false;
    return true;
}

static bool is_monotone(const row_left *row)
{
    return increases(row, 0, row->n) || is_decreasing(row);
}

static bool is_consecutive(const row_left *row)
{
    return increases(row, 0, row->n) && row->at[row->n - 1] == row->at[0] + row->n - 1;
}

static bool is_identity(const row_left *row)
{
    return is_consecutive(row) && row->at[0] == 1;
}

static bool increases_after_first(const row_left *row)
{
    return increases(row, 1, row->n);
}

static bool increases_before_last(const row_left *row)
{
    return increases(row, 0, row->n - 1);
}

static bool has_ordered_ends(const row_left *row)
{
    return row->at[0] <= row->at[row->n - 1];
}

/* ---- Kinds of entry ------------------------------------------------------------------------ */

static unsigned larger_before(const row_left *row, unsigned i)
{
    unsigned count = 0;
    for (unsigned k = 0; k < i; k++)
        count += row->at[k] > row->at[i];
    return count;
}

static unsigned smaller_after(const row_left *row, unsigned i)
{
    unsigned count = 0;
    for (unsigned k = i + 1; k < row->n; k++)
        count += row->at[k] < row->at[i];
    return count;
}

static unsigned inversions_of(const row_left *row, unsigned i)
{
    return larger_before(row, i) + smaller_after(row, i);
}

static unsigned sorted_place(const row_left *row, unsigned i)
{
    return i - larger_before(row, i) + smaller_after(row, i);
}

#define ENTRY_TEST(name, condition)                   \
    static bool name(const row_left *row, unsigned i) \
    {                                                 \
        return row && (condition);                    \
    }

ENTRY_TEST(is_first, i == 0)
ENTRY_TEST(is_last, i == row->n - 1)
ENTRY_TEST(is_smallest, sorted_place(row, i) == 0)
ENTRY_TEST(is_largest, sorted_place(row, i) == row->n - 1)
ENTRY_TEST(was_first, row->at[i] == row->start->entries[0])
ENTRY_TEST(was_last, row->at[i] == row->start->entries[row->start->n - 1])
ENTRY_TEST(was_smallest, row->at[i] == 1)
ENTRY_TEST(was_largest, row->at[i] == row->start->n)
ENTRY_TEST(is_at_an_end, is_first(row, i) || is_last(row, i))
ENTRY_TEST(is_extreme, is_smallest(row, i) || is_largest(row, i))
ENTRY_TEST(starts_descent, i + 1 < row->n && row->at[i] > row->at[i + 1])
ENTRY_TEST(ends_descent, i > 0 && row->at[i - 1] > row->at[i])
ENTRY_TEST(is_in_no_descent, !starts_descent(row, i) && !ends_descent(row, i))
ENTRY_TEST(starts_inversion, smaller_after(row, i) > 0)
ENTRY_TEST(ends_inversion, larger_before(row, i) > 0)
ENTRY_TEST(is_in_no_inversion, inversions_of(row, i) == 0)
ENTRY_TEST(is_misplaced, sorted_place(row, i) != i)

static bool is_in_most_inversions(const row_left *row, unsigned i)
{
    const unsigned own = inversions_of(row, i);
    for (unsigned k = 0; k < row->n; k++)
        if (inversions_of(row, k) > own)
            return false;
    return true;
}

/* ---- Counts -------------------------------------------------------------------------------- */

static unsigned entries_that(entry_test *are, const row_left *row)
{
    unsigned count = 0;
    for (unsigned i = 0; i < row->n; i++)
        count += are(row, i);
    return count;
}

static unsigned inversions(const row_left *row)
{
    unsigned count = 0;
    for (unsigned i = 0; i < row->n; i++)
        count += smaller_after(row, i);
    return count;
}

/* Of the subsequences that rise, or else fall, with steps of at most `reach` places. */
static unsigned longest(const row_left *row, bool rising, unsigned reach)
{
    unsigned ending_at[VARIANT_MAX_N], most = 0;
    for (unsigned i = 0; i < row->n; i++) {
        ending_at[i] = 1;
        for (unsigned k = i > reach ? i - reach : 0; k < i; k++)
            if ((row->at[k] < row->at[i]) == rising && ending_at[k] >= ending_at[i])
                ending_at[i] = ending_at[k] + 1;
        most = ending_at[i] > most ? ending_at[i] : most;
    }
    return most;
}

#define ROW_COUNT(name, value)                \
    static unsigned name(const row_left *row) \
    {                                         \
        return (value);                       \
    }

ROW_COUNT(size, row->n)
ROW_COUNT(descents, entries_that(starts_descent, row))
ROW_COUNT(ascents, row->n - 1 - descents(row))
ROW_COUNT(misplaced, entries_that(is_misplaced, row))
ROW_COUNT(longest_rise, longest(row, true, row->n))
ROW_COUNT(outside_longest_rise, row->n - longest_rise(row))
ROW_COUNT(longest_fall, longest(row, false, row->n))
ROW_COUNT(longest_run, longest(row, true, 1))
ROW_COUNT(outside_longest_run, row->n - longest_run(row))

/* ---- The ideas ----------------------------------------------------------------------------- */

static const struct {
    const char *id;
    const char *words;
    variant rules;
} changed_rules[] = {
    {"winners-exchanged", "has the two winners exchanged", {.exchanged = true}},
    {"always-alice", "always names Alice", {.horizon = 1}},
    {"always-bob", "always names Bob", {.horizon = 1, .exchanged = true}},
    {"play-to-one-entry",
     "lets play go on to one entry, and so names Alice when n is even",
     {.parity = size, .parity_is_even = true}},
    {"sorter-loses", "lets the player who leaves the row increasing lose", {.ender_loses = true}},
    {"decreasing-ends-too", "ends the game at a decreasing row too", {is_monotone}},
    {"decreasing-ends",
     "ends the game at a decreasing row, not an increasing one",
     {is_decreasing}},
    {"consecutive-ends", "ends the game only at consecutive values", {is_consecutive}},
    {"identity-ends", "ends the game only at the values 1, 2, 3 and so on", {is_identity}},
    {"first-pair-unchecked",
     "tests for an increasing row without its first pair",
     {increases_after_first}},
    {"last-pair-unchecked",
     "tests for an increasing row without its last pair",
     {increases_before_last}},
    {"only-ends-compared", "tests for an increasing row by its two ends alone", {has_ordered_ends}},
    {"every-move-must-win",
     "calls a position won only if every move wins",
     {.helps = {true, true}}},
    {"bob-helps", "names Alice if any line of play lets her win", {.helps = {false, true}}},
    {"alice-helps", "names Bob if any line of play lets him win", {.helps = {true, false}}},
};

static const struct {
    const char *id;
    const char *words;
    row_count *count;
} parities[] = {
    {"n", "n", size},
    {"inversions", "the number of inversions", inversions},
    {"descents", "the number of descents", descents},
    {"ascents", "the number of ascents", ascents},
    {"misplaced", "the number of entries that are out of place", misplaced},
    {"lis", "the length of the longest increasing subsequence", longest_rise},
    {"n-minus-lis", "n less the length of the longest increasing subsequence",
     outside_longest_rise},
    {"lds", "the length of the longest decreasing subsequence", longest_fall},
    {"run", "the length of the longest increasing run", longest_run},
    {"n-minus-run", "n less the length of the longest increasing run", outside_longest_run},
};

static const struct {
    const char *id;
    const char *words;
    entry_test *test;
    bool only_one; /* a row has at most one such entry, so its article is "the" */
} kinds[] = {
    {"first", "first entry", is_first, .only_one = true},
    {"last", "last entry", is_last, .only_one = true},
    {"largest", "largest entry", is_largest, .only_one = true},
    {"smallest", "smallest entry", is_smallest, .only_one = true},
    {"first-of-input", "entry that is first in the input", was_first, .only_one = true},
    {"last-of-input", "entry that is last in the input", was_last, .only_one = true},
    {"value-n", "entry with the value n", was_largest, .only_one = true},
    {"value-1", "entry with the value 1", was_smallest, .only_one = true},
    {"before-smaller", "entry that is followed by a smaller one", starts_descent},
    {"after-larger", "entry that follows a larger one", ends_descent},
    {"in-no-inversion", "entry that is in no inversion", is_in_no_inversion},
    {"in-no-descent", "entry that is in order with its neighbours", is_in_no_descent},
    {"starts-inversion", "entry that has a smaller one anywhere after it", starts_inversion},
    {"ends-inversion", "entry that has a larger one anywhere before it", ends_inversion},
    {"in-most-inversions", "entry that is in the most inversions", is_in_most_inversions},
    {"misplaced", "entry that is out of its sorted place", is_misplaced},
    {"at-an-end", "entry at an end of the row", is_at_an_end},
    {"extreme", "entry that is the smallest or the largest", is_extreme},
};

static const struct {
    move_choice choice;
    const char *id;
    const char *words;
    const char *article; /* for a kind of which there may be several */
} choices[] = {
    {FIRST_OF_KIND, "always", "always deletes", "the first "},
    {LAST_OF_KIND, "always-last", "always deletes", "the last "},
    {NONE_OF_KIND, "never", "never tries deleting", "an "},
    {ANY_OF_KIND, "only", "only tries deleting", "an "},
};

/* Each idea is tried as it stands, and then with each of these. */
static const struct {
    const char *id;
    const char *words;
    bool start_never_ends, wins_at_once, exchanged;
} additions[] = {
    {"", ""},
    {"", "", .start_never_ends = true},
    {"-unless-won", ", except that it sees a move that wins at once", .wins_at_once = true},
    {"-exchanged", ", with the two winners exchanged", .exchanged = true},
    {"-exchanged", ", with the two winners exchanged", .start_never_ends = true, .exchanged = true},
};

/* ---- The search ---------------------------------------------------------------------------- */

typedef struct idea_search {
    idea_test *test;
    const void *user;
    size_t addition;
    wrong_idea *idea;
} idea_search;

static bool passes(const idea_search *s, variant rules)
{
    rules.start_never_ends = additions[s->addition].start_never_ends;
    rules.wins_at_once = additions[s->addition].wins_at_once;
    rules.exchanged ^= additions[s->addition].exchanged;
    return s->test(&rules, s->user);
}

static bool find_changed_rule(const idea_search *s)
{
    for (size_t i = 0; i < PG_COUNT(changed_rules); i++) {
        if (passes(s, changed_rules[i].rules)) {
            text_add(&s->idea->id, changed_rules[i].id);
            text_add(&s->idea->words, changed_rules[i].words);
            return true;
        }
    }
    return false;
}

static bool find_horizon(const idea_search *s)
{
    for (unsigned moves = 1; moves < FURTHEST_HORIZON; moves++) {
        if (passes(s, (variant){.horizon = moves + 1})) {
            text_add(&s->idea->id, "limited-look-ahead");
            text_format(&s->idea->words,
                        "looks only %u move%s ahead, and names %s if that does not decide the game",
                        moves, plural(moves), moves % 2 ? "Bob" : "Alice");
            return true;
        }
    }
    return false;
}

static bool find_parity(const idea_search *s)
{
    for (size_t i = 0; i < 2 * PG_COUNT(parities); i++) {
        const bool even = i % 2;
        if (passes(s, (variant){.parity = parities[i / 2].count, .parity_is_even = even})) {
            text_format(&s->idea->id, "parity-of-%s", parities[i / 2].id);
            text_format(&s->idea->words, "goes by parity, and names Alice when %s is %s",
                        parities[i / 2].words, even ? "even" : "odd");
            return true;
        }
    }
    return false;
}

static bool find_choice(const idea_search *s)
{
    for (size_t k = 0; k < PG_COUNT(kinds); k++) {
        for (size_t c = 0; c < PG_COUNT(choices); c++) {
            if (passes(s, (variant){.kind = kinds[k].test, .choice = choices[c].choice})) {
                text_format(&s->idea->id, "%s-%s", choices[c].id, kinds[k].id);
                text_format(&s->idea->words, "%s %s%s", choices[c].words,
                            kinds[k].only_one ? "the " : choices[c].article, kinds[k].words);
                return true;
            }
        }
    }
    return false;
}

bool wrong_idea_find(idea_test *test, const void *user, wrong_idea *found)
{
    *found = (wrong_idea){0};
    for (idea_search s = {test, user, 0, found}; s.addition < PG_COUNT(additions); s.addition++) {
        if (find_changed_rule(&s) || find_horizon(&s) || find_parity(&s) || find_choice(&s)) {
            text_add(&found->id, additions[s.addition].id);
            text_add(&found->words, additions[s.addition].words);
            return true;
        }
    }
    return false;
}
