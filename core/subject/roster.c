#include "subject/roster.h"

#include <errno.h>

#include "process/words.h"
#include "subject/source.h"
#include "subject/variant.h"
#include "support/files.h"
#include "support/interrupt.h"
#include "support/messages.h"
#include "support/progress.h"

#define OTHER_LANGUAGES "found no source in a language that 'permgame languages' lists"

/* ---- Filling it --------------------------------------------------------------------------- */

/* A link to a file keeps its own name. NULL if the folder does not exist. */
static char *absolute_path_of(const char *path)
{
    if (is_folder(path))
        return realpath(path, NULL);
    CLEANUP(text_free) text folder = {0};
    text_format(&folder, "%.*s.", (int)(basename(path) - path), path);
    CLEANUP(free_pointer) char *real = realpath(folder.bytes, NULL);
    text whole = {0};
    if (real)
        text_format(&whole, "%s/%s", real[1] ? real : "", basename(path));
    return whole.bytes;
}

char *solution_name_of(const char *path)
{
    CLEANUP(free_pointer) char *real = absolute_path_of(path), *here = realpath(".", NULL);
    CLEANUP(text_free) text mark = {0};
    for (size_t end = real ? strlen(real) + 1 : 0; end-- > 0;) {
        if (real[end] != '/' && real[end] != '\0')
            continue;
        text_clear(&mark);
        text_format(&mark, "%.*s/.git", (int)end, real);
        if (access(mark.bytes, F_OK) == 0)
            return allocated(strdup(real[end] ? real + end + 1 : "."));
    }
    const size_t size = here ? strlen(here) : 0;
    if (real && here && strncmp(real, here, size) == 0 && strchr("/", real[size]))
        return allocated(strdup(real[size] ? real + size + 1 : basename(real)));
    return allocated(strdup(real ? real : path));
}

solution *roster_add(roster *all, const char *path)
{
    all->solutions = room_for_another(all->solutions, all->count, sizeof *all->solutions);
    solution *added = &all->solutions[all->count++];
    *added = (solution){allocated(strdup(path)), solution_name_of(path)};
    text_add(&added->label, path);
    return added;
}

static void solution_free(solution *one)
{
    solution_close(one);
    free(one->path);
    free(one->name);
    text_free(&one->variant);
    text_free(&one->label);
    text_free(&one->toolchain);
    text_free(&one->warnings);
    text_free(&one->build_errors);
}

static void add_untried(roster *all, const char *path, const char *reason)
{
    solution *added = roster_add(all, path);
    added->untried = true;
    pg_error_set(&added->trouble, PG_SYSTEM, 0, "%s", reason);
}

static void add_folders_file(roster *all, const char *path)
{
    const source_role role = source_role_of(path);
    pg_error why_not;
    if (source_is_misnamed(path))
        add_untried(
            all, path,
            "it may be a solution, but has the name of a test or of a text file; rename it");
    else if (role == ROLE_TEST || role == ROLE_HEADER)
        WORDS_ADD(&all->left_out, path, role == ROLE_TEST ? "it is a test" : "it is a header");
    else if (solution_check_path(path, &why_not) == PG_OK)
        roster_add(all, path);
    else if (role == ROLE_FOREIGN)
        add_untried(all, path, OTHER_LANGUAGES);
    else if (role != ROLE_OTHER)
        add_untried(all, path, why_not.message);
    else
        WORDS_ADD(&all->left_out, path, "it is neither source code nor an executable");
}

/* For a folder without sources: whether it is a usual part of a project, and so no author's. */
static bool holds_notes_or_data(const char *folder, const text *files)
{
    if (is_made_by_tool(folder) ||
        source_matches(basename(folder),
                       "^(docs?|notes|data|(in|out)puts?|samples|build|bin|out)$"))
        return true;
    for (const char *file = NULL; (file = text_next_item(files, file));)
        if (source_role_of(file) != ROLE_HEADER && !is_test_data(file))
            return false;
    return files->size > 0;
}

static const char *first_with_role(const text *files, source_role role)
{
    const char *file = NULL;
    while ((file = text_next_item(files, file)) && source_role_of(file) != role)
        continue;
    return file;
}

