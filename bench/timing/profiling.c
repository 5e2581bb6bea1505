#include "timing/profiling.h"

#include <stdlib.h>

#include "profile/profile.h"
#include "subject/program.h"
#include "support/own_programs.h"
#include "timing/shape.h"

#define SOLVER_CASES 10000 /* so that a fast solver's work outweighs its start-up */

static pg_draw first_draw(const selection *chosen)
{
    const pg_family *family =
        chosen->families ? pg_family_at((size_t)__builtin_ctzll(chosen->families)) : NULL;
    return (pg_draw){family, chosen->sizes.min ? chosen->sizes.max : PG_JUDGE_MAX_N, WORKLOAD_SEED};
}

/* A source file is built again, and anything else that is no program runs in `permgame solve`. */
static void profile_one(const chosen_subject *one, pg_draw draw, const char *own_path,
                        json_t *results)
{
    const subject_traits *about = subject_about(one->who);
    const char *path = text_string(&one->path);
    const char *const solve[] = {
        own_path, "solve", "-j", "1", "--solver", path[0] ? path : about->name, NULL};
    case_list input = {NULL, about->max_batch ? about->max_batch : SOLVER_CASES};
    input.cases = allocate(input.count, sizeof *input.cases);
    draw.n = draw.n < about->max_n ? draw.n : about->max_n;
    subject *sides[SIDES] = {NULL, NULL};
    pg_error error;
    pg_status status = draw_cases(draw, input.cases, input.count, &error);
    if (status == PG_OK && (about->language || language_of(path)))
        status = subject_open_solution(path, &(build_options){.purpose = BUILD_TO_PROFILE},
                                       &about->settings, &sides[NEW], NULL, &error);
    else
        sides[NEW] =
            subject_open_command(about->command ? about->command : solve, &about->settings);
    if (status == PG_OK)
        profile_subjects(about->name, sides, &input, results);
    else
        profile_note_failure(about->name, &error, results);
    subject_close(sides[NEW]);
    free(input.cases);
}

void selection_profile(const selection *chosen, json_t *results)
{
    bool has_users = false;
    for (size_t i = 0; i < chosen->count; i++)
        has_users |= chosen->subjects[i].timing != TIMING_BY_NAME;
    text own_path = {0};
    own_program_path("permgame", &own_path, NULL); /* a failure shows when it is run */
    for (const chosen_subject *one = chosen->subjects; one < chosen->subjects + chosen->count;
         one++)
        if ((one->timing != TIMING_BY_NAME) == has_users && profile_accepts(one->who, results))
            profile_one(one, first_draw(chosen), text_string(&own_path), results);
    text_free(&own_path);
}
