/* Comparing two commands or two solutions. A solution may come from a commit. */
#include "compare/runs.h"
#include "compare/search.h"
#include "compare/side.h"
#include "subject/variant.h"
#include "support/interrupt.h"

pg_status compare_programs(const method_options *options, comparison *result, pg_error *error)
{
    CLEANUP(subject_close_pointer)
    subject *earlier = subject_open_command(options->commands[OLD], &options->settings),
            *later = subject_open_command(options->commands[NEW], &options->settings);
    subject *const sides[SIDES] = {earlier, later};
    PG_TRY(compare_runs(sides, options, result, error));
    PG_TRY(search_worst_file(sides, options, result, error));
    if (result->profile)
        profile_runs(sides, options, result);
    return PG_OK;
}

/* ---- Solutions ---------------------------------------------------------------------------- */

/* Going through the roster of the new side. */
typedef struct pairing {
    method_options options;
    comparison *whole;
    const char *operands[SIDES]; /* the paths that stand for the two sides */
    git_copy copies[SIDES];      /* with --rev */
    roster earlier;              /* the solutions of the old folder */
    text paired;                 /* a list: the paths of those that the new folder has too */
    pg_error failure;            /* what cut the comparison of a lone solution short */

    /* For the solution whose turn it is: */
    solution_side sides[SIDES];
    comparison part; /* its own rows, if it is one of several */
    text row_prefix;
} pairing;

static void pairing_free(pairing *p)
{
    for (int side = OLD; side < SIDES; side++) {
        side_free(&p->sides[side]);
        git_copy_remove(&p->copies[side]);
    }
    roster_free(&p->earlier);
    text_free(&p->paired);
    text_free(&p->row_prefix);
}

static const char *find_namesake(const roster *among, const char *path)
{
    for (size_t i = 0; i < among->count; i++)
        if (strcmp(basename(among->solutions[i].path), basename(path)) == 0)
            return among->solutions[i].path;
    return "";
}

/* Finds the sides of the operand or, if `one` is not NULL, of that solution in it. */
static pg_status find_sides(pairing *p, const solution *one, pg_error *error)
{
    const method_options *o = &p->options;
    const char *shown = one ? one->path : p->operands[NEW];
    if (!o->rev) {
        const char *old = one ? find_namesake(&p->earlier, one->path) : p->operands[OLD];
        for (int side = OLD; side < SIDES; side++) {
            side_free(&p->sides[side]);
            text_add(&p->sides[side].path, side == OLD ? old : shown);
            text_add(&p->sides[side].shown, side == OLD ? old : shown);
            p->sides[side].variant = side == OLD ? o->old_variant : o->settings.variant;
        }
        return PG_OK;
    }
    CLEANUP(text_free) text path = {0};
    if (!one || strcmp(o->checkout->path.bytes, ".") != 0)
        text_format(&path, "%s%s", o->checkout->path.bytes, one ? "/" : "");
    text_add(&path, one ? basename(one->path) : "");
    PG_TRY(side_find(&p->sides[NEW], &p->copies[NEW], path.bytes, NULL, shown, o, error));
    return side_find(&p->sides[OLD], &p->copies[OLD], path.bytes, o->rev, shown, o, error);
}

static void name_side(const pairing *p, int side, const char *path, comparison *result)
{
    CLEANUP(text_free) text name = {0};
    text_add(&name, path);
    variant_add_to_name(p->sides[side].variant, &name);
    comparison_name_side(result, side, text_string(&name));
}

/* The rows of one of several solutions start with its name and its variant. */
static void start_part(pairing *p, const solution *one)
{
    text_clear(&p->row_prefix);
    text_add(&p->row_prefix, basename(one->path));
    variant_add_to_name(&one->variant, &p->row_prefix);
    text_add(&p->row_prefix, "/");
    p->options.row_prefix = p->row_prefix.bytes;
    p->part = comparison_like(p->whole, NULL, one->label.bytes);
    name_side(p, OLD, text_string(&p->sides[OLD].shown), &p->part);
    p->part.solution = one->name;
}

