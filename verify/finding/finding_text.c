#include "verify/finding/finding_text.h"

#include <inttypes.h>
#include <string.h>

#include "subject/answers.h"
#include "text/explanation.h"
#include "text/list.h"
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

/*
 * Of a long input, shows the cases that lead up to the wrong answer. For any other verdict it shows
 * the first cases, to match the output below them.
 */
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

/*
 * Where to start showing stderr: at a sanitizer's report, or else near the line that the headline
 * quotes, or else near the end.
 */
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
        /* After a crash or a limit, stdout may be debug text whose answers were yet to be written.
         */
        const char *stdout_title =
            run->verdict == VERDICT_BAD_OUTPUT ? "Actual, on stdout" : "Its stdout";
        add_printed(process->output_from_file ? "Actual, in the file at OUTPUT_PATH" : stdout_title,
                    &process->output, 0, out);
        add_printed("Its stdout, which does not count", &process->stdout_text, 0, out);
    }
    add_printed("Its stderr", &process->stderr_text, first_line_to_show(run), out);
}

/* ---- Remarks and reasons ------------------------------------------------------------------ */

static bool answers_only_the_first(const attempt *shown)
{
    const text *output = &shown->run.process.output;
    text unused = {0};
    pg_winner answer;
    const bool one_answer = answers_parse(output->bytes, output->size, &answer, 1, &unused);
    text_free(&unused);
    return shown->run.verdict == VERDICT_BAD_OUTPUT && shown->count > 1 && one_answer &&
           shown->has_expected && answer == shown->expected[0];
}

static void add_sanitizers(const finding *f, text *out)
{
    if (f->complaint.size > 0)
        text_format(out, "Built with sanitizers, it %s\n", f->complaint.bytes);
    else if (f->shown.sanitized && f->shown.run.verdict == VERDICT_CRASH)
        text_add(out, "This is the build with sanitizers; a plain build may hide the fault behind "
                      "right answers.\n");
    else if (f->shown.sanitized)
        text_add(out, "This is the build with sanitizers, in which new memory holds garbage. Look "
                      "for memory that is read before it is set.\n");
}

static void add_remarks(const finding *f, const investigation *how, text *out)
{
    const subject_traits *about = subject_about(how->suspect);
    const pg_perm *position = failing_case(f);
    if (f->source_file.size > 0) {
        text_add(out, "It was found in ");
        text_add_printable(out, f->source_file.bytes, f->source_file.size);
        if (f->source_case > 0)
            text_format(out, ", case %" PRIu64, f->source_case);
        text_add(out, ".\n");
    }
    if (answers_only_the_first(&f->shown))
        text_add(out, "It answers only the first case.\n");
    else if (f->depends_on_place)
        text_format(out,
                    "The last case passes alone, and fails after %zu copies of itself: the fault "
                    "depends on the place in the batch.\n",
                    f->shown.count - 1);
    else if (f->passes_alone)
        text_add(out, "The last case passes alone, and fails after the cases before it. Look for "
                      "state that is left over between cases.\n");
    if (!how->among_solvers && (position->n > PG_JUDGE_MAX_N || pg_perm_is_increasing(position)))
        text_add(out, "The judge never sends such a case.\n");
    text_add(out, text_string(&f->notes));
    text_add(out, text_string(&f->shown.run.hint));
    if (f->cannot_start)
        text_format(out, "%s\n", about->simplest_hint);
    if (f->flaky && how->asked->threads > 1 && about->threads_hint)
        text_format(out, "%s Try -j 1.\n", about->threads_hint);
}

static void add_reason(const finding *f, const subject_list *confirmers, text *out)
{
    const pg_perm *position = failing_case(f);
    if (confirmers->count == 0 || f->shown.run.verdict != VERDICT_WRONG_ANSWER ||
        position->n > EXPLAINED_N)
        return;
    pg_context *context;
    const subject *by = confirmers->items[0];
    const pg_options options = {subject_solver(by), subject_about(by)->settings.isa};
    if (pg_context_create(&options, &context, NULL) != PG_OK ||
        explain_position(context, position, NULL, "  ", out, NULL) != PG_OK)
        text_clear(out); /* the finding stands without it */
    pg_context_destroy(context);
}

static void add_confirmation(const subject *suspect, const subject_list *confirmers, text *out)
{
    text_add(out, subject_about(suspect)->reference ? "\nIt is the odd one out against "
                                                    : "\nThe expected answer is confirmed by ");
    text labels = {0};
    for (size_t i = 0; i < confirmers->count; i++)
        text_add_item(&labels, subject_about(confirmers->items[i])->label);
    text_add_joined(out, &labels, NULL);
    text_free(&labels);
    text_add(out, ".\n");
}

static void add_files(const finding *f, const investigation *how, text *out)
{
    const text *original = &f->original_path;
    text suffixes = {0};
    finding_add_suffixes(f, how, &suffixes);
    text_add(out, "\nSaved:  ");
    text_add_printable(out, f->path.bytes, f->path.size);
    text_format(out, suffixes.size > 0 ? " (and %s)\n" : "%s\n", text_string(&suffixes));
    text_free(&suffixes);
    if (original->size > 0 && strcmp(original->bytes, f->path.bytes) != 0) {
        text_add(out, "        ");
        text_add_printable(out, original->bytes, original->size);
        text_add(out, " (before shrinking)\n");
    }
    text_format(out, "Replay: %s\n", text_string(&f->replay));
    if (f->run_line.size > 0)
        text_format(out, "%s %s\n", f->run_debugs ? "Debug: " : "Run:   ", f->run_line.bytes);
}

void finding_write_message(finding *f, const investigation *how, const subject_list *confirmers)
{
    text *out = &f->message;
    attempt_add_headline(&f->shown, subject_about(how->suspect)->label, out);
    text_add(out, "\n");
    add_sanitizers(f, out);
    text_format(out, f->cause.size > 0 ? "%s\n" : "%s", text_string(&f->cause));
    growth_describe(f->growth, "", out);
    if (f->flaky)
        text_format(out, "This %s did not happen when the same input was run again.\n",
                    verdict_name(f->shown.run.verdict));
    text_add(out, "\n");
    add_input(f, out);
    add_streams(&f->shown.run, out);
    add_remarks(f, how, out);
    if (confirmers->count > 0 && f->shown.run.verdict == VERDICT_WRONG_ANSWER)
        add_confirmation(how->suspect, confirmers, out);
    add_reason(f, confirmers, &f->reason);
    text_add(out, text_string(&f->reason));
    if (f->path.size > 0)
        add_files(f, how, out);
}
