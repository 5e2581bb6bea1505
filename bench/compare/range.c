/*
 * Comparing a range of commits: its end with its start, and each commit that changes the solution
 * with the one before. The solution's files are those that its builds and runs were seen to read,
 * so a commit that changes only a header or a module gets its row too.
 */
#include <math.h>

#include "compare/methods.h"
#include "support/messages.h"

#define MAX_COMMITS 200
#define COMMIT_ROW_SECONDS 2

/* What the commits declared for one row of the whole range, as logarithms of ratios. */
typedef struct declared_change {
    estimate time;
    estimate memory;
} declared_change;

typedef struct range {
    method_options options;
    comparison *result;
    text sources; /* a list of paths */
    text start;   /* these three are hashes */
    text reached; /* the last commit that has a row, or else the start */
    text working; /* the last of those that did not fail, which the next is compared with */
    text allowed; /* the patterns of --allow, and of the broken commits after that one */
    text pending; /* the commits that have no row yet, as git_list_commits() lists them */
    declared_change declared[PG_MAX_N];
} range;

static void set_to_first_word(text *out, const char *words)
{
    text_clear(out);
    text_add_bytes(out, words, strcspn(words, " "));
}

/* Compares the solution at two commits. Each side is named COMMIT:PATH. */
static pg_status compare_commits(const method_options *options, comparison *result, pg_error *error)
{
    for (int side = OLD; side < SIDES; side++) {
        pg_label hash;
        snprintf(hash.chars, sizeof hash.chars, "%.*s", SHORT_HASH, options->commits[side]);
        comparison_name_commit(result, side, hash.chars, options->checkout->path.bytes);
    }
    return compare_solutions(options, result, error);
}

static pg_status find_parent(const range *r, const char *commit, text *parent, pg_error *error)
{
    text name = {0};
    set_to_first_word(&name, commit);
    text_add(&name, "^");
    const pg_status status =
        git_commit_find(r->options.checkout->top.bytes, name.bytes, parent, error);
    text_free(&name);
    return status;
}

/* ---- Which commits ------------------------------------------------------------------------ */

static pg_status list_pending(range *r, size_t *count, pg_error *error)
{
    PG_TRY(git_list_commits(r->options.checkout, r->reached.bytes, r->options.commits[NEW],
                            &r->sources, &r->pending, error));
    *count = r->result->commit_count;
    for (const char *line = NULL; (line = text_next_item(&r->pending, line));)
        ++*count;
    if (*count > MAX_COMMITS)
        return PG_FAIL(error, PG_TOO_LARGE,
                       "--rev: found %zu commits that change the solution, expected at most %d; "
                       "compare each half of the range with its own --rev",
                       *count, MAX_COMMITS);
    return PG_OK;
}

/* In `main..topic` that is where the topic branched off, or the commit that added the solution. */
static pg_status find_start(range *r, pg_error *error)
{
    const git_checkout *checkout = r->options.checkout;
    const char *const *ends = r->options.commits;
    PG_TRY(git_list_commits(checkout, ends[OLD], ends[NEW], &(text){0}, &r->pending, error));
    if (r->pending.size == 0)
        return PG_FAIL(error, PG_BAD_INPUT,
                       "--rev: found no commit in that range, expected OLDER..NEWER");
    const pg_status status = find_parent(r, r->pending.bytes, &r->start, error);
    if (status == PG_BAD_INPUT)
        return PG_FAIL(error, PG_BAD_INPUT,
                       "--rev: the history of that range's end does not lead back to its start; "
                       "in a CI job, fetch the whole history");
    PG_TRY(status);
    if (strcmp(r->start.bytes, ends[OLD]) != 0)
        comparison_note(r->result, "The range starts at %.*s, where its end branched off.",
                        SHORT_HASH, r->start.bytes);
    text_add_item(&r->sources, checkout->path.bytes);
    if (git_commit_has_file(checkout, r->start.bytes))
        return PG_OK;
    PG_TRY(git_list_commits(checkout, r->start.bytes, ends[NEW], &r->sources, &r->pending, error));
    if (r->pending.size == 0)
        return PG_FAIL(error, PG_BAD_INPUT, "--rev: no commit of that range has %.300s",
                       checkout->path.bytes);
    set_to_first_word(&r->start, r->pending.bytes);
    comparison_note(r->result, "The range starts at %.*s, which added the solution.", SHORT_HASH,
                    r->start.bytes);
    return PG_OK;
}

/* ---- What was declared -------------------------------------------------------------------- */

/* Adds or subtracts a figure that was measured separately. */
static void combine(estimate *sum, double sign, const estimate *part)
{
    sum->value += sign * part->value;
    sum->standard_error = hypot(sum->standard_error, part->standard_error);
}

static void note_declared(range *r, const comparison *step)
{
    for (size_t i = 0; i < step->count; i++) {
        const row *one = &step->rows[i];
        if (!isfinite(one->change) || !row_is_allowed(step, one))
            continue;
        if (one->log_ratio.value > 0)
            combine(&r->declared[i].time, 1, &one->log_ratio);
        if (one->memory_log_ratio.value > 0)
            combine(&r->declared[i].memory, 1, &one->memory_log_ratio);
    }
}

