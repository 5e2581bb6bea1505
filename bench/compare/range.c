/*
 * Comparing a range of commits: its end with its start, and each commit that changes the solution
 * with the one before. The solution's files are those that its builds and runs were seen to read,
 * so a commit that changes only a header or a module gets its row too.
 */
#include <math.h>

#include "compare/side.h"
#include "support/messages.h"

#define MAX_COMMITS 200

/* Rows in doubt may take four times this, and twenty such commits still fit in three minutes. */
#define COMMIT_SECONDS 2

/* What commits declared for one row of the whole range, and no later commit took back. */
typedef struct declared_change {
    estimate time; /* both are logarithms of ratios */
    estimate memory;
} declared_change;

/* A commit and its build. A copy goes from commit to commit, at the cost of what changed. */
typedef struct built_commit {
    git_copy copy;
    solution_side side;
} built_commit;

typedef struct range {
    method_options options;
    comparison *result;
    text changed; /* these two are as in method_options */
    text sources;
    text reached; /* the hash of the last commit that has a row, or else of the start */
    text allowed; /* the patterns of --allow, and of the broken commits since the working one */
    text pending; /* the commits that have no row yet, as git_list_commits() lists them */
    declared_change *declared; /* for each row of the result */

    built_commit end, others[2];
    built_commit *working; /* the last commit that did not fail, which the next is compared with */
} range;

static void range_free(range *r)
{
    text *const texts[] = {&r->changed, &r->sources, &r->reached, &r->allowed, &r->pending};
    for (size_t i = 0; i < PG_COUNT(texts); i++)
        text_free(texts[i]);
    built_commit *const commits[] = {&r->end, &r->others[0], &r->others[1]};
    for (size_t i = 0; i < PG_COUNT(commits); i++) {
        side_free(&commits[i]->side);
        git_copy_remove(&commits[i]->copy);
    }
    free(r->declared);
}

static void set_to_first_word(text *out, const char *words)
{
    text_clear(out);
    text_add_bytes(out, words, strcspn(words, " "));
}

static pg_status build_commit(const range *r, const char *commit, built_commit *built,
                              pg_error *error)
{
    const git_checkout *checkout = r->options.checkout;
    pg_label name;
    snprintf(name.chars, sizeof name.chars, "%.*s", SHORT_HASH, commit);
    PG_TRY(git_copy_fill(&built->copy, checkout, commit, error));
    PG_TRY(side_find(&built->side, &built->copy, checkout->path.bytes, name.chars,
                     checkout->path.bytes, &r->options, error));
    side_open(&built->side, &r->options);
    return PG_OK;
}

static pg_status compare_with_working(const range *r, const built_commit *later,
                                      const method_options *options, comparison *result,
                                      pg_error *error)
{
    const solution_side *const sides[SIDES] = {&r->working->side, &later->side};
    for (int side = OLD; side < SIDES; side++)
        comparison_name_side(result, side, sides[side]->shown.bytes);
    return compare_sides(sides, options, result, error);
}

/* ---- Which commits ------------------------------------------------------------------------ */

static pg_status list_pending(range *r, size_t *count, pg_error *error)
{
    text_clear(&r->pending);
    if (r->sources.size > 0)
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
    const pg_status status = git_find_parent(checkout, r->pending.bytes, &r->reached, error);
    if (status == PG_BAD_INPUT)
        return PG_FAIL(error, PG_BAD_INPUT,
                       "--rev: the history of that range's end does not lead back to its start; "
                       "in a CI job, fetch the whole history");
    PG_TRY(status);
    if (strcmp(r->reached.bytes, ends[OLD]) != 0)
        comparison_note(r->result, "The range starts at %.*s, where its end branched off.",
                        SHORT_HASH, r->reached.bytes);
    if (r->options.own_build) /* no commit need have the file that it makes */
        return PG_OK;
    CLEANUP(text_free) text path = {0};
    text_add(&path, checkout->path.bytes);
    bool found;
    PG_TRY(git_follow_renames(checkout, r->reached.bytes, ends[NEW], &path, &found, error));
    if (found)
        return PG_OK;
    text_add_item(&path, "");
    PG_TRY(git_list_commits(checkout, r->reached.bytes, ends[NEW], &path, &r->pending, error));
    if (r->pending.size == 0)
        return PG_FAIL(error, PG_BAD_INPUT, "--rev: no commit of that range has %.300s",
                       checkout->path.bytes);
    set_to_first_word(&r->reached, r->pending.bytes);
    comparison_note(r->result, "The range starts at %.*s, which added the solution.", SHORT_HASH,
                    r->reached.bytes);
    return PG_OK;
}

/* ---- What was declared -------------------------------------------------------------------- */

/* Adds or subtracts a figure that was measured separately. */
static void combine(estimate *sum, double sign, const estimate *part)
{
    sum->value += sign * part->value;
    sum->standard_error = hypot(sum->standard_error, part->standard_error);
}

/* A gain takes back what was declared, as a revert does, but earns nothing beyond that. */
static void update_declared(estimate *declared, const estimate *change, bool allowed, bool gain)
{
    if (change->value > 0 ? allowed : gain)
        combine(declared, 1, change);
    if (!(declared->value > 0))
        *declared = (estimate){0};
}

/* By its name; or by its place, if only the size differs, as it may for a slow solution. */
static const row *find_row(const comparison *step, const comparison *whole, size_t index)
{
    const char *name = whole->rows[index].name.bytes;
    for (const row *one = step->rows; one < step->rows + step->count; one++)
        if (strcmp(one->name.bytes, name) == 0)
            return one;
    const bool alike = step->count == whole->count && strncmp(step->rows[index].name.bytes, name,
                                                              (size_t)(basename(name) - name)) == 0;
    return alike ? &step->rows[index] : NULL;
}