static void add_subfolder(roster *all, const char *path)
{
    CLEANUP(text_free) text files = {0};
    pg_error why_not;
    if (is_test_folder_name(basename(path)))
        WORDS_ADD(&all->left_out, path, "it is a folder of tests");
    else if (solution_files(path, NULL, &files, &why_not) != PG_OK)
        add_untried(all, path, why_not.message);
    else if (files_hold_solution(&files))
        roster_add(all, path);
    else if (first_with_role(&files, ROLE_FOREIGN) && !is_made_by_tool(path))
        add_untried(all, path, OTHER_LANGUAGES);
    else if (first_with_role(&files, ROLE_HELPER) || !holds_notes_or_data(path, &files))
        add_untried(all, path,
                    "this folder has nothing to run: no source in it reads input, or "
                    "has the judge's function " JUDGE_FUNCTION);
    else
        WORDS_ADD(&all->left_out, path, "it holds only notes, data or headers");
}

static pg_status add_folder(roster *all, const char *folder, pg_error *error)
{
    CLEANUP(text_free) text inside = {0};
    PG_TRY(folder_list(folder, &inside, error));
    const size_t before = all->count;
    for (const char *path = NULL;
         all->count <= MAX_SOLUTIONS && (path = text_next_item(&inside, path));)
        (is_folder(path) ? add_subfolder : add_folders_file)(all, path);
    all->has_folder = true;
    return all->count > before
               ? PG_OK
               : PG_FAIL(error, PG_BAD_INPUT, "found no solution in %.300s", folder);
}

static const char *without_dot(const char *path)
{
    return strncmp(path, "./", 2) == 0 ? path + 2 : path;
}

static int by_path(const void *a, const void *b)
{
    return strverscmp(without_dot(((const solution *)a)->path),
                      without_dot(((const solution *)b)->path));
}

static void sort_and_drop_repeats(roster *all)
{
    qsort(all->solutions, all->count, sizeof *all->solutions, by_path);
    size_t kept = 1;
    for (size_t i = 1; i < all->count; i++) {
        if (by_path(&all->solutions[i], &all->solutions[kept - 1]) == 0)
            solution_free(&all->solutions[i]);
        else
            all->solutions[kept++] = all->solutions[i];
    }
    all->count = kept;
}

static pg_status add_each(roster *all, const command_line *line, pg_error *error)
{
    for (size_t i = 0; i < line->operand_count; i++) {
        const char *path = line->operands[i];
        if (is_folder(path))
            PG_TRY(add_folder(all, path, error));
        else if (solution_check_path(path, error) == PG_OK)
            roster_add(all, path);
        else if (line->operand_count == 1 && language_of(path))
            roster_add(all, path)->trouble = *error; /* so that its last report is replaced */
        else if (line->operand_count > 1 && source_role_of(path) == ROLE_FOREIGN &&
                 access(path, F_OK) == 0)
            add_untried(all, path, OTHER_LANGUAGES);
        else
            return error->status;
        if (all->count > MAX_SOLUTIONS)
            return PG_FAIL(error, PG_TOO_LARGE, "expected at most %d solutions", MAX_SOLUTIONS);
    }
    sort_and_drop_repeats(all);
    return PG_OK;
}

static pg_status add_together(roster *all, const command_line *line, pg_error *error)
{
    const char *const *operands = line->operands;
    const size_t count = line->operand_count;
    if (count == 1 && !is_folder(operands[0]))
        return add_each(all, line, error);
    size_t shared = strlen(operands[0]);
    for (size_t i = 0; i < count; i++) {
        if (access(operands[i], R_OK) != 0)
            return file_fail(operands[i], PG_BAD_INPUT, errno, "read", error);
        const size_t size = shared_folder_size(operands[0], operands[i]);
        shared = count > 1 && size < shared ? size : shared;
    }
    for (size_t i = 0; i < count && count > 1; i++)
        text_add_item(&all->members, operands[i][shared] ? operands[i] + shared : ".");
    while (shared > 1 && operands[0][shared - 1] == '/')
        shared--;
    CLEANUP(free_pointer)
    char *folder = allocated(shared > 0 ? strndup(operands[0], shared) : strdup("."));
    roster_add(all, folder);
    return PG_OK;
}

