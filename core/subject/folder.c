#include "subject/folder.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "subject/subject.h"
#include "support/files.h"

static pg_status add_path(solution_list *found, const char *path, pg_error *error)
{
    if (found->count == MAX_SOLUTIONS)
        return PG_FAIL(error, PG_TOO_LARGE, "expected at most %d solutions", MAX_SOLUTIONS);
    if (!found->paths)
        found->paths = allocate(MAX_SOLUTIONS, sizeof *found->paths);
    found->paths[found->count++] = allocated(strdup(path));
    return PG_OK;
}

static pg_status add_entry(solution_list *found, const char *path, pg_error *error)
{
    pg_error why_not;
    if (subject_is_solution(path, &why_not))
        return add_path(found, path, error);
    const size_t length = strlen(path);
    const bool named =
        strncmp(why_not.message, path, length) == 0 && why_not.message[length] == ':';
    text_add_item(&found->left_out, path);
    text_add_item(&found->left_out, why_not.message + (named ? length + strlen(": ") : 0));
    return PG_OK;
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static pg_status add_folder(solution_list *found, const char *folder, pg_error *error)
{
    struct dirent **entries;
    const int count = scandir(folder, &entries, is_visible, versionsort);
    if (count < 0)
        return file_fail(folder, PG_BAD_INPUT, errno, "read", error);
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    pg_status status = PG_OK;
    text path = {0};
    for (int i = 0; i < count; i++) {
        text_clear(&path);
        text_format(&path, "%s%s%s", folder, slash, entries[i]->d_name);
        if (status == PG_OK)
            status = add_entry(found, path.bytes, error);
        free(entries[i]);
    }
    text_free(&path);
    free(entries);
    found->has_folder = true;
    return status;
}

static int by_name(const void *a, const void *b)
{
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

static void sort_and_drop_repeats(solution_list *found)
{
    qsort(found->paths, found->count, sizeof *found->paths, by_name);
    size_t kept = 1;
    for (size_t i = 1; i < found->count; i++) {
        if (strcmp(found->paths[i], found->paths[kept - 1]) == 0)
            free(found->paths[i]);
        else
            found->paths[kept++] = found->paths[i];
    }
    found->count = kept;
}

pg_status solutions_find(const char *const *operands, size_t count, solution_list *found,
                         pg_error *error)
{
    for (size_t i = 0; i < count; i++) {
        struct stat about;
        if (stat(operands[i], &about) == 0 && S_ISDIR(about.st_mode))
            PG_TRY(add_folder(found, operands[i], error));
        else if (subject_is_solution(operands[i], error))
            PG_TRY(add_path(found, operands[i], error));
        else
            return PG_BAD_INPUT;
    }
    if (found->count == 0)
        return PG_FAIL(error, PG_BAD_INPUT,
                       "found no solution in %.300s; folders inside it are not searched",
                       count == 1 ? operands[0] : "these folders");
    sort_and_drop_repeats(found);
    return PG_OK;
}

void solution_list_free(solution_list *found)
{
    for (size_t i = 0; i < found->count; i++)
        free(found->paths[i]);
    free(found->paths);
    text_free(&found->left_out);
}
