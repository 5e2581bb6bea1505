#include "verify/folder/folder.h"

#include <inttypes.h>
#include <stdio.h>

#include "game/random.h"
#include "process/words.h"
#include "subject/languages/entry.h"
#include "support/clock.h"
#include "support/interrupt.h"

/* One file timed twice can differ by a fifth, so times share a rank unless they differ by more. */
#define CLEAR_GAP 1.3
/* From the fastest to the slowest of one rank, however close those between them are. */
#define WIDEST_RANK 2.0
#define LAUNCH_NOISE 0.005

/* ---- Each solution's turn ----------------------------------------------------------------- */

folder_row *folder_row_of(const folder_run *run, const solution *one)
{
    return &run->all.rows[one - run->solutions->solutions];
}

/* It has the solution's file name, and a hash of its path and variant to tell equal names apart. */
void folder_add_own_path(const char *parent, const solution *one, text *path)
{
    text_format(path, "%s/%.200s-%06" PRIx64, parent, basename(one->path),
                pg_hash_bytes(0, one->label.bytes, one->label.size) >> 40);
}

checker folder_checker(folder_run *run, const solution *one)
{
    const bool lone = roster_is_lone(run->solutions);
    run->turn = *run->asked;
    if (!lone) {
        text_clear(&run->out);
        folder_add_own_path(request_out(run->asked), one, &run->out);
        run->turn.out = run->out.bytes;
    }
    return (checker){&run->turn, one->judged, one->sanitized, &folder_row_of(run, one)->report,
                     .announces = lone};
}

static void record(void *user, solution *one)
{
    const folder_run *run = user;
    folder_row *row = folder_row_of(run, one);
    report *r = &row->report;
    row->path = one->label.bytes;
    CLEANUP(text_free) text later = r->warnings;
    r->warnings = (text){0};
    words_add_list(&r->warnings, &one->warnings);
    words_add_list(&r->warnings, &later);
    if (!r->command[0]) { /* its plan never started */
        report_start(r, run->asked);
        report_set_solution(r, &(subject_traits){.settings = run->asked->settings});
        r->subject_count = 1;
        text_add_plain(&r->subjects[0].name, one->label.bytes);
    }
    report_set_field(r, "build", build_json(&one->variant, one->toolchain.bytes));
    report_settle(r, &one->trouble);
    if (solution_trouble_verdict(one) == VERDICT_BUILD_ERROR) {
        const subject_settings *settings = &run->solutions->settings;
        CLEANUP(source_set_free) source_set sources = {0};
        CLEANUP(text_free) text names = {0};
        source_set_read(one->path, settings->members, settings->entry, &sources, NULL);
        for (const source_file *file = sources.files; file < sources.end; file++)
            text_add_item(&names, text_string(&file->name));
        report_set_build_error(r, &one->build_errors, &names);
    }
    if (r->verdict != VERDICT_PASS)
        solution_close(one);
    roster_say_turn(run->solutions, one, verdict_name(r->verdict));
}

void folder_examine(folder_run *run, roster_task task)
{
    roster *solutions = run->solutions;
    run->started_at = clock_now();
    run->all = (folder_report){.count = solutions->count,
                               .rows = allocate(solutions->count, sizeof(folder_row)),
                               .left_out = &solutions->left_out};
    task.user = run;
    task.record = record;
    roster_run(solutions, &task);
}

/* ---- The table ---------------------------------------------------------------------------- */

/* The parts of the table, from the top. */
typedef enum group {
    GROUP_RANKED,
    GROUP_UNTIMED, /* passed, but was not timed */
    GROUP_FAILED,
    GROUP_NOT_BUILT,
    GROUP_NO_VERDICT,
} group;

static group group_of(const folder_row *row)
{
    switch (row->report.verdict) {
    case VERDICT_PASS:
        return row->timed_seconds > 0 ? GROUP_RANKED : GROUP_UNTIMED;
    case VERDICT_BUILD_ERROR:
        return GROUP_NOT_BUILT;
    case VERDICT_INCOMPLETE:
        return GROUP_NO_VERDICT;
    default:
        return GROUP_FAILED;
    }
}

