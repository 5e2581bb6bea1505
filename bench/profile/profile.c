#include "profile/profile.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "judge/judge.h"
#include "profile/callgrind.h"
#include "subject/folder.h"
#include "subject/program.h"
#include "support/files.h"
#include "support/progress.h"

#define NATIVE_SECONDS 0.2 /* callgrind takes about 15 s for so long a run */
#define FEWEST_CASES 10    /* below this the cases are shortened instead */
#define SHORTEST_N 6

static void note(json_t *results, text *line)
{
    json_array_append_new(profile_array(results, PROFILE_NOTES), string_of(text_string(line)));
    text_free(line);
}

void profile_note_failure(const char *name, const pg_error *error, json_t *results)
{
    text line = {0};
    text_format(&line, "There is no profile of %s: %s.", name, error->message);
    if (error->status == PG_BAD_INPUT && strstr(error->message, "valgrind"))
        text_add(&line, " --profile needs Valgrind, which is Debian's valgrind.");
    note(results, &line);
}

bool profile_accepts(const subject *who, json_t *results)
{
    const build *built = subject_build(who);
    if (!built || !built->language || built->language->purpose_flags[BUILD_TO_PROFILE])
        return true;
    pg_error why;
    pg_error_set(&why, PG_OK, 0,
                 "--profile needs C, C++ or Rust, and this is %s; use that language's own profiler "
                 "with the input from 'permgame gen'",
                 built->language->name);
    profile_note_failure(subject_about(who)->name, &why, results);
    return false;
}

static pg_status keep_file(const char *name, const char *suffix, const text *file, text *line,
                           pg_error *error)
{
    CLEANUP(text_free) text path = {0};
    text_add(&path, PROFILE_FOLDER "/callgrind.out.");
    for (const char *c = name + strspn(name, "./"); *c && path.size < 200; c++)
        text_format(&path, "%c", isalnum((unsigned char)*c) || strchr("._", *c) ? *c : '-');
    text_add(&path, suffix);
    pg_status status = directory_create(PROFILE_FOLDER, error);
    if (status == PG_OK)
        status = file_replace(path.bytes, file, error);
    text_format(line, " %s", status == PG_OK ? path.bytes : error->message);
    return status;
}

void profile_files(const char *name, const char *input, const text files[SIDES], json_t *results)
{
    const bool compared = files[OLD].size > 0;
    text line = {0};
    pg_error error;
    if (!profile_add_rows(name, files, results)) {
        pg_error_set(&error, PG_SYSTEM, 0, "callgrind counted nothing, as in a stripped program");
        profile_note_failure(name, &error, results);
        return;
    }
    text_format(&line, "The profile of %s is of %s. For KCachegrind:", name, input);
    if (!compared || keep_file(name, ".old", &files[OLD], &line, &error) == PG_OK)
        keep_file(name, compared ? ".new" : "", &files[NEW], &line, &error);
    note(results, &line);
}

static bool make_smaller(case_list *input)
{
    if (input->count > FEWEST_CASES) {
        input->count = input->count / 2 > FEWEST_CASES ? input->count / 2 : FEWEST_CASES;
        return true;
    }
    bool shortened = false;
    for (pg_perm *one = input->cases; one < input->cases + input->count; one++) {
        const pg_perm shorter = one->n > SHORTEST_N ? pg_perm_delete(one, one->n / 2U) : *one;
        if (shorter.n < one->n && !pg_perm_is_increasing(&shorter)) {
            *one = shorter;
            shortened = true;
        }
    }
    return shortened;
}

static pg_status fit_input(const subject *who, case_list *input, attempt *a, pg_error *error)
{
    CLEANUP(judge_close_pointer) judge *j = judge_open(who, NULL);
    session_set_time_limit(judge_session(j), NATIVE_SECONDS);
    do
        PG_TRY(judge_run(j, input->cases, input->count, a, error));
    while (a->run.verdict == VERDICT_TIME_LIMIT && make_smaller(input));
    return PG_OK;
}

static pg_status record(const subject *who, const case_list *input, attempt *a, text *file,
                        bool *forks, pg_error *error)
{
    CLEANUP(judge_close_pointer) judge *j = judge_open(who, NULL);
    instruction_count count;
    PG_TRY(callgrind_run((callgrind){.profile = file}, j, input, a, &count, error));
    *forks |= count.partial;
    if (a->run.verdict != VERDICT_PASS && a->run.verdict != VERDICT_WRONG_ANSWER)
        return PG_FAIL(error, PG_SYSTEM, "%.300s", text_string(&a->run.detail));
    return file->size > 0
               ? PG_OK
               : PG_FAIL(error, PG_SYSTEM, "it becomes another program; name that one instead");
}

void profile_subjects(const char *name, subject *const sides[SIDES], case_list *input,
                      json_t *results)
{
    const int first = sides[OLD] ? OLD : NEW;
    text files[SIDES] = {{0}}, words = {0};
    CLEANUP(attempt_free) attempt a = {0};
    bool forks = false;
    pg_error error = {PG_OK};
    progress_phase("profiling %s", name);
    for (int side = first; side < SIDES && error.status == PG_OK; side++)
        error.status = fit_input(sides[side], input, &a, &error);
    for (int side = first; side < SIDES && error.status == PG_OK; side++)
        error.status = record(sides[side], input, &a, &files[side], &forks, &error);
    progress_end();

    unsigned n = 0;
    for (size_t i = 0; i < input->count; i++)
        n = input->cases[i].n > n ? input->cases[i].n : n;
    text_format(&words, "%s case%s up to n = %u%s", format_count(input->count).chars,
                plural(input->count), n, forks ? ", in its first process alone" : "");
    if (error.status == PG_OK)
        profile_files(name, words.bytes, files, results);
    else
        profile_note_failure(name, &error, results);
    text_free(&words);
    text_free(&files[OLD]);
    text_free(&files[NEW]);
}
