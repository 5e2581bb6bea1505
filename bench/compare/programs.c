/* Comparing two commands or two solutions. A solution may come from a commit. */
#include <unistd.h>

#include "compare/runs.h"
#include "compare/side.h"
#include "profile/profile.h"
#include "support/interrupt.h"

pg_status compare_programs(const method_options *options, comparison *result, pg_error *error)
{
    CLEANUP(subject_close_pointer)
    subject *earlier = subject_open_command(options->commands[OLD], &options->settings),
            *later = subject_open_command(options->commands[NEW], &options->settings);
    subject *const sides[SIDES] = {earlier, later};
    PG_TRY(compare_runs(sides, options, result, error));
    if (result->profile)
        profile_runs(sides, options, result);
    return PG_OK;
}

/* ---- One solution and its old side -------------------------------------------------------- */

/* Going through the roster of the new side. */
typedef struct pairing {
    method_options options;
    comparison *whole;
    solution_side operands[SIDES];
    pg_error failure; /* what cut the comparison of a lone solution short */
    roster earlier;   /* the solutions of the old folder */

    /* For the solution whose turn it is. */
    solution_side where[SIDES]; /* the old one has no path if the solution was added */
    comparison *result;         /* the whole, or for one of several the part */
    comparison part;
    text old_shown;
    text row_prefix;
} pairing;

/* The only row of a solution that cannot be timed. */
static row *untimed_row(const pairing *p)
{
    if (p->result->count == 0) {
        comparison_reserve(p->result, 1);
        text_add(&comparison_add(p->result, text_string(&p->row_prefix))->name, "run");
    }
    return p->result->rows;
}

/* A side that cannot be built gets a row that says why. */
static pg_status open_side(const pairing *p, int side, subject **built, pg_error *error)
{
    const solution_side *where = &p->where[side];
    CLEANUP(text_free) text doubt = {0}, build_errors = {0};
    method_options options = p->options;
    options.build_errors = &build_errors;
    pg_status status;
    if (!where->copy)
        status = side_build(where, &options, built, error);
    else if (access(where->path, F_OK) == 0)
        status = side_build_and_verify(where, &options, built, &doubt, error);
    else
        status = PG_FAIL(error, PG_BAD_INPUT, "that commit has no such file");
    if (where->copy)
        side_hide_copy(where, &build_errors);
    fputs(text_string(&build_errors), stderr);
    if (doubt.size > 0) {
        row_refuse_side(untimed_row(p), side, ROW_INVALID, doubt.bytes);
        return PG_FAIL(error, PG_SYSTEM, "%s", doubt.bytes);
    }
    if (status == PG_BAD_INPUT) {
        row_fail(untimed_row(p), side, error->message);
        p->whole->unbuilt |= !where->copy && !p->options.several;
    } else if (status != PG_OK) {
        row_refuse_side(untimed_row(p), side, ROW_INVALID, error->message);
    }
    return status;
}

static void add_notes(subject *const sides[SIDES], comparison *result)
{
    const bool driven[SIDES] = {subject_about(sides[OLD])->driven,
                                subject_about(sides[NEW])->driven};
    if (driven[OLD] || driven[NEW])
        comparison_note(result, "Only the function of %s%s%s was run, through our driver.",
                        driven[OLD] ? result->sides[OLD] : "",
                        driven[OLD] && driven[NEW] ? " and of " : "",
                        driven[NEW] ? result->sides[NEW] : "");
    const text *warnings = &subject_about(sides[NEW])->warnings;
    for (const char *warning = NULL; (warning = text_next_item(warnings, warning));)
        comparison_note(result, "In %s, %s", result->sides[NEW], warning);
    if (!subject_about(sides[OLD])->language || !subject_about(sides[NEW])->language)
        comparison_note(result, "The layout of an executable's code can change its time by "
                                "10%% or more. Name the source files to rule that out.");
}

/* The sides are built again, so that what was timed is as the judge would build it. */
static void profile_pair(const solution_side where[SIDES], subject *const timed[SIDES],
                         method_options options, const comparison *result)
{
    if (!profile_accepts(timed[NEW], result->profile) ||
        !profile_accepts(timed[OLD], result->profile))
        return;
    options.purpose = BUILD_TO_PROFILE;
    CLEANUP(subject_close_pointer) subject *earlier = NULL, *later = NULL;
    pg_error error;
    if (side_build(&where[NEW], &options, &later, &error) == PG_OK &&
        side_build(&where[OLD], &options, &earlier, &error) == PG_OK)
        profile_runs((subject *const[]){earlier, later}, &options, result);
    else
        profile_note_failure(where[NEW].shown, &error, result->profile);
}

static const char *find_namesake(const roster *among, const char *path)
{
    for (size_t i = 0; i < among->count; i++)
        if (strcmp(basename(among->solutions[i].path), basename(path)) == 0)
            return among->solutions[i].path;
    return NULL;
}

