#include "verify/finding/finding_text.h"

#include <inttypes.h>
#include <string.h>

#include "text/explanation.h"
#include "verify/finding/finding_files.h"
#include "verify/finding/shrink.h"

#define SHOWN_CASES 8
#define SHOWN_LINES 8
#define SHOWN_COLUMNS 200
#define QUOTED_LENGTH 12 /* a shorter line may be in the headline by chance */
#define EXPLAINED_N 26   /* larger ones take seconds */

static const pg_perm *failing_case(const finding *f)
{
    return &f->shown.cases[attempt_failing_case(&f->shown)];
}

void finding_claim(const finding *f, text *out)
{
    const attempt *shown = &f->shown;
    text_add(out, subject_about(f->suspect)->label);
    if (shown->run.verdict != VERDICT_WRONG_ANSWER) {
        text_format(out, ": %s", text_string(&shown->run.detail));
        return;
    }
    text_format(out, " answers %s for ",
                pg_winner_name(shown->actual[attempt_failing_case(shown)]));
    text_add_perm(out, failing_case(f));
}

void finding_headline(const finding *f, text *out)
{
    const attempt *shown = &f->shown;
    finding_claim(f, out);
    if (shown->fact)
        text_format(out, ", but %s", shown->fact);
    else if (shown->run.verdict == VERDICT_WRONG_ANSWER)
        text_format(out, ", but %s wins",
                    pg_winner_name(shown->expected[attempt_failing_case(shown)]));
}

/* ---- The input ---------------------------------------------------------------------------- */

static const char *size_claim(const finding *f)
{
    if (f->flaky)
        return "it does not always fail";
    if (!f->minimal)
        return "the smallest found, not proven smallest";
    for (size_t i = 0; i < f->shown.count; i++)
        if (f->shown.cases[i].n > ALONE_N + 1)
            return "every smaller case passed: alone up to n = 4, and in batches from n = 5";
    return "proven smallest: every smaller size passes";
}

static void add_answers(const char *title, const pg_winner *winners, size_t first, size_t end,
                        bool more, text *out)
{
    text_format(out, "%s%s", title, first > 0 ? " ..." : "");
    for (size_t i = first; i < end; i++)
        text_format(out, " %s", pg_winner_name(winners[i]));
    text_add(out, more ? " ...\n" : "\n");
}

/* Up to a wrong answer; otherwise from the start, like the output that is shown below it. */
static void add_input(const finding *f, text *out)
{
    const attempt *shown = &f->shown;
    const bool answered = shown->run.verdict == VERDICT_WRONG_ANSWER;
    const size_t rows = f->depends_on_place && answered ? 2 : SHOWN_CASES;
    const size_t at = answered ? attempt_failing_case(shown) : 0;
    const size_t first = at < rows ? 0 : at + 1 - rows;
    const size_t end = first + rows < shown->count ? first + rows : shown->count;
    text_format(out, "Input (%s):\n  %zu\n%s", size_claim(f), shown->count,
                first > 0 ? "  ...\n" : "");
    for (size_t i = first; i < end; i++) {
        text_format(out, "  %u\n  ", shown->cases[i].n);
        text_add_perm(out, &shown->cases[i]);
        text_add(out, "\n");
    }
    text_add(out, end < shown->count ? "  ...\n" : "");
    if (shown->has_expected)
        add_answers("Expected:", shown->expected, first, end, end < shown->count, out);
    if (answered)
        add_answers("Actual:  ", shown->actual, first, end, end < shown->count, out);
}

/* ---- What it printed ---------------------------------------------------------------------- */

static const char *next_line(const char *line, const char *end)
{
    const char *feed = memchr(line, '\n', (size_t)(end - line));
    return feed ? feed + 1 : end;
}

static size_t line_length(const char *line, const char *end)
{
    const char *next = next_line(line, end);
    return (size_t)(next - line) - (next[-1] == '\n');
}

static void add_printed(const char *title, const text *printed, size_t first, text *out)
{
    if (printed->size == 0)
        return;
    text_format(out, "%s:\n%s", title, first > 0 ? "  ...\n" : "");
    const char *end = printed->bytes + printed->size;
    const char *line = printed->bytes;
    for (size_t i = 0; line < end && i < first + SHOWN_LINES; i++, line = next_line(line, end)) {
        const size_t length = line_length(line, end);
        if (i < first)
            continue;
        text_add(out, "  ");
        text_add_printable(out, line, length < SHOWN_COLUMNS ? length : SHOWN_COLUMNS);
        text_add(out, length > SHOWN_COLUMNS ? "...\n" : "\n");
    }
    text_add(out, line < end ? "  ...\n" : "");
}

