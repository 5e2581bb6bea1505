#include "subject/roster.h"

#include <stdio.h>

#include "process/words.h"
#include "support/interrupt.h"
#include "support/messages.h"
#include "support/progress.h"

/* ---- Filling it --------------------------------------------------------------------------- */

/* The path from the nearest folder above it that has a .git, or else the path as it is. */
static char *name_of(const char *path)
{
    CLEANUP(free_pointer) char *real = realpath(path, NULL);
    CLEANUP(text_free) text mark = {0};
    for (size_t end = real ? strlen(real) + 1 : 0; end-- > 0;) {
        if (real[end] != '/' && real[end] != '\0')
            continue;
        text_clear(&mark);
        text_format(&mark, "%.*s/.git", (int)end, real);
        if (access(mark.bytes, F_OK) == 0)
            return allocated(strdup(real[end] ? real + end + 1 : "."));
    }
    return allocated(strdup(path));
}

static solution *add_solution(roster *all, const char *path)
{
    if ((all->count & (all->count - 1)) == 0) /* the room doubles at each power of two */
        all->solutions = reallocate(all->solutions, 2 * all->count + 1, sizeof *all->solutions);
    solution *added = &all->solutions[all->count++];
    *added = (solution){allocated(strdup(path)), name_of(path)};
    return added;
}

static pg_status add_operands(roster *all, const command_line *line, pg_error *error)
{
    solution_list found = {0};
    const pg_status status = (all->settings.together ? solutions_join : solutions_find)(
        line->operands, line->operand_count, &found, error);
    for (size_t i = 0; i < found.count; i++)
        add_solution(all, found.paths[i]);
    words_add_list(&all->members, &found.members);
    words_add_list(&all->left_out, &found.left_out);
    all->has_folder = found.has_folder;
    solution_list_free(&found);
    return status;
}

pg_status roster_fill(roster *all, const command_line *line, const subject_settings *settings,
                      pg_error *error)
{
    all->settings = *settings;
    all->settings.members = &all->members;
    if (line->operand_count > 0)
        PG_TRY(add_operands(all, line, error));
    if (!line->program)
        return PG_OK;
    if (all->count == 0 && (settings->entry == ENTRY_FUNCTION || settings->together ||
                            settings->time_rule == TIME_OF_JUDGE))
        return PG_FAIL(error, PG_BAD_INPUT,
                       "--entry function, --together and --time-limit judge need source files, and "
                       "cannot apply to a command");
    CLEANUP(text_free) text words = {0};
    text_add_command(&words, line->program);
    add_solution(all, words.bytes)->command = line->program;
    return PG_OK;
}

static void solution_free(solution *one)
{
    solution_close(one);
    free(one->path);
    free(one->name);
    text_free(&one->warnings);
    text_free(&one->build_errors);
}

void roster_free(roster *all)
{
    for (size_t i = 0; i < all->count; i++)
        solution_free(&all->solutions[i]);
    free(all->solutions);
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
    const build_options sanitized = {.sanitized = true, .flags = b->request->sanitized_flags};
    b->unsanitized.status = subject_open_solution(one->path, &sanitized, b->settings,
                                                  &one->sanitized, NULL, &b->unsanitized);
    return PG_OK;
}

pg_status solution_build(solution *one, const subject_settings *settings,
                         const build_request *request, pg_error *error)
{
    if (one->command) {
        one->judged = subject_open_command(one->command, settings);
        return PG_OK;
    }
    const unsigned builds =
        request->sanitized_too && subject_is_sanitizable(one->path, settings) ? 2 : 1;
    building b = {one, settings, request};
    progress_phase("building %s", one->path);
    const pg_status status =
        run_on_threads(request->threads > 1 ? builds : 1, builds, run_build, &b, error);
    progress_end();
    PG_TRY(status);
    words_add_list(&one->warnings, &subject_about(one->judged)->warnings);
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
    text_clear(&one->warnings); /* a range of commits goes through one roster many times */
    text_clear(&one->build_errors);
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
    for (solution *one = all->solutions; one < all->solutions + all->count; one++) {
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
    text_add_plain(&path, one->path);
    say_progress("%zu of %zu: %s: %s", (size_t)(one - all->solutions) + 1, all->count, path.bytes,
                 outcome);
}
