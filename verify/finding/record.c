#include "verify/finding/record.h"

#include <inttypes.h>
#include <string.h>

#include "game/random.h"
#include "process/words.h"
#include "report/describe.h"
#include "subject/answers.h"
#include "subject/error_line.h"
#include "subject/program.h"
#include "subject/variant.h"
#include "support/files.h"
#include "support/messages.h"
#include "text/explanation.h"
#include "verify/finding/shrink.h"

#define SHOWN_LINES 8
#define SHOWN_COLUMNS 200
#define QUOTED_LENGTH 12 /* a shorter line may be in the headline by chance */
#define EXPLAINED_N 26   /* larger ones take seconds */
#define STDERR_EXCERPT 2048

/* NULL if the input is malformed. */
static const pg_perm *failing_case(const finding *f)
{
    return f->shown.count == 0 ? NULL : &f->shown.cases[attempt_failing_case(&f->shown)];
}

/* ---- The files ------------------------------------------------------------------------------- */

typedef struct saved_file {
    const char *suffix;
    const text *content; /* NULL if this finding has no such file */
} saved_file;

#define EXPLANATION ".txt"
#define SIDE_FILES 4

static void list_side_files(const finding *f, const investigation *how, const text *answers,
                            const text *headline, saved_file files[SIDE_FILES])
{
    const process_result *run = &f->shown.run.process;
    files[0] = (saved_file){".ans", f->shown.has_expected ? answers : NULL};
    files[1] =
        (saved_file){".out", run->output.size > 0 || !how->among_solvers ? &run->output : NULL};
    files[2] = (saved_file){".err", run->stderr_text.size > 0 ? &run->stderr_text : NULL};
    files[3] = (saved_file){EXPLANATION, headline};
}

static json_t *suffixes_json(const finding *f, const investigation *how)
{
    saved_file files[SIDE_FILES];
    list_side_files(f, how, &(text){0}, &(text){0}, files);
    json_t *suffixes = json_array();
    for (size_t i = 0; i < SIDE_FILES && f->path.size > 0; i++)
        if (files[i].content)
            json_array_append_new(suffixes, json_string(files[i].suffix));
    return suffixes;
}

static uint64_t hash_of(const finding *f, const char *name, const text *input)
{
    const text *printed = &f->shown.run.process.output;
    const uint64_t hash =
        pg_hash_bytes(pg_hash_bytes(0, name, strlen(name)), input->bytes, input->size);
    return pg_hash_bytes(hash, printed->bytes, printed->size);
}

/* A replay does no experiments, so it leaves the files of the finding that it repeats as they are.
 */
static pg_status save_file(const finding *f, const investigation *how, const char *stem,
                           const saved_file *file, pg_error *error)
{
    CLEANUP(text_free) text path = {0};
    text_format(&path, "%s%s", stem, file->suffix);
    if (how->asked->shrink_seconds == 0 &&
        strncmp(text_string(&f->source_file), stem, strlen(stem)) == 0)
        return PG_OK;
    return file_replace(path.bytes, file->content, error);
}

pg_status finding_save(const finding *f, const investigation *how, text *path, pg_error *error)
{
    const request *asked = how->asked;
    if (!request_out(asked)[0])
        return PG_OK;
    const attempt *shown = &f->shown;
    CLEANUP(text_free) text input = {0}, answers = {0};
    attempt_add_input(shown, &input);
    for (size_t i = 0; shown->has_expected && i < shown->count; i++)
        text_format(&answers, "%s\n", pg_winner_name(shown->expected[i]));
    const subject_traits *about = subject_about(how->suspect);
    CLEANUP(text_free) text headline = {0}; /* until the whole explanation is known */
    attempt_add_headline(shown, about->label, &headline);
    text_add(&headline, "\n");
    saved_file files[SIDE_FILES + 1];
    list_side_files(f, how, &answers, &headline, files);
    files[SIDE_FILES] = (saved_file){".in", &input}; /* last: once it is there, so is the rest */

    const uint64_t hash = hash_of(f, about->name, &input) >> 24;
    PG_TRY(directory_create(request_out(asked), error));
    CLEANUP(text_free) text stem = {0};
    /* Later checks run the saved inputs of check and fuzz, but must not rewrite raw ones. */
    text_format(&stem, "%s/%s-", request_out(asked), shown->raw ? "raw" : asked->command);
    CLEANUP(text_free) text variant = {0};
    variant_add_to_name(about->settings.variant, &variant);
    CLEANUP(free_pointer)
    char *folder = allocated(strndup(about->name, strlen(about->name) - variant.size));
    if (about->of_folder)
        text_format(&stem, "%.200s-", basename(folder));
    text_format(&stem, "%010" PRIx64, hash);
    for (size_t i = 0; i < PG_COUNT(files); i++)
        if (files[i].content)
            PG_TRY(save_file(f, how, stem.bytes, &files[i], error));
    text_clear(path);
    text_format(path, "%s.in", stem.bytes);
    return PG_OK;
}

