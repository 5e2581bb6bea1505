#include "profile/costs.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/files.h"

#define MOST_ROWS 8
#define LEAST_SHARE 0.01 /* of the first row's weight */
#define MISS_WEIGHT 10   /* in instructions, so that a row of misses alone is listed too */
#define WIDEST_CELL 48

#define LARGEST_SOURCE (16 * PG_MIB)
#define UNKNOWN_FILE "???"

typedef enum cost_event {
    INSTRUCTIONS,
    CACHE_MISSES, /* of the first level and of the last, together */
    BRANCH_MISSES,
    COST_EVENTS,
} cost_event;

typedef struct cost {
    text function;
    text file;   /* its name alone; that of the library, for code without sources */
    text source; /* for a line: its text, by which the lines of two sides are paired */
    unsigned line;
    uint64_t counts[SIDES][COST_EVENTS]; /* without the functions that it calls */
} cost;

typedef struct cost_list {
    cost *items;
    size_t count;
    json_t *places; /* the index of each item, by a key */
} cost_list;

/* Starts as {0}. */
typedef struct costs {
    cost_list functions;
    cost_list lines; /* those whose source can be read */
} costs;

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

/* The later side's names and numbers stand. */
static void costs_add(costs *all, int side, const text *callgrind_file)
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

static void costs_free(costs *all)
{
    free_list(&all->functions);
    free_list(&all->lines);
}

/* ---- The rows as JSON ------------------------------------------------------------------------ */

static const char *const lone_keys[COST_EVENTS] = {"instructions", "cache_misses", "branch_misses"};
static const char *const side_keys[SIDES][COST_EVENTS] = {
    {"old", "old_cache_misses", "old_branch_misses"},
    {"new", "new_cache_misses", "new_branch_misses"},
};
static const struct {
    const char *key;
    const char *lone_title;
    const char *compared_title;
} lists[] = {
    {"profile", "The costliest functions of ", "The functions that changed most in "},
    {"profile_lines", "The costliest lines of ", "The lines that changed most in "},
};

json_t *profile_array(json_t *results, const char *key)
{
    if (!json_object_get(results, key))
        json_object_set_new(results, key, json_array());
    return json_object_get(results, key);
}

/* ---- Choosing the rows --------------------------------------------------------------------- */

static double change_of(const cost *one, cost_event event)
{
    return fabs((double)one->counts[NEW][event] - (double)one->counts[OLD][event]);
}

static double weight_of(const cost *one)
{
    return change_of(one, INSTRUCTIONS) +
           MISS_WEIGHT * (change_of(one, CACHE_MISSES) + change_of(one, BRANCH_MISSES));
}

static int by_weight(const void *a, const void *b)
{
    return (weight_of(a) < weight_of(b)) - (weight_of(a) > weight_of(b));
}

static int by_instructions(const void *a, const void *b)
{
    const double more = change_of(b, INSTRUCTIONS) - change_of(a, INSTRUCTIONS);
    return more != 0 ? (more > 0) - (more < 0) : by_weight(a, b);
}

static json_t *row_json(const char *name, const cost *one, bool compared)
{
    json_t *row =
        json_pack("{s:o, s:o, s:o}", "name", string_of(name), "function",
                  string_of_excerpt(&one->function), "file", string_of_excerpt(&one->file));
    if (one->line > 0) {
        json_object_set_new(row, "line", json_integer(one->line));
        json_object_set_new(row, "source", string_of_excerpt(&one->source));
    }
    for (int event = 0; event < COST_EVENTS; event++)
        for (int side = compared ? OLD : NEW; side < SIDES; side++)
            json_object_set_new(row, (compared ? side_keys[side] : lone_keys)[event],
                                json_integer((json_int_t)one->counts[side][event]));
    return row;
}

bool profile_add_rows(const char *name, const text files[SIDES], json_t *results)
{
    CLEANUP(costs_free) costs all = {{0}};
    for (int side = OLD; side < SIDES; side++)
        costs_add(&all, side, &files[side]);
    cost_list *const sources[] = {&all.functions, &all.lines};
    double least = 0;
    for (size_t k = 0; k < PG_COUNT(lists) && sources[k]->count > 0; k++) {
        cost *items = sources[k]->items;
        json_t *rows = profile_array(results, lists[k].key);
        qsort(items, sources[k]->count, sizeof *items, by_weight);
        least = fmax(least, LEAST_SHARE * weight_of(items));
        size_t count = 0;
        while (count < sources[k]->count && count < MOST_ROWS && weight_of(&items[count]) > least)
            count++;
        qsort(items, count, sizeof *items, by_instructions);
        for (size_t i = 0; i < count; i++)
            json_array_append_new(rows, row_json(name, &items[i], files[OLD].size > 0));
    }
    return all.functions.count > 0;
}

/* ---- Showing them -------------------------------------------------------------------------- */

static uint64_t count_at(const json_t *row, const char *key)
{
    return (uint64_t)json_integer_value(json_object_get(row, key));
}

static void add_row(table *grid, const json_t *row, bool compared)
{
    const bool is_line = json_object_get(row, "line") != NULL;
    const char *words = member_string(row, is_line ? "source" : "function");
    table_format(grid, "%.*s%s", WIDEST_CELL, words, strlen(words) > WIDEST_CELL ? "..." : "");
    table_format(grid, is_line ? "%s:%u" : "%s", member_string(row, "file"),
                 (unsigned)count_at(row, "line"));
    for (int side = OLD; side < SIDES && compared; side++)
        table_add(grid, format_count(count_at(row, side_keys[side][INSTRUCTIONS])).chars);
    for (int event = 0; event < COST_EVENTS; event++) {
        const uint64_t was = count_at(row, side_keys[OLD][event]);
        const uint64_t is = count_at(row, (compared ? side_keys[NEW] : lone_keys)[event]);
        table_format(grid, "%s%s",
                     !compared || is == was ? ""
                     : is > was             ? "+"
                                            : "-",
                     format_count(is > was ? is - was : was - is).chars);
    }
}

/* Adds the table of the rows from `first` on that have its name. Returns the index after them. */
static size_t add_table(size_t list, const json_t *rows, size_t first, document *doc)
{
    const char *name = member_string(json_array_get(rows, first), "name");
    const bool compared = json_object_get(json_array_get(rows, first), "new") != NULL;
    const char *what = list == 0 ? "Function" : "Line";
    document *part = document_section(
        doc, "%s%s", compared ? lists[list].compared_title : lists[list].lone_title, name);
    table grid = compared ? TABLE_OF(1 << 0 | 1 << 1, what, "File", "Old", "New", "Instructions",
                                     "Cache misses", "Branch misses")
                          : TABLE_OF(1 << 0 | 1 << 1, what, "File", "Instructions", "Cache misses",
                                     "Branch misses");
    size_t i = first;
    for (; i < json_array_size(rows) &&
           strcmp(member_string(json_array_get(rows, i), "name"), name) == 0;
         i++)
        add_row(&grid, json_array_get(rows, i), compared);
    document_table(part, &grid);
    return i;
}

void profile_describe(const json_t *results, document *doc)
{
    for (size_t k = 0; k < PG_COUNT(lists); k++) {
        const json_t *rows = json_object_get(results, lists[k].key);
        for (size_t i = 0; i < json_array_size(rows);)
            i = add_table(k, rows, i, doc);
    }
    const json_t *notes = json_object_get(results, PROFILE_NOTES);
    for (size_t i = 0; json_is_string(json_array_get(notes, i)); i++)
        document_sentence(doc, "%s", json_string_value(json_array_get(notes, i)));
}
