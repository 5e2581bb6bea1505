#include "results/name.h"

#include <string.h>

#include "pool/pool.h"
#include "subject/subject.h"
#include "support/values.h"

static bool take_word(const char **rest, char word[NAME_PART_SIZE])
{
    const size_t length = strcspn(*rest, "/");
    if (length == 0 || length >= NAME_PART_SIZE)
        return false;
    memcpy(word, *rest, length);
    word[length] = '\0';
    *rest += length + ((*rest)[length] == '/');
    return true;
}

static bool take_number(const char **rest, unsigned max, unsigned *number)
{
    char word[NAME_PART_SIZE];
    uint64_t value;
    if (!take_word(rest, word) || parse_number(word, 1, max, &value, NULL) != PG_OK)
        return false;
    *number = (unsigned)value;
    return true;
}

static bool take_task(const char **rest, task *found)
{
    static const char *const words[] = {
        [TASK_SOLVE] = "solve",
        [TASK_POOL] = "pool",
        [TASK_PARSE] = "parse",
        [TASK_GENERATE] = "generate",
    };
    char word[NAME_PART_SIZE];
    if (!take_word(rest, word))
        return false;
    for (*found = TASK_SOLVE; *found <= TASK_GENERATE; ++*found)
        if (strcmp(word, words[*found]) == 0)
            return true;
    return false;
}

bool name_parse(const char *name, name_parts *parts)
{
    *parts = (name_parts){.threads = 1};
    if (!take_task(&name, &parts->task))
        return false;
    const bool solves = parts->task == TASK_SOLVE || parts->task == TASK_POOL;
    if (solves && !take_word(&name, parts->solver))
        return false;
    if (!take_word(&name, parts->family) || !take_number(&name, PG_MAX_N, &parts->n))
        return false;
    if (parts->task == TASK_POOL && !take_number(&name, PG_MAX_THREADS, &parts->threads))
        return false;
    return !name[0] || strcmp(name, "real_time") == 0 || strcmp(name, "manual_time") == 0;
}

bool name_is_our_solver(const char *solver)
{
    return pg_solver_find(solver) || strcmp(solver, SUBJECT_AUTOMATIC) == 0;
}

void name_mark_folders(char *path)
{
    for (char *slash = path; (slash = strchr(slash, '/'));)
        *slash = NAME_FOLDER_MARK;
}