/* One of several is compared with the old solution of its name, and its rows start with that. */
static void start_turn(pairing *p, const solution *one)
{
    memcpy(p->where, p->operands, sizeof p->where);
    p->result = p->whole;
    if (!p->options.several)
        return;
    solution_side *old = &p->where[OLD];
    text_clear(&p->old_shown);
    text_format(&p->old_shown, "%s/%s", old->shown, basename(one->path));
    *old = (solution_side){find_namesake(&p->earlier, one->path), p->old_shown.bytes, old->copy};
    p->where[NEW] = (solution_side){one->path, one->path};
    text_clear(&p->row_prefix);
    text_format(&p->row_prefix, "%s/", basename(one->path));
    p->options.row_prefix = p->row_prefix.bytes;
    p->part = comparison_like(p->whole, old->shown, one->path);
    p->part.solution = one->name;
    p->result = &p->part;
}

static pg_status build_new_side(void *user, solution *one, pg_error *error)
{
    start_turn(user, one);
    return open_side(user, NEW, &one->judged, error);
}

/* With nothing to compare it with, the new side must still answer rightly. */
static pg_status compare_with_old_side(void *user, solution *one, pg_error *error)
{
    const pairing *p = user;
    CLEANUP(subject_close_pointer) subject *earlier = NULL;
    if (!p->where[OLD].path)
        untimed_row(p)->status = ROW_ADDED;
    else
        open_side(p, OLD, &earlier, error);
    subject *const sides[SIDES] = {earlier, one->judged};
    PG_TRY(compare_runs(sides, &p->options, p->result, error));
    if (!earlier)
        return PG_OK;
    add_notes(sides, p->result);
    if (p->result->profile)
        profile_pair(p->where, sides, p->options, p->result);
    return PG_OK;
}

/* Moves the rows over, and the notes that are new. */
static void absorb(comparison *whole, comparison *part)
{
    for (size_t i = 0; i < part->count; i++)
        whole->rows[whole->count++] = part->rows[i];
    for (const char *note = NULL; (note = text_next_item(&part->notes, note));)
        text_add_new_item(&whole->notes, note);
    part->count = 0;
    comparison_free(part);
}

static void record(void *user, solution *one)
{
    pairing *p = user;
    const bool was_built = one->judged != NULL;
    solution_close(one);
    if (interrupt_signal()) {
        comparison_free(&p->part);
        return;
    }
    if (one->untried)
        start_turn(p, one);
    if (was_built && !p->options.several) {
        p->failure = one->trouble;
    } else if (one->untried || (was_built && one->trouble.status != PG_OK)) {
        for (row *r = untimed_row(p); r < p->result->rows + p->result->count; r++)
            row_refuse(r, ROW_INVALID, one->trouble.message);
    } else if (!was_built && p->options.sources) { /* a range must learn the old side's files */
        CLEANUP(subject_close_pointer) subject *earlier = NULL;
        open_side(p, OLD, &earlier, &(pg_error){PG_OK});
    }
    for (int side = OLD; side < SIDES; side++)
        for (size_t i = 0; p->where[side].copy && p->where[side].path && i < p->result->count; i++)
            side_hide_copy(&p->where[side], &p->result->rows[i].detail);
    if (p->options.several)
        absorb(p->whole, &p->part);
}

/* ---- The whole roster --------------------------------------------------------------------- */

static void pairing_free(pairing *p)
{
    roster_free(&p->earlier);
    text_free(&p->old_shown);
    text_free(&p->row_prefix);
}

static pg_status compare_roster(pairing *p, pg_error *error)
{
    roster *current = p->options.solutions;
    const solution_side *old = &p->operands[OLD];
    if (p->options.several) {
        /* If a commit has no solution in the folder, all of them were added. */
        const pg_status status =
            roster_fill(&p->earlier, &(command_line){&old->path, 1}, &p->options.settings, error);
        if (status != PG_BAD_INPUT || !old->copy)
            PG_TRY(status);
        comparison_reserve(p->whole, current->count * PG_MAX_N + p->earlier.count);
    }
    roster_run(current, &(roster_task){p, compare_with_old_side, record, .build = build_new_side});
    for (const solution *one = p->earlier.solutions; one < p->earlier.solutions + p->earlier.count;
         one++)
        if (!find_namesake(current, one->path))
            comparison_add(p->whole, basename(one->path))->status = ROW_REMOVED;
    for (left_out_entry out = {0}; left_out_next(&current->left_out, &out);)
        comparison_note(p->whole, "Left out: %s: %s", out.path, out.reason);
    PG_TRY(interrupt_check(error));
    return pg_error_copy(error, &p->failure);
}

pg_status compare_solutions(const method_options *options, comparison *result, pg_error *error)
{
    git_copy copies[SIDES] = {{0}};
    text paths[SIDES] = {{0}};
    CLEANUP(pairing_free) pairing p = {*options, result};
    solution_side *where = p.operands;
    pg_status status = PG_OK;
    for (int side = OLD; side < SIDES && status == PG_OK; side++) {
        where[side] = (solution_side){result->sides[side], result->sides[side]};
        if (!options->commits[side])
            continue;
        status = git_copy_create(options->checkout, options->commits[side], &copies[side], error);
        text_format(&paths[side], "%s/%s", text_string(&copies[side].tree),
                    options->checkout->path.bytes);
        where[side] = (solution_side){paths[side].bytes, result->sides[side], &copies[side]};
    }
    if (status == PG_OK)
        status = compare_roster(&p, error);
    for (int side = OLD; side < SIDES; side++) {
        git_copy_remove(&copies[side]);
        text_free(&paths[side]);
    }
    return status;
}