static pg_status add_operands(roster *all, const command_line *line, pg_error *error)
{
    const subject_settings *settings = &all->settings;
    if (line->operand_count > 0)
        PG_TRY((settings->together ? add_together : add_each)(all, line, error));
    if (!line->program)
        return PG_OK;
    if (all->count == 0 && (settings->entry == ENTRY_FUNCTION || settings->together ||
                            settings->time_rule == TIME_OF_JUDGE))
        return PG_FAIL(error, PG_BAD_INPUT,
                       "--entry function, --together and --time-limit judge need source files, and "
                       "cannot apply to a command");
    CLEANUP(text_free) text words = {0};
    text_add_command(&words, line->program);
    roster_add(all, words.bytes)->command = line->program;
    return PG_OK;
}

/* ---- A row for each variant --------------------------------------------------------------- */

static pg_status parse_variants(roster *all, pg_error *error)
{
    for (const char *const *typed = all->settings.variants; *typed; typed++) {
        text *variant = &all->variants[all->variant_count++];
        PG_TRY(variant_parse(*typed, variant, error));
        for (const text *earlier = all->variants; earlier < variant; earlier++)
            if (text_equal(earlier, variant))
                return PG_FAIL(error, PG_BAD_INPUT, "found '%.200s' twice, expected it once",
                               *typed);
    }
    return PG_OK;
}

static void repeat_for_each_variant(roster *all)
{
    CLEANUP(roster_free) roster plain = {.count = all->count, .solutions = all->solutions};
    all->count = 0;
    all->solutions = NULL;
    for (const solution *one = plain.solutions; one < plain.solutions + plain.count; one++)
        for (size_t i = 0; i < all->variant_count; i++) {
            solution *added = roster_add(all, one->path);
            added->command = one->command;
            added->untried = one->untried;
            added->trouble = one->trouble;
            words_add_list(&added->variant, &all->variants[i]);
            variant_add_to_name(&added->variant, &added->label);
        }
}

pg_status roster_list(roster *all, const command_line *line, const subject_settings *settings,
                      pg_error *error)
{
    all->settings = *settings;
    all->settings.members = &all->members;
    if (parse_variants(all, error) != PG_OK) {
        pg_error_prefix(error, "--variant: ");
        return error->status;
    }
    PG_TRY(add_operands(all, line, error));
    if (all->variant_count == 0)
        return PG_OK;
    if (all->count == 0)
        return PG_FAIL(error, PG_BAD_INPUT, "--variant needs a solution");
    repeat_for_each_variant(all);
    return PG_OK;
}

/* Sources that cannot be read count as a yes, so that their build can say what is wrong. */
static bool has_language_of_variable(const roster *all, const char *name)
{
    for (size_t i = 0; all && i < all->count; i++) {
        const solution *one = &all->solutions[i];
        CLEANUP(source_set_free) source_set sources = {0};
        if (!one->command && !one->untried && (language_of(one->path) || is_folder(one->path)) &&
            (source_set_read(one->path, &all->members, all->settings.entry, &sources, NULL) !=
                 PG_OK ||
             variant_applies(name, &sources)))
            return true;
    }
    return false;
}

static pg_status refuse_variable(const roster *all, const char *name, pg_error *error)
{
    const solution *one = roster_solution_count(all) == 1 ? all->solutions : NULL;
    const language *row =
        one && !one->command ? build_language(one->path, &all->members, all->settings.entry) : NULL;
    CLEANUP(text_free) text advice = {0};
    if (row)
        text_format(&advice, "; %s takes %s%s%s", row->name, row->tool_variable,
                    row->flags_variable ? " and " : "",
                    row->flags_variable ? row->flags_variable : "");
    return PG_FAIL(error, PG_BAD_INPUT, "--variant: %s is for sources in %s, and not for %.200s%s",
                   name, variant_language_of(name)->name, one ? one->path : "these solutions",
                   text_string(&advice));
}

pg_status roster_check_variants(const roster *all, const roster *others, pg_error *error)
{
    for (size_t i = 0; i < all->variant_count; i++)
        for (const char *word = NULL; (word = text_next_item(&all->variants[i], word));) {
            CLEANUP(free_pointer) char *name = allocated(strndup(word, strcspn(word, "=")));
            if (variant_language_of(name) && !has_language_of_variable(all, name) &&
                !has_language_of_variable(others, name))
                return refuse_variable(all, name, error);
        }
    return PG_OK;
}

