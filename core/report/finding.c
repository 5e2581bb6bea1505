/* The "finding" of a report, in words. */
#include <inttypes.h>

#include "document/charts.h"
#include "process/words.h"
#include "report/parts.h"
#include "text/growth.h"

#define SHOWN_CASES 8
#define SHOWN_COPIES 2 /* of an input that repeats one case */
#define SHOWN_BYTES 600
#define BYTES_PER_CASE 12 /* of raw input, in a cell that has room for so many cases */

/* ---- The input ---------------------------------------------------------------------------- */

static bool read_case(const json_t *entries, pg_perm *perm)
{
    const size_t n = json_array_size(entries);
    if (n < 1 || n > PG_MAX_N)
        return false;
    *perm = (pg_perm){.n = (uint8_t)n};
    uint64_t seen = 0;
    for (size_t i = 0; i < n; i++) {
        const json_int_t value = json_integer_value(json_array_get(entries, i));
        if (value < 1 || value > (json_int_t)n || (seen >> value & 1))
            return false;
        seen |= UINT64_C(1) << value;
        perm->entries[i] = (uint8_t)value;
    }
    return true;
}

pg_status finding_validate(const json_t *found, pg_error *error)
{
    const json_t *cases = json_object_get(found, "cases");
    for (size_t i = 0; i < json_array_size(cases); i++)
        if (!read_case(json_array_get(cases, i), &(pg_perm){0}))
            return PG_FAIL(error, PG_BAD_INPUT,
                           "in case %zu of the finding, expected a permutation of 1 to n", i + 1);
    return PG_OK;
}

bool finding_is_self_contained(const json_t *found)
{
    return member_string(found, "headline")[0];
}

/*
 * Appends raw bytes as strings in C's quotes, a line of the input in each, with every byte but
 * printable ASCII escaped. `between` follows each line feed. Returns how many bytes were shown.
 */
static size_t add_quoted_bytes(const json_t *raw, size_t most_lines, const char *between, text *out)
{
    const char *hex = member_string(raw, "hex");
    const size_t size = strlen(hex) / 2;
    size_t shown = 0;
    text_add(out, "\"");
    for (size_t lines = 0; shown < size && shown < SHOWN_BYTES && lines < most_lines; shown++) {
        const char byte = (char)strtoul((char[]){hex[2 * shown], hex[2 * shown + 1], 0}, NULL, 16);
        text_add(out, byte == '\\' || byte == '"' ? "\\" : "");
        text_add_printable(out, &byte, 1);
        if (byte == '\n' && ++lines < most_lines && shown + 1 < size)
            text_add(out, between);
    }
    text_add(out, "\"");
    return shown;
}

static void add_raw_input(const json_t *found, document *doc)
{
    const json_t *raw = json_object_get(found, "raw");
    const uint64_t size = count_in(raw, "size");
    CLEANUP(text_free) text label = {0}, lines = {0};
    text_format(&label, "Input, %s byte%s (%s)", format_count(size).chars, plural(size),
                member_string(found, "size_claim"));
    const size_t shown = add_quoted_bytes(raw, 1 + 2 * SHOWN_CASES, "\"\n\"", &lines);
    if (shown < size)
        text_format(&lines, "\nand %s more", format_count(size - shown).chars);
    text_add(&lines, "\n");
    document_excerpt(doc, label.bytes, lines.bytes);
}

void finding_write_input(const json_t *found, size_t most, text *out)
{
    const json_t *cases = json_object_get(found, "cases"), *raw = json_object_get(found, "raw");
    if (json_is_object(raw)) {
        if (count_in(raw, "size") > most * BYTES_PER_CASE)
            text_format(out, "%s bytes", format_count(count_in(raw, "size")).chars);
        else
            add_quoted_bytes(raw, SIZE_MAX, "", out);
        return;
    }
    if (json_array_size(cases) > most) {
        text_format(out, "%zu cases", json_array_size(cases));
        return;
    }
    pg_perm perm;
    for (size_t i = 0; read_case(json_array_get(cases, i), &perm); i++) {
        text_add(out, i > 0 ? " / " : "");
        text_add_perm(out, &perm);
    }
}

/* NULL unless there is an answer for each case. */
static pg_winner *read_answers(const json_t *names, size_t count)
{
    if (json_array_size(names) != count)
        return NULL;
    pg_winner *answers = allocate(count, sizeof *answers);
    for (size_t i = 0; i < count; i++) {
        const char *name = json_string_value(json_array_get(names, i));
        answers[i] = name && strcmp(name, pg_winner_name(PG_BOB)) == 0 ? PG_BOB : PG_ALICE;
    }
    return answers;
}

/*
 * Of a long input, the cases that lead up to the wrong answer are shown. After any other failure
 * the first cases are, to match the output below them.
 */
