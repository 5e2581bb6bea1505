#include "verify/finding/finding.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "game/random.h"
#include "support/files.h"
#include "support/messages.h"
#include "verify/finding/story.h"
#include "verify/report/report_json.h"

void finding_destroy(finding *f)
{
    if (!f)
        return;
    solution_result_free(&f->seen.run);
    text_free(&f->original_path);
    free(f);
}

size_t observation_culprit(const observation *seen)
{
    size_t i = seen->verdict == VERDICT_WRONG_ANSWER ? 0 : seen->count - 1;
    while (i + 1 < seen->count && seen->actual[i] == seen->expected[i])
        i++;
    return i;
}

static pg_status save_as(const text *stem, const char *suffix, const text *content, text *path,
                         pg_error *error)
{
    text_clear(path);
    text_format(path, "%s%s", text_string(stem), suffix);
    PG_TRY(text_status(stem, error));
    PG_TRY(text_status(path, error));
    return file_replace(path->bytes, content, error);
}

pg_status finding_save(const finding *f, const request *asked, text *path, pg_error *error)
{
    const observation *seen = &f->seen;
    text input = {0};
    text answers = {0};
    text stem = {0};
    text_add_cases(&input, seen->cases, seen->count);
    for (size_t i = 0; i < seen->count; i++)
        text_format(&answers, "%s\n", pg_winner_name(seen->expected[i]));
    text_format(&stem, "%s/%s-%010" PRIx64, request_out(asked), asked->command,
                pg_hash_bytes(0, input.bytes, input.size) >> 24);

    /* The input goes last: once it is there, so is the rest. */
    pg_status status = text_status(&input, error);
    if (status == PG_OK)
        status = directory_create(request_out(asked), error);
    if (status == PG_OK)
        status = save_as(&stem, ".ans", &answers, path, error);
    if (status == PG_OK && f->suspect.program)
        status = save_as(&stem, ".out", &seen->run.run.output, path, error);
    if (status == PG_OK)
        status = save_as(&stem, ".in", &input, path, error);
    if (status != PG_OK)
        text_clear(path);
    text_free(&input);
    text_free(&answers);
    text_free(&stem);
    return status;
}

static bool path_leads_to(const char *program)
{
    for (const char *entry = getenv("PATH"); entry && *entry;) {
        const int length = (int)strcspn(entry, ":");
        char candidate[PATH_MAX];
        char resolved[PATH_MAX];
        snprintf(candidate, sizeof candidate, "%.*s/permgame", length, entry);
        if (realpath(candidate, resolved))
            return strcmp(resolved, program) == 0;
        entry += length + (entry[length] == ':');
    }
    return false;
}

/* Plain "permgame" if that is this one, otherwise its path. */
static void add_own_name(text *out)
{
    text self = {0};
    const bool known = sibling_path("permgame", &self, NULL) == PG_OK;
    text_add_shell_word(out, known && !path_leads_to(self.bytes) ? self.bytes : "permgame");
    out->failed |= self.failed;
    text_free(&self);
}

static void add_program_options(const request *asked, text *out)
{
    const process_limits *limits = &asked->program.limits;
    if (limits->cpu_seconds != DEFAULT_CPU_SECONDS)
        text_format(out, " --time-limit %g", limits->cpu_seconds);
    if (limits->memory != DEFAULT_MEMORY_MB * PG_MIB)
        text_format(out, " --memory-limit %" PRIu64, limits->memory / PG_MIB);
    text_add(out, " -- ");
    text_add_command(out, asked->program.argv);
}