/* A regression of the whole range is judged again, without the part that commits declared. */
static pg_status excuse_declared(const range *r, pg_error *error)
{
    for (size_t i = 0; i < r->result->count; i++) {
        row *whole = &r->result->rows[i], rest = *whole;
        const declared_change *declared = &r->declared[i];
        if (!row_is_regression(whole) || declared->time.value + declared->memory.value == 0)
            continue;
        combine(&rest.log_ratio, -1, &declared->time);
        combine(&rest.memory_log_ratio, -1, &declared->memory);
        rest.status = ROW_MEASURED;
        comparison alone = *r->result;
        alone.rows = &rest;
        alone.count = 1;
        PG_TRY(comparison_judge(&alone, error));
        whole->status = rest.status < ROW_ALLOWED ? ROW_ALLOWED : rest.status;
        text_format(&whole->detail, "%scommits declared %s, and without that the change is %s",
                    whole->detail.size > 0 ? "; " : "",
                    format_change(100 * expm1(declared->time.value)).chars,
                    format_change(rest.change).chars);
    }
    return PG_OK;
}

/* ---- One commit --------------------------------------------------------------------------- */

/* Moves the most serious row out of the comparison, or of those the one that rose most. */
static row take_worst_row(comparison *step)
{
    row *worst = step->rows;
    for (row *one = step->rows; one < step->rows + step->count; one++)
        if (one->status > worst->status ||
            (one->status == worst->status && one->change > worst->change))
            worst = one;
    const row taken = *worst;
    *worst = (row){0};
    return taken;
}

/* The patterns that hold for a commit: those that are in force, and those that it declares. */
static pg_status read_allowed(const range *r, const char *commit, text *allowed, pg_error *error)
{
    text_add(allowed, text_string(&r->allowed));
    text parent = {0};
    pg_status status = find_parent(r, commit, &parent, error);
    if (status == PG_OK)
        status = git_allowed_regressions(r->options.checkout->top.bytes, parent.bytes, commit,
                                         allowed, error);
    text_free(&parent);
    return status;
}

static pg_status compare_with_working(const range *r, const char *commit, size_t count,
                                      comparison *step, pg_error *error)
{
    method_options options = r->options;
    options.commits[OLD] = r->working.bytes;
    options.commits[NEW] = commit;
    options.row_seconds = COMMIT_ROW_SECONDS;
    step->others = count - 1;
    step->profile = NULL;
    return compare_commits(&options, step, error);
}

/* Gives the first pending commit its row, from that comparison. */
static void add_commit(range *r, comparison *step, size_t count)
{
    commit_row *added = &r->result->commits[r->result->commit_count++];
    set_to_first_word(&added->commit, r->pending.bytes);
    text_add(&added->subject, r->pending.bytes + added->commit.size + 1);
    note_declared(r, step);
    row *one = &added->row;
    *one = take_worst_row(step);
    say_progress("commit %zu of %zu: %.*s, %s", r->result->commit_count, count, SHORT_HASH,
                 added->commit.bytes, row_status_words(one));
    if (strcmp(r->working.bytes, r->reached.bytes) != 0 && isfinite(one->change))
        text_format(&one->detail,
                    "%scompared with %.*s, so this includes the failed commits after that",
                    one->detail.size > 0 ? "; " : "", SHORT_HASH, r->working.bytes);
    set_to_first_word(&r->reached, added->commit.bytes);
    if (!row_is_broken(one))
        set_to_first_word(&r->working, added->commit.bytes);
    text_clear(&r->allowed);
    text_add(&r->allowed, row_is_broken(one) ? step->allowed : r->result->allowed);
}

/*
 * Measures the first pending commit. If that shows a further file of the solution, which an earlier
 * commit changed, the measurement is dropped and that commit goes first.
 */
static pg_status take_step(range *r, size_t count, pg_error *error)
{
    text commit = {0}, allowed = {0};
    set_to_first_word(&commit, r->pending.bytes);
    comparison step = comparison_like(r->result, NULL, NULL);
    pg_status status = read_allowed(r, commit.bytes, &allowed, error);
    step.allowed = text_string(&allowed);
    if (status == PG_OK)
        status = compare_with_working(r, commit.bytes, count, &step, error);
    if (status == PG_OK)
        status = list_pending(r, &count, error);
    if (status == PG_OK && strncmp(text_string(&r->pending), commit.bytes, commit.size) == 0)
        add_commit(r, &step, count);
    comparison_free(&step);
    text_free(&allowed);
    text_free(&commit);
    return status;
}

/* ---- The whole ---------------------------------------------------------------------------- */

static pg_status measure(range *r, pg_error *error)
{
    comparison *result = r->result;
    size_t count;
    PG_TRY(find_start(r, error));
    text_add(&r->reached, r->start.bytes);
    text_add(&r->working, r->start.bytes);
    text_add(&r->allowed, result->allowed);
    PG_TRY(list_pending(r, &count, error));

    /* The ends go first, for they show which other files belong to the solution. */
    r->options.commits[OLD] = r->start.bytes;
    PG_TRY(compare_commits(&r->options, result, error));
    for (;;) {
        PG_TRY(list_pending(r, &count, error));
        if (r->pending.size == 0)
            break;
        PG_TRY(take_step(r, count, error));
    }
    if (count == 0)
        comparison_note(result, "No commit of the range changes the solution's files.");
    return excuse_declared(r, error);
}

pg_status compare_range(const method_options *options, comparison *result, pg_error *error)
{
    range r = {*options, result};
    r.options.sources = &r.sources;
    r.options.confirm = !options->instructions; /* one noisy run must not blame a commit */
    result->commits = allocate(MAX_COMMITS, sizeof *result->commits);
    const pg_status status = measure(&r, error);
    text *const texts[] = {&r.sources, &r.start, &r.reached, &r.working, &r.allowed, &r.pending};
    for (size_t i = 0; i < PG_COUNT(texts); i++)
        text_free(texts[i]);
    return status;
}