static int in_table_order(const void *left, const void *right)
{
    const folder_row *a = left;
    const folder_row *b = right;
    if (group_of(a) != group_of(b))
        return group_of(a) < group_of(b) ? -1 : 1;
    if (group_of(a) == GROUP_RANKED && a->timed_seconds != b->timed_seconds)
        return a->timed_seconds < b->timed_seconds ? -1 : 1;
    return strverscmp(a->path, b->path);
}

/* The ratio of two rows' times. Adding the noise of a launch to both keeps tiny times level. */
static double slowdown(const folder_row *earlier, const folder_row *later)
{
    return (later->timed_seconds + LAUNCH_NOISE) / (earlier->timed_seconds + LAUNCH_NOISE);
}

/* Ranks the rows from `first` to `last`. They share one rank, or are split at their widest gap. */
// NOLINTNEXTLINE(misc-no-recursion): each call has fewer rows
static void assign_ranks(folder_row *rows, size_t first, size_t last)
{
    size_t before_gap = first;
    for (size_t i = first; i < last; i++)
        if (slowdown(&rows[i], &rows[i + 1]) > slowdown(&rows[before_gap], &rows[before_gap + 1]))
            before_gap = i;
    if (first < last && (slowdown(&rows[before_gap], &rows[before_gap + 1]) > CLEAR_GAP ||
                         slowdown(&rows[first], &rows[last]) > WIDEST_RANK)) {
        assign_ranks(rows, first, before_gap);
        assign_ranks(rows, before_gap + 1, last);
        return;
    }
    for (size_t i = first; i <= last; i++)
        rows[i].rank = (unsigned)first + 1;
}

void folder_rank(folder_report *f)
{
    qsort(f->rows, f->count, sizeof *f->rows, in_table_order);
    f->verdict = VERDICT_PASS;
    size_t ranked = 0;
    for (size_t i = 0; i < f->count; i++) {
        folder_row *row = &f->rows[i];
        if (group_of(row) == GROUP_RANKED)
            ranked++;
        else
            row->timed_seconds = 0;
        if (f->verdict == VERDICT_PASS)
            f->verdict = row->report.verdict;
    }
    if (ranked > 0)
        assign_ranks(f->rows, 0, ranked - 1);
    if (f->verdict == VERDICT_PASS && interrupt_signal())
        f->verdict = VERDICT_INCOMPLETE;
}

static json_t *name_json(const char *path)
{
    return string_of_bytes(path, strlen(path));
}

static json_t *row_json(const folder_row *row)
{
    json_t *json = report_as_json(&row->report);
    json_t *program = json_object_get(json, "program");
    json_object_set_new(program, "timed_seconds",
                        row->rank ? json_real(row->timed_seconds) : json_null());
    json_object_set_new(json, "name", name_json(row->path));
    json_object_set_new(json, "rank", row->rank ? json_integer(row->rank) : json_null());
    return json;
}

json_t *left_out_json(const text *left_out)
{
    json_t *entries = json_array();
    for (left_out_entry one = {0}; left_out_next(left_out, &one);)
        json_array_append_new(entries, json_pack("{s:o, s:o}", "name", name_json(one.path),
                                                 "reason", name_json(one.reason)));
    return entries;
}

static int folder_finish(const folder_report *f, const request *asked)
{
    json_t *solutions = json_array();
    for (size_t i = 0; i < f->count; i++)
        json_array_append_new(solutions, row_json(&f->rows[i]));
    json_auto_t *json = json_pack("{s:i, s:s, s:s, s:s, s:f, s:o, s:o}", "format", REPORT_FORMAT,
                                  "command", asked->command, "version", pg_version(), "verdict",
                                  verdict_name(f->verdict), "seconds", f->seconds, "solutions",
                                  solutions, "left_out", left_out_json(f->left_out));
    return report_deliver(json, asked, verdict_exit_code(f->verdict));
}

int folder_conclude(folder_run *run)
{
    folder_report *f = &run->all;
    int code;
    if (roster_is_lone(run->solutions)) {
        const solution *one = run->solutions->solutions;
        fputs(text_string(&one->build_errors), stderr);
        code = report_finish(&f->rows->report, run->asked, &one->trouble);
    } else {
        folder_rank(f);
        f->seconds = clock_now() - run->started_at;
        code = folder_finish(f, run->asked);
    }
    for (size_t i = 0; i < f->count; i++)
        report_free(&f->rows[i].report);
    free(f->rows);
    text_free(&run->out);
    return code;
}
