#include "verify/finding/finding_files.h"

#include <inttypes.h>
#include <string.h>

#include "game/random.h"
#include "subject/program.h"
#include "support/files.h"
#include "verify/report/own_name.h"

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

pg_status finding_save(const finding *f, const investigation *how, text *path, pg_error *error)
{
    const request *asked = how->asked;
    if (!request_out(asked)[0])
        return PG_OK;
    const attempt *shown = &f->shown;
    text input = {0};
    text answers = {0};
    text_add_cases(&input, shown->cases, shown->count);
    for (size_t i = 0; shown->has_expected && i < shown->count; i++)
        text_format(&answers, "%s\n", pg_winner_name(shown->expected[i]));
    const subject_traits *about = subject_about(how->suspect);
    text headline = {0}; /* until the whole explanation is known */
    attempt_add_headline(shown, about->label, &headline);
    text_add(&headline, "\n");
    saved_file files[SIDE_FILES + 1];
    list_side_files(f, how, &answers, &headline, files);
    files[SIDE_FILES] = (saved_file){".in", &input}; /* last: once it is there, so is the rest */

    const uint64_t hash = hash_of(f, about->name, &input) >> 24;
    pg_status status = directory_create(request_out(asked), error);
    for (size_t i = 0; status == PG_OK && i < PG_COUNT(files); i++) {
        text_clear(path);
        text_format(path, "%s/%s-", request_out(asked), asked->command);
        if (about->of_folder)
            text_format(path, "%.200s-", basename(about->name));
        text_format(path, "%010" PRIx64 "%s", hash, files[i].suffix);
        if (files[i].content)
            status = file_replace(path->bytes, files[i].content, error);
    }
    if (status != PG_OK)
        text_clear(path);
    text_free(&input);
    text_free(&answers);
    text_free(&headline);
    return status;
}

pg_status finding_save_message(const finding *f, pg_error *error)
{
    const text *const inputs[] = {&f->original_path, &f->path};
    text content = {0}, path = {0};
    text_format(&content, "%s: %s", verdict_name(finding_verdict(f)), text_string(&f->message));
    pg_status status = PG_OK;
    for (size_t i = 0; i < PG_COUNT(inputs) && status == PG_OK; i++) {
        if (inputs[i]->size == 0)
            continue;
        text_clear(&path);
        text_add_bytes(&path, inputs[i]->bytes, inputs[i]->size - strlen(".in"));
        text_add(&path, EXPLANATION);
        status = file_replace(path.bytes, &content, error);
    }
    text_free(&content);
    text_free(&path);
    return status;
}

static void add_solver_options(const subject_traits *about, const subject_list *confirmers,
                               text *out)
{
    bool other_levels = false;
    text_format(out, " --solvers %s", about->words);
    for (size_t i = 0; i < confirmers->count; i++) {
        const subject_traits *other = subject_about(confirmers->items[i]);
        if (strcmp(other->name, about->name) == 0)
            other_levels = true;
        else if (other->settings.isa == PG_ISA_BEST)
            text_format(out, ",%s", other->words);
    }
    const subject_settings *settings = &about->settings;
    if (settings->table_memory)
        text_format(out, " --table-memory %" PRIu64, settings->table_memory / PG_MIB);
    if (settings->threads > 1)
        text_format(out, " --solver-threads %u", settings->threads);
    if (about->vectorized) {
        const pg_isa level = settings->isa == PG_ISA_BEST ? pg_isa_best() : settings->isa;
        text_format(out, " --isa %s", other_levels ? "all" : pg_isa_name(level));
    }
}

static void write_run_line(finding *f, const investigation *how)
{
    const build *built = subject_build(how->suspect);
    if (!built || !built->language)
        return;
    add_own_name(&f->run_line);
    f->run_debugs = built->language->debugger != NULL;
    text_format(&f->run_line, " run%s%s", f->run_debugs ? " --debug" : "",
                f->shown.sanitized || f->complaint.size > 0 ? " --sanitizers" : "");
    add_limit_options(&how->asked->settings, &f->run_line);
    text_format(&f->run_line, " %s %s", subject_about(how->suspect)->words,
                f->path.bytes[0] == '-' ? "./" : "");
    text_add_shell_word(&f->run_line, f->path.bytes);
}

void finding_write_replay(finding *f, const investigation *how, const subject_list *confirmers)
{
    const request *asked = how->asked;
    write_run_line(f, how);
    text *out = &f->replay;
    add_own_name(out);
    text_add(out, how->among_solvers ? " verify --input " : " check --input ");
    text_add_shell_word(out, f->path.bytes);
    if (asked->out) {
        text_add(out, " --out ");
        text_add_shell_word(out, asked->out);
    }
    add_limit_options(&asked->settings, out);
    if (how->among_solvers)
        add_solver_options(subject_about(how->suspect), confirmers, out);
    else
        text_format(out, " %s", subject_about(how->suspect)->words);
}