/* From a sanitizer's first line, or around the line that the headline quotes, or else the end. */
static size_t first_line_to_show(const run_result *run)
{
    const text *printed = &run->process.stderr_text;
    const char *end = text_string(printed) + printed->size;
    size_t lines = 0;
    size_t wanted = SIZE_MAX;
    for (const char *line = text_string(printed); line < end; line = next_line(line, end)) {
        const size_t length = line_length(line, end);
        if (wanted == SIZE_MAX &&
            (memmem(line, length, "Sanitizer: ", strlen("Sanitizer: ")) ||
             memmem(line, length, "runtime error: ", strlen("runtime error: "))))
            return lines;
        if (wanted == SIZE_MAX && length >= QUOTED_LENGTH &&
            memmem(text_string(&run->detail), run->detail.size, line, length))
            wanted = lines < SHOWN_LINES / 2 ? 0 : lines - SHOWN_LINES / 2;
        lines++;
    }
    const size_t last = lines > SHOWN_LINES ? lines - SHOWN_LINES : 0;
    return wanted < last ? wanted : last;
}

static void add_streams(const run_result *run, text *out)
{
    const process_result *process = &run->process;
    if (run->verdict != VERDICT_WRONG_ANSWER) {
        add_printed(process->output_from_file ? "Actual, in the file at OUTPUT_PATH"
                                              : "Actual, on stdout",
                    &process->output, 0, out);
        add_printed("Its stdout, which does not count", &process->stdout_text, 0, out);
    }
    add_printed("Its stderr", &process->stderr_text, first_line_to_show(run), out);
}

/* ---- Remarks and reasons ------------------------------------------------------------------ */

static void add_remarks(const finding *f, const request *asked, text *out)
{
    const subject_traits *about = subject_about(f->suspect);
    const pg_perm *position = failing_case(f);
    if (f->source_file) {
        text_add(out, "It was found in ");
        text_add_printable(out, f->source_file, strlen(f->source_file));
        if (f->source_case > 0)
            text_format(out, ", case %" PRIu64, f->source_case);
        text_add(out, ".\n");
    }
    if (f->depends_on_place)
        text_format(out,
                    "The last case passes alone, and fails after %zu copies of itself: the fault "
                    "depends on the place in the batch.\n",
                    f->shown.count - 1);
    else if (f->passes_alone)
        text_add(out, "The last case passes alone: state is left over from the cases before it.\n");
    if (asked->solution && (position->n > PG_JUDGE_MAX_N || pg_perm_is_increasing(position)))
        text_add(out, "The judge never sends such a case.\n");
    text_add(out, text_string(&f->notes));
    text_add(out, text_string(&f->shown.run.hint));
    if (f->cannot_start)
        text_format(out, "%s\n", about->simplest_hint);
    if (f->flaky && asked->threads > 1 && about->threads_hint)
        text_format(out, "%s\n", about->threads_hint);
}

void finding_reason(const finding *f, text *out)
{
    const pg_perm *position = failing_case(f);
    if (f->confirmed_count == 0 || f->shown.run.verdict != VERDICT_WRONG_ANSWER ||
        position->n > EXPLAINED_N)
        return;
    pg_context *context;
    const subject *by = f->confirmed_by[0];
    const pg_options options = {subject_solver(by), subject_about(by)->settings.isa};
    if (pg_context_create(&options, &context, NULL) != PG_OK ||
        explain_position(context, position, "  ", out, NULL) != PG_OK)
        text_clear(out); /* the finding stands without it */
    pg_context_destroy(context);
}

static void add_confirmation(const finding *f, text *out)
{
    if (f->confirmed_count == 0 || f->shown.run.verdict != VERDICT_WRONG_ANSWER)
        return;
    text_add(out, subject_about(f->suspect)->reference ? "\nIt is the odd one out against "
                                                       : "\nThe expected answer is confirmed by ");
    for (size_t i = 0; i < f->confirmed_count; i++) {
        text_add(out, i == 0 ? "" : i + 1 < f->confirmed_count ? ", " : " and ");
        text_add(out, subject_about(f->confirmed_by[i])->label);
    }
    text_add(out, ".\n");
}

static void add_files(const finding *f, const finding_parts *parts, text *out)
{
    const text *original = &f->original_path;
    text suffixes = {0};
    finding_add_suffixes(f, &suffixes);
    text_add(out, "\nSaved:  ");
    text_add_printable(out, parts->path.bytes, parts->path.size);
    text_format(out, suffixes.size > 0 ? " (and %s)\n" : "%s\n", text_string(&suffixes));
    text_free(&suffixes);
    if (original->size > 0 && strcmp(original->bytes, parts->path.bytes) != 0) {
        text_add(out, "        ");
        text_add_printable(out, original->bytes, original->size);
        text_add(out, " (before shrinking)\n");
    }
    text_format(out, "Replay: %s\n", text_string(&parts->replay));
}

void finding_describe(const finding *f, const request *asked, const finding_parts *parts, text *out)
{
    finding_headline(f, out);
    if (f->flaky)
        text_format(out, "\nThis %s did not happen when the same input was run again.",
                    verdict_name(f->shown.run.verdict));
    text_add(out, "\n\n");
    add_input(f, out);
    add_streams(&f->shown.run, out);
    add_remarks(f, asked, out);
    add_confirmation(f, out);
    text_add(out, text_string(&parts->reason));
    if (parts->path.size > 0)
        add_files(f, parts, out);
}
