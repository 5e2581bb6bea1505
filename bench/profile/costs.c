#include "profile/costs.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "support/files.h"

#define LARGEST_SOURCE (16 * PG_MIB)
#define UNKNOWN_FILE "???"

/* Which of our events each of callgrind's columns adds to. */
static const cost_event columns[] = {
    INSTRUCTIONS, COST_EVENTS,   COST_EVENTS,                 /* Ir Dr Dw */
    CACHE_MISSES, CACHE_MISSES,  CACHE_MISSES,                /* I1mr D1mr D1mw */
    CACHE_MISSES, CACHE_MISSES,  CACHE_MISSES,                /* ILmr DLmr DLmw */
    COST_EVENTS,  BRANCH_MISSES, COST_EVENTS,  BRANCH_MISSES, /* Bc Bcm Bi Bim */
};

typedef struct reading {
    costs *all;
    int side;
    const char *object;
    const char *function;
    const char *function_file;
    const char *line_file; /* differs within inlined code */
    cost_list lines;       /* of this side alone, by their numbers */
    json_t *sources;       /* the lines of each file that has been read, by its path */
} reading;

static json_t *read_lines(const char *path)
{
    json_t *lines = json_array();
    CLEANUP(text_free) text content = {0};
    if (path[0] == '/' && file_read(path, LARGEST_SOURCE, &content, NULL) == PG_OK) {
        for (char *rest = content.bytes; rest;) {
            char *line = strsep(&rest, "\n");
            line[strcspn(line, "\r")] = '\0';
            json_array_append_new(lines, json_string_nocheck(line + strspn(line, " \t")));
        }
    }
    return lines;
}

/* NULL if there is no such line. */
static const char *source_of(const reading *r, unsigned long line)
{
    if (!json_object_get(r->sources, r->line_file))
        json_object_set_new_nocheck(r->sources, r->line_file, read_lines(r->line_file));
    return json_string_value(json_array_get(json_object_get(r->sources, r->line_file), line - 1));
}

/* `number` tells apart the lines of a function that have the same text. */
static cost *find(cost_list *list, const char *function, const char *source, unsigned long number,
                  const char *path)
{
    CLEANUP(text_free) text key = {0};
    text_format(&key, "%s\n%s\n%lu", function, source, number);
    list->places = list->places ? list->places : json_object();
    if (!json_object_get(list->places, key.bytes)) {
        json_object_set_new_nocheck(list->places, key.bytes, json_integer((json_int_t)list->count));
        list->items = reallocate(list->items, list->count + 1, sizeof *list->items);
        cost *added = &list->items[list->count++];
        *added = (cost){{0}};
        text_add(&added->function, function);
        text_add(&added->source, source);
    }
    cost *found = &list->items[json_integer_value(json_object_get(list->places, key.bytes))];
    text_clear(&found->file);
    text_add(&found->file, basename(path));
    return found;
}

static void add_counts(reading *r, char *numbers)
{
    const unsigned long line = strtoul(numbers, &numbers, 10);
    const bool has_file = strcmp(r->function_file, UNKNOWN_FILE) != 0;
    /* A plug-in's function may have the name of one in the program that loads it. */
    const bool in_library = strstr(basename(r->object), ".so") != NULL;
    cost *function = find(&r->all->functions, r->function, "", in_library,
                          has_file ? r->function_file : r->object);
    const char *source = source_of(r, line);
    cost unread = {{0}};
    cost *in_line = source ? find(&r->lines, r->function, source, line, r->line_file) : &unread;
    in_line->line = (unsigned)line;
    for (size_t i = 0; i < PG_COUNT(columns); i++) {
        const uint64_t count = strtoull(numbers, &numbers, 10);
        if (columns[i] != COST_EVENTS) {
            function->counts[r->side][columns[i]] += count;
            in_line->counts[r->side][columns[i]] += count;
        }
    }
}

/* A compiler's copy of a function, such as solve.part.0, counts as the function. */
static const char *without_clone_suffix(char *name)
{
    char *clone = strstr(name, " [clone ");
    name[clone                  ? (size_t)(clone - name)
         : strpbrk(name, "(<:") ? strlen(name)
                                : strcspn(name, ".")] = '\0';
    return name;
}

static bool has_key(const char *line, const char *key)
{
    return strncmp(line, key, strlen(key)) == 0;
}

static void free_list(cost_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        text_free(&list->items[i].function);
        text_free(&list->items[i].file);
        text_free(&list->items[i].source);
    }
    free(list->items);
    json_decref(list->places);
}

static int by_line(const void *a, const void *b)
{
    const cost *first = a, *second = b;
    return (first->line > second->line) - (first->line < second->line);
}

/* Within a function, the lines that have the same text are paired in their order. */
static void pair_lines(const reading *r)
{
    cost *lines = r->lines.items;
    if (r->lines.count > 0)
        qsort(lines, r->lines.count, sizeof *lines, by_line);
    for (size_t i = 0; i < r->lines.count; i++) {
        cost *pair = NULL;
        for (unsigned k = 0; !pair || pair->counts[r->side][INSTRUCTIONS] > 0; k++)
            pair = find(&r->all->lines, text_string(&lines[i].function),
                        text_string(&lines[i].source), k, text_string(&lines[i].file));
        pair->line = lines[i].line;
        memcpy(pair->counts[r->side], lines[i].counts[r->side], sizeof pair->counts[r->side]);
    }
}

void costs_add(costs *all, int side, const text *callgrind_file)
{
    reading r = {all, side, UNKNOWN_FILE, "", UNKNOWN_FILE, UNKNOWN_FILE, .sources = json_object()};
    CLEANUP(free_pointer) char *copy = allocated(strdup(text_string(callgrind_file)));
    for (char *rest = copy; rest;) {
        char *line = strsep(&rest, "\n");
        char *value = line + strcspn(line, "=") + 1;
        if (isdigit((unsigned char)line[0]))
            add_counts(&r, line);
        else if (has_key(line, "calls="))
            strsep(&rest, "\n"); /* what that call cost in all */
        else if (has_key(line, "ob="))
            r.object = value;
        else if (has_key(line, "fl="))
            r.function_file = r.line_file = value;
        else if (has_key(line, "fi=") || has_key(line, "fe="))
            r.line_file = value;
        else if (has_key(line, "fn="))
            r.function = without_clone_suffix(value);
    }
    pair_lines(&r);
    free_list(&r.lines);
    json_decref(r.sources);
}

void costs_free(costs *all)
{
    free_list(&all->functions);
    free_list(&all->lines);
}
