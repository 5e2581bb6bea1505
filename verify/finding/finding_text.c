/* A finding as JSON, with the sentences that need more than the finding itself to word. */
#include "verify/finding/finding_text.h"

#include "process/words.h"
#include "report/describe.h"
#include "subject/answers.h"
#include "text/explanation.h"
#include "verify/finding/finding_files.h"
#include "verify/finding/shrink.h"

#define SHOWN_LINES 8
#define SHOWN_COLUMNS 200
#define QUOTED_LENGTH 12 /* a shorter line may be in the headline by chance */
#define EXPLAINED_N 26   /* larger ones take seconds */
#define STDERR_EXCERPT 2048

static const pg_perm *failing_case(const finding *f)
{
    return &f->shown.cases[attempt_failing_case(&f->shown)];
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

static void add_excerpt(const char *title, const text *printed, size_t first, json_t *excerpts)
{
    if (printed->size == 0)
        return;
    CLEANUP(text_free) text lines = {0};
    text_add(&lines, first > 0 ? "...\n" : "");
    const char *end = printed->bytes + printed->size;
    const char *line = printed->bytes;
    for (size_t i = 0; line < end && i < first + SHOWN_LINES; i++, line = next_line(line, end)) {
        const size_t length = line_length(line, end);
        if (i < first)
            continue;
        text_add_printable(&lines, line, length < SHOWN_COLUMNS ? length : SHOWN_COLUMNS);
        text_add(&lines, length > SHOWN_COLUMNS ? "...\n" : "\n");
    }
    text_add(&lines, line < end ? "...\n" : "");
    json_array_append_new(excerpts,
                          json_pack("{s:s, s:s}", "title", title, "lines", text_string(&lines)));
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

static json_t *excerpts_json(const run_result *run)
{
    json_t *excerpts = json_array();
    const process_result *process = &run->process;
    if (run->verdict != VERDICT_WRONG_ANSWER) {
        /* After a crash or a limit, stdout may be debug text that came before any answer. */
        const char *stdout_title =
            run->verdict == VERDICT_BAD_OUTPUT ? "Actual, on stdout" : "Its stdout";
        add_excerpt(process->output_from_file ? "Actual, in the file at OUTPUT_PATH" : stdout_title,
                    &process->output, 0, excerpts);
        add_excerpt("Its stdout, which does not count", &process->stdout_text, 0, excerpts);
    }
    add_excerpt("Its stderr", &process->stderr_text, first_line_to_show(run), excerpts);
    return excerpts;
}

/* ---- Sentences ---------------------------------------------------------------------------- */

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

static bool answers_only_the_first(const attempt *shown)
{
    const text *printed = &shown->run.process.output;
    CLEANUP(text_free) text unused = {0};
    pg_winner answer;
    const bool one_answer = answers_parse(printed->bytes, printed->size, &answer, 1, &unused);
    return shown->run.verdict == VERDICT_BAD_OUTPUT && shown->count > 1 && one_answer &&
           shown->has_expected && answer == shown->expected[0];
}

static json_t *notes_json(const finding *f, const investigation *how)
{
    const subject_traits *about = subject_about(how->suspect);
    const pg_perm *position = failing_case(f);
    CLEANUP(text_free) text notes = {0};
    if (f->shown.sanitized && f->complaint.size == 0)
        text_add_item(&notes, f->shown.run.verdict == VERDICT_CRASH
                                  ? "This is the build with sanitizers; a plain build may hide the "
                                    "fault behind right answers."
                                  : "This is the build with sanitizers, in which new memory holds "
                                    "garbage. Look for memory that is read before it is set.");
    if (f->flaky)
        WORDS_FORMAT(&notes, "This %s did not happen when the same input was run again.",
                     verdict_name(f->shown.run.verdict));
    if (!how->among_solvers && (position->n > PG_JUDGE_MAX_N || pg_perm_is_increasing(position)))
        text_add_item(&notes, "The judge never sends such a case.");
    text_add_lines(&notes, text_string(&f->notes));
    text_add_lines(&notes, text_string(&f->shown.run.hint));
    if (f->cannot_start)
        text_add_item(&notes, about->simplest_hint);
    if (f->flaky && how->asked->threads > 1 && about->threads_hint)
        WORDS_FORMAT(&notes, "%s Try -j 1.", about->threads_hint);
    return array_of_list(&notes);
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
        explain_position(context, position, NULL, "", out, NULL) != PG_OK)
        text_clear(out); /* the finding stands without it */
    pg_context_destroy(context);
}

static void add_confirmation(const finding *f, const investigation *how,
                             const subject_list *confirmers, text *out)
{
    if (confirmers->count == 0 || f->shown.run.verdict != VERDICT_WRONG_ANSWER)
        return;
    text_add(out, subject_about(how->suspect)->reference ? "It is the odd one out against "
                                                         : "The expected answer is confirmed by ");
    CLEANUP(text_free) text labels = {0};
    for (size_t i = 0; i < confirmers->count; i++)
        text_add_item(&labels, subject_about(confirmers->items[i])->label);
    text_add_joined(out, &labels, NULL);
    text_add(out, ".");
}

/* ---- The JSON ----------------------------------------------------------------------------- */

static json_t *cases_json(const attempt *shown)
{
    json_t *cases = json_array();
    for (size_t i = 0; i < shown->count; i++) {
        json_t *row = json_array();
        for (unsigned k = 0; k < shown->cases[i].n; k++)
            json_array_append_new(row, json_integer(shown->cases[i].entries[k]));
        json_array_append_new(cases, row);
    }
    return cases;
}

static json_t *winners_json(const pg_winner *winners, size_t count)
{
    json_t *names = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(names, json_string(pg_winner_name(winners[i])));
    return names;
}

static json_t *source_json(const finding *f)
{
    if (f->source_file.size == 0)
        return json_null();
    return json_pack("{s:o, s:o}", "file",
                     string_of_bytes(f->source_file.bytes, f->source_file.size), "case",
                     f->source_case ? json_integer((json_int_t)f->source_case) : json_null());
}

/* The end, where a program says why it failed. */
static json_t *stderr_json(const text *printed)
{
    const size_t size = printed->size < STDERR_EXCERPT ? printed->size : STDERR_EXCERPT;
    return string_of_bytes(text_string(printed) + printed->size - size, size);
}

static json_t *cause_json(const finding *f)
{
    if (f->cause.size == 0)
        return json_null();
    return json_pack("{s:s, s:s}", "id", f->cause_id.bytes, "text", f->cause.bytes);
}

static json_t *location_json(const finding *f)
{
    if (f->file.size == 0)
        return json_null();
    return json_pack("{s:o, s:I}", "file", string_of(f->file.bytes), "line", (json_int_t)f->line);
}

static json_t *growth_json(growth measured)
{
    if (measured.factor == 0)
        return json_null();
    return json_pack("{s:i, s:i, s:f}", "from_n", (int)measured.from_n, "to_n", (int)measured.to_n,
                     "factor", measured.factor);
}

static json_t *finding_json(const finding *f, const investigation *how,
                            const subject_list *confirmers)
{
    const attempt *shown = &f->shown;
    const subject_traits *about = subject_about(how->suspect);
    const size_t answers = shown->run.verdict == VERDICT_WRONG_ANSWER ? shown->count : 0;
    CLEANUP(text_free) text headline = {0}, reason = {0}, confirmation = {0}, suffixes = {0};
    attempt_add_headline(shown, about->label, &headline);
    add_reason(f, confirmers, &reason);
    add_confirmation(f, how, confirmers, &confirmation);
    finding_list_suffixes(f, how, &suffixes);
    const struct {
        const char *key;
        json_t *value;
    } fields[] = {
        {"headline", string_of(text_string(&headline))},
        {"subject", string_of(text_string(&f->subject))},
        {"isa", json_string(pg_isa_name(f->isa))},
        {"sanitized", json_boolean(shown->sanitized)},
        {"index", json_integer((json_int_t)f->index)},
        {"source", source_json(f)},
        {"cases", cases_json(shown)},
        {"expected", winners_json(shown->expected, shown->has_expected ? shown->count : 0)},
        {"actual", winners_json(shown->actual, answers)},
        {"minimal", json_boolean(f->minimal)},
        {"size_claim", json_string(size_claim(f))},
        {"passes_alone", json_boolean(f->passes_alone)},
        {"depends_on_place", json_boolean(f->depends_on_place)},
        {"answers_only_first", json_boolean(answers_only_the_first(shown))},
        {"confirmed_by", array_of_list(&f->confirmed_by)},
        {"confirmation", string_of(text_string(&confirmation))},
        {"fact", shown->fact ? json_string(shown->fact) : json_null()},
        {"reason", string_of(text_string(&reason))},
        {"cause", cause_json(f)},
        {"growth", growth_json(f->growth)},
        {"notes", notes_json(f, how)},
        {"detail", string_of(text_string(&shown->run.detail))},
        {"sanitizer", f->complaint.size > 0 ? string_of(f->complaint.bytes) : json_null()},
        {"location", location_json(f)},
        {"output", string_of_excerpt(&shown->run.process.output)},
        {"stderr", stderr_json(&shown->run.process.stderr_text)},
        {"excerpts", excerpts_json(&shown->run)},
        {"input_file", string_of_excerpt(&f->path)},
        {"other_files", array_of_list(f->path.size > 0 ? &suffixes : &(text){0})},
        {"original_file", string_of_excerpt(&f->original_path)},
        {"replay", string_of(text_string(&f->replay))},
        {"run", string_of(text_string(&f->run_line))},
        {"run_debugs", json_boolean(f->run_debugs)},
    };
    json_t *json = json_object();
    for (size_t i = 0; i < PG_COUNT(fields); i++)
        json_object_set_new(json, fields[i].key, fields[i].value);
    return json;
}

void finding_write_message(finding *f, const investigation *how, const subject_list *confirmers)
{
    f->json = finding_json(f, how, confirmers);
    finding_write_words(f->json, &f->message);
}