static void note_declared(range *r, const comparison *step)
{
    for (size_t i = 0; i < r->result->count; i++) {
        const row *one = find_row(step, r->result, i);
        if (!one || !isfinite(one->change))
            continue;
        const bool allowed = row_is_allowed(step, one);
        update_declared(&r->declared[i].time, &one->log_ratio, allowed,
                        one->high < 0 || one->change < -step->threshold);
        update_declared(&r->declared[i].memory, &one->memory_log_ratio, allowed, true);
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

/* Moves the most serious row out of the comparison: the first, or the worst of regressions. */
static row take_worst_row(comparison *step)
{
    row *worst = step->rows;
    for (row *one = step->rows; one < step->rows + step->count; one++)
        if (one->status > worst->status ||
            (one->status == worst->status && row_is_regression(one) && one->change > worst->change))
            worst = one;
    row taken = *worst;
    *worst = (row){0};
    if (worst != step->rows)
        text_format(&taken.detail, "%sthis is for %s", taken.detail.size > 0 ? "; " : "",
                    taken.name.bytes);
    return taken;
}

/* Gives the first pending commit its row, from that comparison. */
static void add_commit(range *r, built_commit *built, comparison *step, size_t count)
{
    commit_row *added = &r->result->commits[r->result->commit_count++];
    set_to_first_word(&added->commit, r->pending.bytes);
    text_add(&added->subject, r->pending.bytes + added->commit.size + 1);
    note_declared(r, step);
    row *one = &added->row;
    *one = take_worst_row(step);
    say_progress("commit %zu of %zu: %.*s, %s", r->result->commit_count, count, SHORT_HASH,
                 added->commit.bytes, row_status_words(one));
    const char *working = r->working->copy.commit.bytes;
    if (strcmp(working, r->reached.bytes) != 0 && isfinite(one->change))
        text_format(&one->detail,
                    "%scompared with %.*s, so this includes the failed commits after that",
                    one->detail.size > 0 ? "; " : "", SHORT_HASH, working);
    set_to_first_word(&r->reached, added->commit.bytes);
    if (built->side.built && !row_is_broken(one)) {
        r->working = built;
        text_clear(&r->allowed);
        text_add(&r->allowed, r->result->allowed);
    }
}

/* Measures the first pending commit. */
static pg_status take_step(range *r, size_t count, pg_error *error)
{
    const git_checkout *checkout = r->options.checkout;
    CLEANUP(text_free) text commit = {0}, parent = {0};
    set_to_first_word(&commit, r->pending.bytes);
    PG_TRY(git_find_parent(checkout, commit.bytes, &parent, error));
    PG_TRY(git_allowed_regressions(checkout->top.bytes, parent.bytes, commit.bytes, &r->allowed,
                                   error));
    built_commit *built = &r->end;
    if (strcmp(commit.bytes, r->options.commits[NEW]) != 0) {
        built = &r->others[r->working == &r->others[0]];
        PG_TRY(build_commit(r, commit.bytes, built, error));
    }
    method_options options = r->options;
    options.seconds = COMMIT_SECONDS;
    CLEANUP(comparison_free) comparison step = comparison_like(r->result, NULL, NULL);
    step.allowed = text_string(&r->allowed);
    step.others = count - 1;
    step.profile = NULL;
    PG_TRY(compare_with_working(r, built, &options, &step, error));
    add_commit(r, built, &step, count);
    return PG_OK;
}

/* ---- The whole ---------------------------------------------------------------------------- */

/* The ends go first, for they show which files belong to the solution. */
static pg_status compare_ends(range *r, pg_error *error)
{
    const git_checkout *checkout = r->options.checkout;
    const char *end = r->options.commits[NEW];
    size_t count;
    PG_TRY(find_start(r, error));
    if (r->options.own_build) /* it can depend on files that it never opens */
        text_add_item(&r->sources, ".");
    else if (!is_folder(r->options.solutions->solutions->path))
        text_add_item(&r->sources, checkout->path.bytes);
    PG_TRY(list_pending(r, &count, error));
    PG_TRY(git_list_changes(checkout, r->reached.bytes, end, &r->changed, error));
    PG_TRY(build_commit(r, end, &r->end, error));
    PG_TRY(build_commit(r, r->reached.bytes, r->working, error));
    PG_TRY(list_pending(r, &count, error));
    return compare_with_working(r, &r->end, &r->options, r->result, error);
}

pg_status compare_range(const method_options *options, comparison *result, pg_error *error)
{
    CLEANUP(range_free) range r = {*options, result};
    r.working = &r.others[0];
    r.options.changed = &r.changed;
    r.options.sources = &r.sources;
    r.options.confirm = !options->instructions; /* one noisy run must not blame a commit */
    text_add(&r.allowed, result->allowed);
    result->commits = allocate(MAX_COMMITS, sizeof *result->commits);
    PG_TRY(compare_ends(&r, error));
    r.declared = allocate(result->count, sizeof *r.declared);
    size_t count;
    for (;;) {
        PG_TRY(list_pending(&r, &count, error));
        if (r.pending.size == 0)
            break;
        PG_TRY(take_step(&r, count, error));
    }
    if (count == 0)
        comparison_note(result, "No commit of the range changes the solution's files.");
    return excuse_declared(&r, error);
}