/* Puts the finding in words beside each saved input. */
static pg_status save_words(const finding *f, const investigation *how, pg_error *error)
{
    const text *const inputs[] = {&f->original_path, &f->path};
    CLEANUP(text_free) text content = {0};
    text_format(&content, "%s: ", verdict_name(finding_verdict(f)));
    finding_write_words(f->json, &content);
    for (size_t i = 0; i < PG_COUNT(inputs); i++) {
        if (inputs[i]->size == 0)
            continue;
        CLEANUP(text_free) text stem = {0};
        text_add_bytes(&stem, inputs[i]->bytes, inputs[i]->size - strlen(".in"));
        PG_TRY(save_file(f, how, stem.bytes, &(saved_file){EXPLANATION, &content}, error));
    }
    return PG_OK;
}

/* ---- The commands that repeat it ---------------------------------------------------------- */

static void add_solver_options(const subject_traits *about, const subject_list *confirmers,
                               text *words)
{
    bool other_levels = false;
    WORDS_ADD(words, "--solvers");
    text_add(words, about->operands.bytes);
    for (size_t i = 0; i < confirmers->count; i++) {
        const subject_traits *other = subject_about(confirmers->items[i]);
        if (strcmp(other->name, about->name) == 0)
            other_levels = true;
        else if (other->settings.isa == PG_ISA_BEST)
            text_format(words, ",%s", other->operands.bytes);
    }
    text_add_item(words, "");
    const subject_settings *settings = &about->settings;
    if (settings->table_memory) {
        WORDS_ADD(words, "--table-memory");
        WORDS_FORMAT(words, "%" PRIu64, settings->table_memory / PG_MIB);
    }
    if (settings->threads > 1) {
        WORDS_ADD(words, "--solver-threads");
        WORDS_FORMAT(words, "%u", settings->threads);
    }
    const pg_isa level = settings->isa == PG_ISA_BEST ? pg_isa_best() : settings->isa;
    if (about->vectorized)
        WORDS_ADD(words, "--isa", other_levels ? "all" : pg_isa_name(level));
}

/* Whether the command that `permgame run` gets has --debug. */
static bool run_debugs(const finding *f, const investigation *how)
{
    const build *built = subject_build(how->suspect);
    return f->path.size > 0 && built && built->language && built->language->debugger;
}

/* Empty unless the suspect is a source file. */
static json_t *run_command_json(const finding *f, const investigation *how)
{
    const subject_traits *about = subject_about(how->suspect);
    const build *built = subject_build(how->suspect);
    if (f->path.size == 0 || !built || !built->language)
        return json_string("");
    CLEANUP(text_free) text words = {0}, operands = {0}, line = {0};
    WORDS_ADD(&words, "run", how->asked->raw ? "--raw" : NULL);
    if (run_debugs(f, how))
        WORDS_ADD(&words, "--debug");
    if (f->shown.sanitized || f->complaint.size > 0)
        WORDS_ADD(&words, "--sanitizers");
    words_add_list(&operands, &about->operands);
    WORDS_FORMAT(&operands, "%s%s", f->path.bytes[0] == '-' ? "./" : "", f->path.bytes);
    add_replay_command(&words, &how->asked->settings, &operands, &line);
    return string_of(line.bytes);
}

