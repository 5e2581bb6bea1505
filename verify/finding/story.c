#include "verify/finding/story.h"

#include <string.h>

#include "text/explanation.h"

#define SHOWN_CASES 8
#define SHOWN_LINES 8
#define SHOWN_COLUMNS 200
#define EXPLAINED_N 26 /* larger ones take seconds */

static void add_label(const subject *who, text *out)
{
    subject_name(who, out);
    if (who->isa != PG_ISA_BEST)
        text_format(out, "/%s", pg_isa_name(who->isa));
}

void story_headline(const finding *f, text *out)
{
    const observation *seen = &f->seen;
    const size_t at = observation_culprit(seen);
    add_label(&f->suspect, out);
    if (seen->verdict != VERDICT_WRONG_ANSWER) {
        text_format(out, ": %s", text_string(&seen->run.detail));
        return;
    }
    text_format(out, " answers %s for ", pg_winner_name(seen->actual[at]));
    text_add_perm(out, &seen->cases[at]);
    if (seen->fact)
        text_format(out, ", but %s", seen->fact);
    else
        text_format(out, ", but %s wins", pg_winner_name(seen->expected[at]));
}

static void add_input(const finding *f, text *out)
{
    const observation *seen = &f->seen;
    const size_t at = observation_culprit(seen);
    const size_t first = at < SHOWN_CASES ? 0 : at + 1 - SHOWN_CASES;
    const size_t end = first + SHOWN_CASES < seen->count ? first + SHOWN_CASES : seen->count;
    text_format(out, "Input (%s):\n  %zu\n%s",
                f->flaky     ? "it does not always fail"
                : f->minimal ? "proven smallest: every smaller size passes"
                             : "the smallest found, not proven smallest",
                seen->count, first > 0 ? "  ...\n" : "");
    for (size_t i = first; i < end; i++) {
        text_format(out, "  %u\n  ", seen->cases[i].n);
        text_add_perm(out, &seen->cases[i]);
        text_add(out, "\n");
    }
    text_add(out, end < seen->count ? "  ...\n" : "");

    for (int actual = 0; actual <= (seen->verdict == VERDICT_WRONG_ANSWER); actual++) {
        text_format(out, "%s%s", actual ? "Actual:  " : "Expected:", first > 0 ? " ..." : "");
        for (size_t i = first; i < end; i++)
            text_format(out, " %s", pg_winner_name((actual ? seen->actual : seen->expected)[i]));
        text_add(out, end < seen->count ? " ...\n" : "\n");
    }
}

static const char *next_line(const char *line, const char *end)
{
    const char *feed = memchr(line, '\n', (size_t)(end - line));
    return feed ? feed + 1 : end;
}

/* The first lines of what a program printed, or the last. */
static void add_printed(const char *title, const text *printed, bool last, text *out)
{
    if (printed->size == 0)
        return;
    const char *end = printed->bytes + printed->size;
    size_t lines = 0;
    for (const char *line = printed->bytes; line < end; line = next_line(line, end))
        lines++;
    const size_t first = last && lines > SHOWN_LINES ? lines - SHOWN_LINES : 0;

    text_format(out, "%s:\n%s", title, first > 0 ? "  ...\n" : "");
    const char *line = printed->bytes;
    for (size_t i = 0; i < lines && i < first + SHOWN_LINES; i++, line = next_line(line, end)) {
        const char *next = next_line(line, end);
        const size_t length = (size_t)(next - line) - (next[-1] == '\n');
        if (i < first)
            continue;
        text_add(out, "  ");
        text_add_printable(out, line, length < SHOWN_COLUMNS ? length : SHOWN_COLUMNS);
        text_add(out, length > SHOWN_COLUMNS ? "...\n" : "\n");
    }
    text_add(out, first + SHOWN_LINES < lines ? "  ...\n" : "");
}

static void add_remarks(const finding *f, text *out)
{
    const observation *seen = &f->seen;
    const pg_perm *culprit = &seen->cases[observation_culprit(seen)];
    if (f->passes_alone)
        text_add(out, "The last case passes alone: state is left over from the cases before it.\n");
    if (!f->suspect.program)
        return;
    if (culprit->n > PG_JUDGE_MAX_N || pg_perm_is_increasing(culprit))
        text_add(out, "The judge never sends such a case.\n");
    else if (seen->count == 1 && culprit->n == PG_JUDGE_MIN_N && seen->verdict == VERDICT_CRASH)
        text_add(out, "It fails on the simplest input of all: is the command right?\n");
}

static void add_reason(const finding *f, text *out)
{
    const pg_perm *position = &f->seen.cases[observation_culprit(&f->seen)];
    if (f->backer_count == 0)
        return;
    text_add(out, f->suspect.program ? "\nThe expected answer is confirmed by "
                                     : "\nIt is the odd one out against ");
    for (size_t i = 0; i < f->backer_count; i++) {
        text_add(out, i == 0 ? "" : i + 1 < f->backer_count ? ", " : " and ");
        add_label(&f->backers[i], out);
    }
    text_add(out, ".\n");
    if (f->seen.verdict != VERDICT_WRONG_ANSWER || position->n > EXPLAINED_N)
        return;

    pg_context *context;
    const pg_options options = {.solver = f->backers[0].solver, .isa = f->backers[0].isa};
    if (pg_context_create(&options, &context, NULL) != PG_OK ||
        explain_position(context, position, "  ", out, NULL) != PG_OK)
        out->failed = true;
    pg_context_destroy(context);
}

static void add_path(const char *title, const text *path, text *out)
{
    text_add(out, title);
    text_add_printable(out, path->bytes, path->size);
}

void story_tell(const finding *f, const text *path, const text *replay, text *out)
{
    const observation *seen = &f->seen;
    story_headline(f, out);
    if (f->flaky)
        text_format(out, "\nThis %s did not happen when the same input was run again.",
                    verdict_name(seen->verdict));
    text_add(out, "\n\n");
    add_input(f, out);
    if (seen->verdict != VERDICT_WRONG_ANSWER)
        add_printed(seen->run.run.output_from_file ? "Actual, in the file at OUTPUT_PATH"
                                                   : "Actual",
                    &seen->run.run.output, false, out);
    add_printed("The end of its stderr", &seen->run.run.stderr_tail, true, out);
    add_remarks(f, out);
    add_reason(f, out);

    if (path->size == 0)
        return;
    add_path("\nSaved:  ", path, out);
    text_add(out, f->suspect.program ? " (and .ans, .out)\n" : " (and .ans)\n");
    if (f->original_path.size > 0 && strcmp(f->original_path.bytes, path->bytes) != 0) {
        add_path("        ", &f->original_path, out);
        text_add(out, " (before shrinking)\n");
    }
    text_format(out, "Replay: %s\n", text_string(replay));
}
