/*
 * Which bytes a program gets next under --raw.
 *
 * libFuzzer's own mutations nearly always leave a file malformed, and then no answer is checked. So
 * half of the inputs are legal files in which only the layout is changed. Both kinds sometimes get
 * a run of one character that is as long as a usual buffer, which libFuzzer would take long to
 * grow.
 */
#include <string.h>

#include "fuzz/command/corpus.h"
#include "fuzz/command/mutator.h"
#include "support/cases.h"

#define LONGEST_RUN_BITS 17
#define USUAL_CASES 4

static unsigned below(mutator *m, size_t bound)
{
    return pg_random_below(&m->random, (unsigned)bound);
}

/* Each power of two is about as likely a length as the next. */
static void add_run(mutator *m, char character, text *out)
{
    for (unsigned left = 1 + below(m, 2U << below(m, LONGEST_RUN_BITS)); left > 0; left--)
        text_add_bytes(out, &character, 1);
}

/* ---- Legal files ----------------------------------------------------------------------------- */

static void add_legal_file(mutator *m, text *out)
{
    pg_perm cases[GAMES_MAX_CASES];
    const games_domain *domain = &m->domain;
    const size_t count = below(m, 32) == 0 ? domain->max_cases : 1 + below(m, USUAL_CASES);
    const unsigned largest = below(m, 16) == 0 ? domain->max_n : RAW_USUAL_N;
    const unsigned n = domain->min_n + below(m, largest - domain->min_n + 1);
    draw_cases((pg_draw){NULL, n, pg_random_next(&m->random)}, cases, count, NULL);
    text_add_cases(out, cases, count);
}

/* What a space or a line feed may become. */
static const struct {
    char usual;
    const char *instead;
} other_gaps[] = {
    {' ', "  "},     {' ', "\t"},   {' ', " \t "},      {' ', "\n"},     {'\n', "\r\n"},
    {'\n', " \r\n"}, {'\n', " \n"}, {'\n', "\t\n"},     {'\n', "\n "},   {'\n', "\n\t"},
    {'\n', "\n\n"},  {'\n', "\r"},  {'\n', "\r\n\r\n"}, {'\n', "\n \n"}, {'\n', " "},
};

/* Changes every gap of one kind, or about one in four. */
static void replace_gaps(mutator *m, const text *file, text *out)
{
    const size_t kind = below(m, PG_COUNT(other_gaps));
    const bool everywhere = below(m, 2) == 0;
    for (const char *at = file->bytes; *at; at++) {
        if (*at == other_gaps[kind].usual && (everywhere || below(m, 4) == 0))
            text_add(out, other_gaps[kind].instead);
        else
            text_add_bytes(out, at, 1);
    }
}

/* Lengthens one gap, or the one before the first number. */
static void widen_gap(mutator *m, const text *file, text *out)
{
    size_t at = below(m, 4) == 0 ? 0 : below(m, file->size);
    at += at > 0 ? strcspn(file->bytes + at, LAYOUT_CHARACTERS) : 0;
    text_add_bytes(out, file->bytes, at);
    add_run(m, " \t\n"[below(m, 3)], out);
    text_add(out, file->bytes + at);
}

static void change_layout(mutator *m, const text *picked, text *out)
{
    CLEANUP(case_list_free) case_list held = {0};
    if (below(m, 2) == 0 && parse_raw_input(picked, &held, NULL) == PG_OK && held.count > 0)
        text_add(out, picked->bytes);
    else
        add_legal_file(m, out);
    do {
        CLEANUP(text_free) text before = *out;
        *out = (text){0};
        (below(m, 6) == 0 ? widen_gap : replace_gaps)(m, &before, out);
    } while (below(m, 3) == 0 && out->size < LARGEST_MUTATED_INPUT);
    const bool ends_in_number = below(m, 4) == 0;
    while (ends_in_number && strchr(LAYOUT_CHARACTERS, out->bytes[out->size - 1]))
        out->bytes[--out->size] = '\0';
}

/* ---- Any bytes ------------------------------------------------------------------------------- */

/* Repeats one of the bytes, which makes a long number, word, line or gap. */
static void repeat_byte(mutator *m, const text *picked, text *out)
{
    const size_t at = below(m, picked->size);
    text_add_bytes(out, picked->bytes, at);
    add_run(m, picked->bytes[at], out);
    text_add_bytes(out, picked->bytes + at, picked->size - at);
}

void mutator_change_bytes(mutator *m, const libfuzzer *engine, uint8_t *data, size_t size,
                          size_t max_size, text *out)
{
    CLEANUP(text_free) text picked = {0};
    text_add_bytes(&picked, data, size);
    text_clear(out);
    if (below(m, 2) == 0) {
        change_layout(m, &picked, out);
    } else if (size > 0 && below(m, 8) == 0) {
        repeat_byte(m, &picked, out);
    } else {
        do
            size = engine->mutate(data, size, max_size);
        while (below(m, 2) == 0);
        text_add_bytes(out, data, size);
    }
    if (out->size > max_size)
        out->bytes[out->size = max_size] = '\0';
}