pg_status roster_fill(roster *all, const command_line *line, const subject_settings *settings,
                      pg_error *error)
{
    PG_TRY(roster_list(all, line, settings, error));
    return roster_check_variants(all, NULL, error);
}

void roster_free(roster *all)
{
    for (size_t i = 0; i < all->count; i++)
        solution_free(&all->solutions[i]);
    free(all->solutions);
    for (size_t i = 0; i < all->variant_count; i++)
        text_free(&all->variants[i]);
    text_free(&all->members);
    text_free(&all->left_out);
}

/* ---- Building one solution ---------------------------------------------------------------- */

typedef struct building {
    solution *one;
    const subject_settings *settings;
    const build_request *request;
    pg_error unsanitized;
} building;

/* Job 0 is the build that the judge would make, and job 1 the sanitized one. */
static pg_status run_build(void *user, uint64_t index, unsigned thread, pg_error *error)
{
    (void)thread;
    building *b = user;
    solution *one = b->one;
    if (index == 0)
        return subject_open_solution(one->path, &b->request->options, b->settings, &one->judged,
                                     &one->build_errors, error);
    const build_options sanitized = {.sanitized = true, .final_flags = b->request->sanitized_flags};
    b->unsanitized.status = subject_open_solution(one->path, &sanitized, b->settings,
                                                  &one->sanitized, NULL, &b->unsanitized);
    return PG_OK;
}

pg_status solution_build(solution *one, const subject_settings *settings,
                         const build_request *request, pg_error *error)
{
    subject_settings own = *settings;
    own.variant = &one->variant;
    if (one->command) {
        one->judged = subject_open_command(one->command, &own);
        return PG_OK;
    }
    const language *row = request->sanitized_too
                              ? build_language(one->path, settings->members, settings->entry)
                              : NULL;
    const unsigned builds = row && row->sanitizable ? 2 : 1;
    building b = {one, &own, request};
    progress_phase("building %s", one->label.bytes);
    const pg_status status =
        run_on_threads(request->threads > 1 ? builds : 1, builds, run_build, &b, error);
    progress_end();
    PG_TRY(status);
    const subject_traits *about = subject_about(one->judged);
    text_add(&one->toolchain, about->toolchain ? about->toolchain : "");
    words_add_list(&one->warnings, &about->warnings);
    /* A compiler may lack sanitizers. Any other failure is the machine's, and is no pass. */
    if (b.unsanitized.status != PG_BAD_INPUT)
        return pg_error_copy(error, &b.unsanitized);
    text_add(&one->warnings, "memory errors were not looked for: ");
    text_add_plain(&one->warnings, b.unsanitized.message);
    text_add_item(&one->warnings, "");
    return PG_OK;
}

void solution_close(solution *one)
{
    subject_close(one->judged);
    subject_close(one->sanitized);
    one->judged = one->sanitized = NULL;
}

/* ---- The loop ----------------------------------------------------------------------------- */

static pg_status take_turn(const roster *all, const roster_task *task, solution *one,
                           pg_error *error)
{
    PG_TRY(interrupt_check(error));
    const pg_status built = task->build ? task->build(task->user, one, error)
                                        : solution_build(one, &all->settings, &task->builds, error);
    if (built == PG_OK)
        return task->examine(task->user, one, error);
    solution_close(one);
    return built;
}

void roster_run(roster *all, const roster_task *task)
{
    for (size_t i = 0; i < all->count; i++) {
        solution *one = &all->solutions[i];
        if (!one->untried)
            one->trouble.status = take_turn(all, task, one, &one->trouble);
        if (task->record)
            task->record(task->user, one);
    }
}

void roster_say_turn(const roster *all, const solution *one, const char *outcome)
{
    if (roster_is_lone(all) || one->trouble.status == PG_INTERRUPTED)
        return;
    CLEANUP(text_free) text path = {0};
    text_add_plain(&path, one->label.bytes);
    say_progress("%zu of %zu: %s: %s", (size_t)(one - all->solutions) + 1, all->count, path.bytes,
                 outcome);
}