static shown_input read_input(const json_t *found)
{
    const json_t *rows = json_object_get(found, "cases");
    const size_t count = json_array_size(rows);
    pg_perm *cases = allocate(count, sizeof *cases);
    for (size_t i = 0; i < count; i++)
        read_case(json_array_get(rows, i), &cases[i]);
    shown_input input = {count, cases, read_answers(json_object_get(found, "expected"), count),
                         read_answers(json_object_get(found, "actual"), count),
                         .shown = SHOWN_CASES};
    const bool copies = member_is_true(found, "depends_on_place");
    if (copies || member_is_true(found, "passes_alone"))
        input.failing = count;
    for (size_t i = count; input.expected && input.actual && i > 0; i--)
        if (input.expected[i - 1] != input.actual[i - 1])
            input.failing = i;
    if (copies && input.actual)
        input.shown = SHOWN_COPIES;
    return input;
}

void finding_add_plots(const json_t *found, document *doc)
{
    if (has_items(found, "cases"))
        document_plots(doc, read_input(found));
}

/* ---- Why it fails ------------------------------------------------------------------------- */

static void list_growth(const json_t *measured, text *sentences)
{
    const growth read = {(unsigned)count_in(measured, "from_n"),
                         (unsigned)count_in(measured, "to_n"), member_number(measured, "factor")};
    CLEANUP(text_free) text line = {0};
    growth_describe(read, &line);
    text_add_lines(sentences, text_string(&line));
}

void finding_list_diagnosis(const json_t *found, text *sentences)
{
    const char *complaint = member_string(found, "sanitizer");
    const char *cause = member_string(json_object_get(found, "cause"), "text");
    if (complaint[0])
        WORDS_FORMAT(sentences, "Built with sanitizers, it %s", complaint);
    if (cause[0])
        text_add_item(sentences, cause);
    list_growth(json_object_get(found, "growth"), sentences);
    if (member_is_true(found, "answers_only_first"))
        text_add_item(sentences, "It answers only the first case.");
    else if (member_is_true(found, "depends_on_place"))
        WORDS_FORMAT(sentences,
                     "The last case passes alone, and fails after %zu copies of itself: the fault "
                     "depends on the place in the batch.",
                     json_array_size(json_object_get(found, "cases")) - 1);
    else if (member_is_true(found, "passes_alone"))
        text_add_item(sentences, "The last case passes alone, and fails after the cases before it. "
                                 "Look for state that is left over between cases.");
    list_member(found, "notes", sentences);
}

/* ---- The evidence ------------------------------------------------------------------------- */

static void add_source(const json_t *source, document *doc)
{
    if (count_in(source, "case") > 0)
        document_sentence(doc, "It was found in %s, case %" PRIu64 ".",
                          member_string(source, "file"), count_in(source, "case"));
    else if (json_is_object(source))
        document_sentence(doc, "It was found in %s.", member_string(source, "file"));
}

static void add_files(const json_t *found, document *doc)
{
    const char *saved = member_string(found, "input_file");
    const char *original = member_string(found, "original_file");
    CLEANUP(text_free) text suffixes = {0}, words = {0};
    list_member(found, "other_files", &suffixes);
    text_add(&words, saved);
    if (saved[0] && suffixes.size > 0) {
        text_add(&words, " (and ");
        text_add_joined(&words, &suffixes, ", ");
        text_add(&words, ")");
    }
    document_fact(doc, "Saved", text_string(&words));
    if (strcmp(original, saved) != 0)
        document_fact(doc, "Before shrinking", original);
}

void finding_add_evidence(const json_t *found, document *doc)
{
    document_paragraph(doc);
    CLEANUP(text_free) text label = {0};
    if (json_is_object(json_object_get(found, "raw"))) {
        add_raw_input(found, doc);
        text_add(&label, "The same cases in the judge's layout");
    } else {
        text_format(&label, "Input (%s)", member_string(found, "size_claim"));
    }
    if (has_items(found, "cases"))
        document_cases(doc, label.bytes, read_input(found));
    const json_t *excerpts = json_object_get(found, "excerpts");
    for (size_t i = 0; i < json_array_size(excerpts); i++)
        document_excerpt(doc, member_string(json_array_get(excerpts, i), "title"),
                         member_string(json_array_get(excerpts, i), "lines"));
    add_source(json_object_get(found, "source"), doc);

    document_paragraph(doc);
    document_sentence(doc, "%s", member_string(found, "confirmation"));
    document_excerpt(doc, "", member_string(found, "reason"));

    document_paragraph(doc);
    add_files(found, doc);
}

void finding_add_commands(const json_t *found, document *doc)
{
    document_command(doc, "Replay", member_string(found, "replay"));
    document_command(doc, member_is_true(found, "run_debugs") ? "Debug" : "Run",
                     member_string(found, "run"));
}

void finding_write_words(const json_t *found, text *out)
{
    CLEANUP(document_free) document doc = {0};
    CLEANUP(text_free) text sentences = {0};
    text_add_item(&sentences, member_string(found, "headline"));
    finding_list_diagnosis(found, &sentences);
    document_sentences(&doc, &sentences);
    finding_add_evidence(found, &doc);
    finding_add_commands(found, &doc);
    document_write_terminal(&doc, DETAIL_VERBOSE, false, out);
}