static pg_status build_sides(void *user, solution *one, pg_error *error)
{
    pairing *p = user;
    if (p->options.several) {
        p->options.old_variant = p->options.settings.variant = &one->variant;
        PG_TRY(find_sides(p, p->options.folders ? one : NULL, error));
        text_add_item(&p->paired, basename(text_string(&p->sides[OLD].path)));
        start_part(p, one);
    }
    side_open(&p->sides[NEW], &p->options);
    if (p->sides[NEW].built)
        side_open(&p->sides[OLD], &p->options);
    return PG_OK;
}

static pg_status compare_built_sides(void *user, solution *one, pg_error *error)
{
    (void)one;
    pairing *p = user;
    return compare_sides((const solution_side *const[]){&p->sides[OLD], &p->sides[NEW]},
                         &p->options, p->options.several ? &p->part : p->whole, error);
}

/* Moves the rows of one of several solutions to the whole, and the notes that are new. */
static void record(void *user, solution *one)
{
    pairing *p = user;
    comparison *part = &p->part;
    if (!p->options.several) {
        p->failure = one->trouble;
        return;
    }
    if (one->trouble.status == PG_BAD_INPUT && p->sides[NEW].path.size == 0) {
        comparison_note(p->whole, "Left out: %s: git ignores it", one->label.bytes);
        return;
    }
    if (!part->method) {
        text_add_item(&p->paired, basename(one->path));
        start_part(p, one);
    }
    if (one->trouble.status != PG_OK)
        for (row *r = untimed_row(&p->options, part); r < part->rows + part->count; r++)
            row_refuse(r, ROW_INVALID, one->trouble.message);
    for (size_t i = 0; i < part->count; i++)
        p->whole->rows[p->whole->count++] = part->rows[i];
    for (const char *note = NULL; (note = text_next_item(&part->notes, note));)
        text_add_new_item(&p->whole->notes, note);
    part->count = 0;
    comparison_free(part);
    *part = (comparison){0};
}

/* If a commit has no solution in the folder, all of them were added. */
static pg_status list_earlier(pairing *p, pg_error *error)
{
    const char *folder = text_string(&p->sides[OLD].path);
    const pg_status status =
        roster_list(&p->earlier, &(command_line){&folder, 1}, &p->options.settings, error);
    return status == PG_BAD_INPUT && p->options.rev ? PG_OK : status;
}

/* If the commit has none of a folder's solutions, there was nothing to compare them with. */
static void explain_absence(comparison *whole)
{
    for (size_t i = 0; i < whole->count; i++)
        if (whole->rows[i].status != ROW_ADDED && whole->rows[i].status != ROW_REMOVED)
            return;
    for (row *one = whole->rows; one < whole->rows + whole->count; one++)
        if (one->status == ROW_ADDED)
            row_refuse_side(one, OLD, ROW_NO_BASE, "that commit has no such file");
}

pg_status compare_solutions(const method_options *options, comparison *result, pg_error *error)
{
    CLEANUP(pairing_free) pairing p = {*options, result, {result->sides[OLD], result->sides[NEW]}};
    for (int side = SIDES; options->rev && side-- > OLD;)
        PG_TRY(git_copy_fill(&p.copies[side], options->checkout, options->commits[side], error));
    PG_TRY(find_sides(&p, NULL, error));
    for (int side = OLD; side < SIDES; side++)
        name_side(&p, side, p.sides[side].shown.bytes, result);
    roster *current = options->solutions;
    if (options->folders)
        PG_TRY(list_earlier(&p, error));
    if (options->several)
        comparison_reserve(result, current->count * MAX_RUN_ROWS + p.earlier.count);

    roster_run(current, &(roster_task){&p, compare_built_sides, record, .build = build_sides});
    for (size_t i = 0; i < p.earlier.count; i++) {
        const char *name = basename(p.earlier.solutions[i].path);
        if (!text_has_item(&p.paired, name))
            comparison_add(result, name)->status = ROW_REMOVED;
        text_add_new_item(&p.paired, name);
    }
    for (left_out_entry out = {0}; left_out_next(&current->left_out, &out);)
        comparison_note(result, "Left out: %s: %s", out.path, out.reason);
    if (options->rev)
        explain_absence(result);
    if (options->rev && !options->own_build &&
        (result->unbuilt || strcmp(comparison_verdict(result), "crash") == 0))
        comparison_note(
            result, "The new side is a copy of the checkout, without the files that git ignores.");
    PG_TRY(interrupt_check(error));
    return pg_error_copy(error, &p.failure);
}
