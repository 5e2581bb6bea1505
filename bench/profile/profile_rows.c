#include "profile/profile_rows.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MOST_ROWS 8
#define LEAST_SHARE 0.01 /* of the first row's weight */
#define MISS_WEIGHT 10   /* in instructions, so that a row of misses alone is listed too */
#define WIDEST_CELL 48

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

void profile_add_rows(const char *name, costs *all, bool compared, json_t *results)
{
    cost_list *const sources[] = {&all->functions, &all->lines};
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
            json_array_append_new(rows, row_json(name, &items[i], compared));
    }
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
