#include "verify/finding/finding_files.h"

#include <inttypes.h>
#include <string.h>

#include "game/random.h"
#include "process/words.h"
#include "subject/program.h"
#include "support/files.h"

typedef struct saved_file {
    const char *suffix;
    const text *content; /* NULL if this finding has no such file */
} saved_file;

#define SIDE_FILES 4
#define EXPLANATION ".txt"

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

void finding_list_suffixes(const finding *f, const investigation *how, text *out)
{
    saved_file files[SIDE_FILES];
    list_side_files(f, how, &(text){0}, &(text){0}, files);
    for (size_t i = 0; i < SIDE_FILES; i++)
        if (files[i].content)
            text_add_item(out, files[i].suffix);
}

static uint64_t hash_of(const finding *f, const char *name, const text *input)
{
    const text *output = &f->shown.run.process.output;
    const uint64_t hash =
        pg_hash_bytes(pg_hash_bytes(0, name, strlen(name)), input->bytes, input->size);
    return pg_hash_bytes(hash, output->bytes, output->size);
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
    text_add_input(&input, shown->cases, shown->count, shown->ending);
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
    text_format(&stem, "%s/%s-", request_out(asked), asked->command);
    if (about->of_folder)
        text_format(&stem, "%.200s-", basename(about->name));
    text_format(&stem, "%010" PRIx64, hash);
    for (size_t i = 0; i < PG_COUNT(files); i++)
        if (files[i].content)
            PG_TRY(save_file(f, how, stem.bytes, &files[i], error));
    text_clear(path);
    text_format(path, "%s.in", stem.bytes);
    return PG_OK;
}

pg_status finding_save_message(const finding *f, const investigation *how, pg_error *error)
{
    const text *const inputs[] = {&f->original_path, &f->path};
    CLEANUP(text_free) text content = {0};
    text_format(&content, "%s: %s", verdict_name(finding_verdict(f)), text_string(&f->message));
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

static void write_run_line(finding *f, const investigation *how)
{
    const build *built = subject_build(how->suspect);
    if (!built || !built->language)
        return;
    f->run_debugs = built->language->debugger != NULL;
    CLEANUP(text_free) text words = {0}, operands = {0};
    WORDS_ADD(&words, "run", f->run_debugs ? "--debug" : NULL);
    if (f->shown.sanitized || f->complaint.size > 0)
        WORDS_ADD(&words, "--sanitizers");
    words_add_list(&operands, &subject_about(how->suspect)->operands);
    WORDS_FORMAT(&operands, "%s%s", f->path.bytes[0] == '-' ? "./" : "", f->path.bytes);
    add_replay_command(&words, &how->asked->settings, &operands, &f->run_line);
}

void finding_write_replay(finding *f, const investigation *how, const subject_list *confirmers)
{
    const request *asked = how->asked;
    const subject_traits *about = subject_about(how->suspect);
    write_run_line(f, how);
    CLEANUP(text_free) text words = {0}, solvers = {0};
    WORDS_ADD(&words, how->among_solvers ? "verify" : "check", "--input", f->path.bytes,
              "--shrink-time", "0");
    if (asked->out)
        WORDS_ADD(&words, "--out", asked->out);
    if (how->among_solvers)
        add_solver_options(about, confirmers, &solvers);
    add_replay_command(&words, &asked->settings, how->among_solvers ? &solvers : &about->operands,
                       &f->replay);
}