static void add_solver_options(const finding *f, text *out)
{
    bool other_levels = false;
    text_format(out, " --solvers %s", pg_solver_name(f->suspect.solver));
    for (const subject *who = f->backers; who < f->backers + f->backer_count; who++) {
        if (who->solver == f->suspect.solver)
            other_levels = true;
        else if (who->isa == PG_ISA_BEST)
            text_format(out, ",%s", pg_solver_name(who->solver));
    }
    if (f->suspect.table_memory)
        text_format(out, " --table-memory %" PRIu64, f->suspect.table_memory / PG_MIB);
    if (pg_solver_is_vectorized(f->suspect.solver)) {
        const pg_isa level = subject_level(&f->suspect);
        text_format(out, " --isa %s", other_levels ? "all" : pg_isa_name(level));
    }
}

static void add_replay(const finding *f, const request *asked, const char *input, text *out)
{
    add_own_name(out);
    text_add(out, f->suspect.program ? " check --input " : " verify --input ");
    text_add_shell_word(out, input);
    if (asked->out) {
        text_add(out, " --out ");
        text_add_shell_word(out, asked->out);
    }
    if (f->suspect.program)
        add_program_options(asked, out);
    else
        add_solver_options(f, out);
}

static json_t *cases_json(const observation *seen)
{
    json_t *cases = json_array();
    for (size_t i = 0; i < seen->count; i++) {
        json_t *row = json_array();
        for (unsigned k = 0; k < seen->cases[i].n; k++)
            json_push(&row, json_integer(seen->cases[i].entries[k]));
        json_push(&cases, row);
    }
    return cases;
}

static json_t *winners_json(const pg_winner *winners, size_t count)
{
    json_t *names = json_array();
    for (size_t i = 0; i < count; i++)
        json_push(&names, json_string(pg_winner_name(winners[i])));
    return names;
}

static json_t *name_json(const subject *who)
{
    text name = {0};
    subject_name(who, &name);
    json_t *string = json_text(&name);
    text_free(&name);
    return string;
}

static json_t *finding_json(const finding *f, const text *path, const text *replay)
{
    const observation *seen = &f->seen;
    const size_t answers = seen->verdict == VERDICT_WRONG_ANSWER ? seen->count : 0;
    json_t *backers = json_array();
    for (size_t i = 0; i < f->backer_count; i++)
        json_push(&backers, name_json(&f->backers[i]));

    json_t *json = json_object();
    json_put(&json, "subject", name_json(&f->suspect));
    json_put(&json, "isa", json_string(pg_isa_name(f->suspect.isa)));
    json_put(&json, "index", json_integer((json_int_t)f->index));
    json_put(&json, "cases", cases_json(seen));
    json_put(&json, "expected", winners_json(seen->expected, seen->count));
    json_put(&json, "actual", winners_json(seen->actual, answers));
    json_put(&json, "minimal", json_boolean(f->minimal));
    json_put(&json, "passes_alone", json_boolean(f->passes_alone));
    json_put(&json, "confirmed_by", backers);
    json_put(&json, "fact", seen->fact ? json_string(seen->fact) : json_null());
    json_put(&json, "detail", json_text(&seen->run.detail));
    json_put(&json, "output", json_excerpt(&seen->run.run.output));
    json_put(&json, "stderr", json_excerpt(&seen->run.run.stderr_tail));
    json_put(&json, "input_file", json_excerpt(path));
    json_put(&json, "original_file", json_excerpt(&f->original_path));
    json_put(&json, "replay", json_text(replay));
    return json;
}

pg_status finding_publish(const finding *f, const request *asked, report *r, pg_error *error)
{
    text path = {0};
    text replay = {0};
    if (finding_save(f, asked, &path, error) == PG_OK)
        add_replay(f, asked, path.bytes, &replay);
    else
        say("%s", error->message); /* the finding is still told */

    r->verdict = f->flaky ? VERDICT_FLAKY : f->seen.verdict;
    r->finding_index = f->index;
    r->finding = finding_json(f, &path, &replay);
    story_tell(f, &path, &replay, &r->story);
    text_free(&path);
    text_free(&replay);
    return r->finding ? text_status(&r->story, error) : PG_FAIL_MEMORY(error);
}