static json_t *replay_json(const finding *f, const investigation *how,
                           const subject_list *confirmers)
{
    if (f->path.size == 0)
        return json_string("");
    const request *asked = how->asked;
    const subject_traits *about = subject_about(how->suspect);
    CLEANUP(text_free) text words = {0}, solvers = {0}, line = {0};
    WORDS_ADD(&words, how->among_solvers ? "verify" : "check", asked->raw ? "--raw" : NULL);
    WORDS_ADD(&words, "--input", f->path.bytes, "--shrink-time", "0");
    if (asked->out)
        WORDS_ADD(&words, "--out", asked->out);
    if (how->among_solvers)
        add_solver_options(about, confirmers, &solvers);
    add_replay_command(&words, &asked->settings, how->among_solvers ? &solvers : &about->operands,
                       &line);
    return string_of(line.bytes);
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
    if (!position)
        text_add_item(&notes,
                      "The input is not a legal file, so a program may refuse it with any exit "
                      "status. It must not die of a signal, draw a sanitizer's complaint or "
                      "break a limit.");
    else if (!how->among_solvers &&
             (position->n > PG_JUDGE_MAX_N || pg_perm_is_increasing(position)))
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
    CLEANUP(pg_context_destroy_pointer) pg_context *context = NULL;
    const subject *by = confirmers->items[0];
    const pg_options options = {subject_solver(by), subject_about(by)->settings.isa};
    if (pg_context_create(&options, &context, NULL) != PG_OK ||
        explain_position(context, position, NULL, out, NULL) != PG_OK)
        text_clear(out); /* the finding stands without it */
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

static json_t *raw_json(const attempt *shown)
{
    if (!shown->raw)
        return json_null();
    CLEANUP(text_free) text hex = {0};
    for (size_t i = 0; i < shown->bytes.size; i++)
        text_format(&hex, "%02x", (uint8_t)shown->bytes.bytes[i]);
    return json_pack("{s:I, s:s}", "size", (json_int_t)shown->bytes.size, "hex", text_string(&hex));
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

json_t *location_json(const char *file, unsigned long line)
{
    return file ? json_pack("{s:o, s:I}", "file", string_of(file), "line", (json_int_t)line)
                : json_null();
}

/* The place in its source that the sanitizer's complaint names, or else the failure. */
static json_t *failure_location_json(const finding *f, const investigation *how)
{
    const build *built = subject_build(how->suspect);
    const text *words = f->complaint.size > 0 ? &f->complaint : &f->shown.run.detail;
    unsigned long line = 0;
    const char *file =
        built ? error_line_find_file(text_string(words), &built->names.sources, &line) : NULL;
    return location_json(file, line);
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
    CLEANUP(text_free) text headline = {0}, reason = {0}, confirmation = {0}, names = {0};
    attempt_add_headline(shown, about->label, &headline);
    add_reason(f, confirmers, &reason);
    add_confirmation(f, how, confirmers, &confirmation);
    for (size_t i = 0; i < confirmers->count; i++)
        text_add_item(&names, subject_about(confirmers->items[i])->name);
    const struct {
        const char *key;
        json_t *value;
    } fields[] = {
        {"headline", string_of(text_string(&headline))},
        {"subject", string_of(about->name)},
        {"isa", json_string(pg_isa_name(about->settings.isa))},
        {"sanitized", json_boolean(shown->sanitized)},
        {"index", json_integer((json_int_t)f->index)},
        {"source", source_json(f)},
        {"cases", cases_json(shown)},
        {"raw", raw_json(shown)},
        {"expected", winners_json(shown->expected, shown->has_expected ? shown->count : 0)},
        {"actual", winners_json(shown->actual, answers)},
        {"minimal", json_boolean(f->minimal)},
        {"size_claim", json_string(size_claim(f))},
        {"passes_alone", json_boolean(f->passes_alone)},
        {"depends_on_place", json_boolean(f->depends_on_place)},
        {"answers_only_first", json_boolean(answers_only_the_first(shown))},
        {"confirmed_by", array_of_list(&names)},
        {"confirmation", string_of(text_string(&confirmation))},
        {"fact", shown->fact ? json_string(shown->fact) : json_null()},
        {"reason", string_of(text_string(&reason))},
        {"cause", cause_json(f)},
        {"growth", growth_json(f->growth)},
        {"notes", notes_json(f, how)},
        {"detail", string_of(text_string(&shown->run.detail))},
        {"sanitizer", f->complaint.size > 0 ? string_of(f->complaint.bytes) : json_null()},
        {"location", failure_location_json(f, how)},
        {"output", string_of_excerpt(&shown->run.process.output)},
        {"stderr", stderr_json(&shown->run.process.stderr_text)},
        {"excerpts", excerpts_json(&shown->run)},
        {"input_file", string_of_excerpt(&f->path)},
        {"other_files", suffixes_json(f, how)},
        {"original_file", string_of_excerpt(&f->original_path)},
        {"replay", replay_json(f, how, confirmers)},
        {"run", run_command_json(f, how)},
        {"run_debugs", json_boolean(run_debugs(f, how))},
    };
    json_t *json = json_object();
    for (size_t i = 0; i < PG_COUNT(fields); i++)
        json_object_set_new(json, fields[i].key, fields[i].value);
    return json;
}

void finding_record(finding *f, const investigation *how, const subject_list *confirmers)
{
    pg_error unsaved;
    if (!f->cannot_start && finding_save(f, how, &f->path, &unsaved) != PG_OK)
        say("%s", unsaved.message);
    f->json = finding_json(f, how, confirmers);
    if (save_words(f, how, &unsaved) != PG_OK)
        say("%s", unsaved.message);
}
