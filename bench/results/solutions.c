#include "results/solutions.h"

#include "results/name.h"
#include "subject/source.h"

/* The second part of a benchmark's name, if it is a user's solution; otherwise NULL. */
static char *solution_of(const results *all, const char *benchmark)
{
    static const char *const tasks[] = {"solve/", "pool/", STARTUP_PREFIX, LARGEST_PREFIX};
    const char *start = "";
    for (size_t i = 0; i < PG_COUNT(tasks); i++)
        if (strncmp(benchmark, tasks[i], strlen(tasks[i])) == 0)
            start = benchmark + strlen(tasks[i]);
    if (strchr("/", start[0]) || !member_string(all->context, "program")[0])
        return NULL;
    char *name = allocated(strndup(start, strcspn(start, "/")));
    if (!name_is_our_solver(name))
        return name;
    free(name);
    return NULL;
}

bool is_benchmark_of_solution(const results *all, const char *benchmark)
{
    CLEANUP(free_pointer) char *name = solution_of(all, benchmark);
    return name != NULL;
}

static const char *later_name_of(const results *all, const char *name)
{
    const char *later = member_string(all->renamed, name);
    return later[0] ? later : name;
}

void results_list_solutions(const results *all, text *names)
{
    for (size_t i = 0; i < all->count; i++) {
        CLEANUP(free_pointer) char *name = solution_of(all, all->series[i].name);
        if (name)
            text_add_new_item(names, later_name_of(all, name));
    }
}

/* ---- Names that changed ------------------------------------------------------------------- */

static bool has_whole_names(const results *all)
{
    return json_object_get(all->document, RESULTS_SOLUTIONS) &&
           member_string(all->context, "commit_count")[0];
}

/* Whether the last parts of one name are the whole of another. */
static bool ends_with_parts(const char *name, const char *end)
{
    const size_t size = strlen(name), end_size = strlen(end);
    return size >= end_size && strcmp(name + size - end_size, end) == 0 &&
           (size == end_size || name[size - end_size - 1] == NAME_FOLDER_MARK);
}

/*
 * All that the results tell of a solution's path. Earlier releases have the paths in the context,
 * as they were typed, and gave a file's name to the first solution that had it.
 */
static void add_known_path(const results *all, const char *name, text *out)
{
    CLEANUP(free_pointer) char *typed = allocated(strdup(member_string(all->context, "program")));
    char *rest = json_object_get(all->document, RESULTS_SOLUTIONS) ? NULL : typed;
    for (char *path; (path = strsep(&rest, ";"));) {
        path += source_match_end(path, "^ ?(.*/)?\\.\\.?/|^ ");
        name_mark_folders(path);
        if (ends_with_parts(path, name)) {
            text_add(out, path);
            return;
        }
    }
    text_add(out, name);
}

typedef struct named_file {
    const results *all;
    text names; /* a list of its solutions */
} named_file;

/* The only solution of `to` that may be this one of `from`, or NULL. */
static const char *find_match(const named_file *from, const char *name, const named_file *to)
{
    const char *found = NULL;
    for (const char *other = NULL; (other = text_next_item(&to->names, other));) {
        CLEANUP(text_free) text ours = {0}, theirs = {0};
        add_known_path(from->all, name, &ours);
        add_known_path(to->all, other, &theirs);
        if (text_has_item(&from->names, other) || !(ends_with_parts(ours.bytes, theirs.bytes) ||
                                                    ends_with_parts(theirs.bytes, ours.bytes)))
            continue;
        if (found)
            return NULL;
        found = other;
    }
    return found;
}

static void rename_solution(results *all, const char *name, const char *new_name)
{
    json_object_set_new(all->renamed, name, json_string(new_name));
    for (series *one = all->series; one < all->series + all->count; one++) {
        CLEANUP(free_pointer) char *its = solution_of(all, one->name);
        if (!its || strcmp(its, name) != 0)
            continue;
        const char *start = strchr(one->name, '/') + 1;
        CLEANUP(text_free) text renamed = {0};
        text_format(&renamed, "%.*s%s%s", (int)(start - one->name), one->name, new_name,
                    start + strlen(name));
        json_object_set_new(all->places, renamed.bytes, json_integer(one - all->series));
        one->later_name = json_object_iter_key(json_object_iter_at(all->places, renamed.bytes));
    }
}

void results_match_names(results *earlier, const results *later)
{
    if (has_whole_names(earlier) && has_whole_names(later))
        return;
    CLEANUP(text_free) text old_names = {0}, new_names = {0};
    results_list_solutions(earlier, &old_names);
    results_list_solutions(later, &new_names);
    const named_file before = {earlier, old_names}, after = {later, new_names};
    for (const char *name = NULL; (name = text_next_item(&old_names, name));) {
        const char *match =
            text_has_item(&new_names, name) ? NULL : find_match(&before, name, &after);
        if (match && find_match(&after, match, &before) == name)
            rename_solution(earlier, name, match);
    }
}

/* ---- Toolchains --------------------------------------------------------------------------- */

void context_set_toolchains(json_t *context, const json_t *solutions)
{
    static const char *const keys[] = {"compiler", "flags"};
    for (size_t k = 0; k < PG_COUNT(keys) && json_array_size(solutions) > 0; k++) {
        CLEANUP(text_free) text values = {0}, joined = {0};
        for (size_t i = 0; i < json_array_size(solutions); i++) {
            const json_t *one = json_array_get(solutions, i);
            text_add_new_item(&values, member_string(one, "compiler")[0]
                                           ? member_string(one, keys[k])
                                           : "unknown");
        }
        text_add_joined(&joined, &values, "; ");
        json_object_set_new(context, keys[k], string_of(text_string(&joined)));
    }
}

json_t *results_shared_context(const results *all, const results *other)
{
    CLEANUP(text_free) text names = {0};
    results_list_solutions(other, &names);
    const json_t *solutions = json_object_get(all->document, RESULTS_SOLUTIONS);
    json_auto_t *shared = json_array();
    for (size_t i = 0; i < json_array_size(solutions); i++) {
        json_t *one = json_array_get(solutions, i);
        if (json_object_get(one, "compiler") &&
            text_has_item(&names, later_name_of(all, member_string(one, "name"))))
            json_array_append(shared, one);
    }
    json_t *context = json_deep_copy(all->context);
    context_set_toolchains(context, shared);
    return context;
}
