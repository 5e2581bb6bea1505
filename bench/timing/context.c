#include "timing/context.h"

#include <string.h>

#include "git/git.h"
#include "report/describe.h"
#include "results/solutions.h"
#include "system/kernel_file.h"

/* Written by build_info.cmake. */
extern const char build_commit[], build_commit_date[], build_commit_subject[], build_commit_count[];
extern const char build_compiler[], build_flags[];

static const char *cpu_name(void)
{
    static char about[4096];
    char *line = NULL;
    if (pg_kernel_file_read("/proc/cpuinfo", about, sizeof about))
        line = strstr(about, "model name");
    char *colon = line ? strstr(line, ": ") : NULL;
    if (!colon)
        return "unknown";
    colon[strcspn(colon, "\n")] = '\0';
    return colon + 2;
}

json_t *context_of_build(void)
{
    /* clang-format off */
    return json_pack("{s:s, s:s, s:o, s:s, s:o, s:s, s:o, s:o, s:s, s:o}",
        RESULTS_FORMAT_KEY, RESULTS_FORMAT,
        "permgame_version", pg_version(),
        "commit", string_of(build_commit),
        "commit_date", build_commit_date,
        "commit_subject", string_of(build_commit_subject),
        "commit_count", build_commit_count,
        "compiler", string_of(build_compiler),
        "flags", string_of(build_flags),
        "isa", pg_isa_name(pg_isa_best()),
        "cpu", string_of(cpu_name()));
    /* clang-format on */
}

/* Sets the member to the items with "; " between them, if there are any. */
static void set_joined(json_t *context, const char *key, const text *list)
{
    CLEANUP(text_free) text joined = {0};
    text_add_joined(&joined, list, "; ");
    if (list->size > 0)
        json_object_set_new(context, key, string_of(text_string(&joined)));
}

json_t *context_of_selection(const selection *chosen)
{
    CLEANUP(text_free)
    text programs = {0}, commits = {0}, dates = {0}, subjects = {0}, counts = {0};
    json_auto_t *builds = json_array();
    for (size_t i = 0; i < chosen->count; i++) {
        const chosen_subject *one = &chosen->subjects[i];
        const subject_traits *about = subject_about(one->who);
        if (one->timing != TIMING_BY_NAME)
            text_add_new_item(&programs, about->name);
        if (one->path.size == 0)
            continue;
        text_add_new_item(&commits, git_commit_of(one->path.bytes).chars);
        text_add_new_item(&dates, git_commit_date(one->path.bytes).chars);
        text_add_new_item(&counts, git_commit_count(one->path.bytes).chars);
        CLEANUP(text_free) text line = {0};
        git_commit_subject(one->path.bytes, &line);
        text_add_new_item(&subjects, text_string(&line));
        json_array_append_new(builds, build_json(NULL, about->toolchain));
    }
    json_t *context = context_of_build();
    if (commits.size > 0) {
        json_object_set_new(context, "permgame_commit", string_of(build_commit));
        json_object_set_new(context, "permgame_compiler", string_of(build_compiler));
        json_object_set_new(context, "permgame_flags", string_of(build_flags));
    }
    set_joined(context, "program", &programs);
    set_joined(context, "commit", &commits);
    set_joined(context, "commit_date", &dates);
    set_joined(context, "commit_subject", &subjects);
    set_joined(context, "commit_count", &counts);
    if (!member_string(context, "commit_count")[0]) { /* outside a repository */
        json_object_del(context, "commit_subject");
        json_object_del(context, "commit_count");
    }
    context_set_toolchains(context, builds);
    return context;
}

json_t *solutions_of_selection(const selection *chosen)
{
    json_t *solutions = json_array();
    for (size_t i = 0; i < chosen->count; i++) {
        const chosen_subject *one = &chosen->subjects[i];
        const subject_traits *about = subject_about(one->who);
        const double limit = one->timing == TIMING_CASES ? about->settings.limits.cpu_seconds : 0;
        if (one->timing == TIMING_BY_NAME)
            continue;
        /* clang-format off */
        json_t *entry = json_pack("{s:o, s:o, s:b, s:b, s:b, s:f, s:f}",
            "name", string_of(one->name),
            "path", string_of(about->name),
            "driven", about->driven,
            "driven_plugin", about->driven_plugin,
            "native", about->language && language_named(about->language)->is_native,
            "judge_seconds", about->judge_seconds,
            "limit_seconds", limit);
        /* clang-format on */
        json_object_update_new(entry, build_json(about->settings.variant, about->toolchain));
        json_array_append_new(solutions, entry);
    }
    return solutions;
}
