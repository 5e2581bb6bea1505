#include "document/block.h"
#include "support/files.h"
#include "support/interrupt.h"
#include "support/progress.h"

void document_free(document *doc)
{
    for (size_t i = 0; i < doc->count; i++) {
        block *one = &doc->blocks[i];
        text_free(&one->label);
        text_free(&one->words);
        table_free(&one->grid);
        free_pointer(&one->input.cases);
        free_pointer(&one->input.expected);
        free_pointer(&one->input.actual);
        if (one->section)
            document_free(one->section);
        free(one->section);
    }
    free(doc->blocks);
    text_free(&doc->title);
    text_free(&doc->subtitle);
    text_free(&doc->file);
    text_free(&doc->verdict);
    text_free(&doc->summary);
    *doc = (document){0};
}

void document_title(document *doc, const char *format, ...)
{
    text_clear(&doc->title);
    FORMAT_INTO(&doc->title, format);
}

void document_headline(document *doc, outcome_kind outcome, const char *word, const char *format,
                       ...)
{
    doc->outcome = outcome;
    text_clear(&doc->verdict);
    text_add(&doc->verdict, word);
    text_clear(&doc->summary);
    FORMAT_INTO(&doc->summary, format);
}

block *document_add(document *doc, block_kind kind)
{
    doc->blocks = room_for_another(doc->blocks, doc->count, sizeof *doc->blocks);
    block *added = &doc->blocks[doc->count++];
    *added = (block){kind, doc->detail, .new_paragraph = doc->new_paragraph};
    doc->new_paragraph = false;
    return added;
}

static block *add_words(document *doc, block_kind kind, const char *label, const char *words)
{
    if (!words[0])
        return NULL;
    block *added = document_add(doc, kind);
    text_add(&added->label, label);
    text_add(&added->words, words);
    return added;
}

void document_sentence(document *doc, const char *format, ...)
{
    CLEANUP(text_free) text words = {0};
    FORMAT_INTO(&words, format);
    add_words(doc, BLOCK_SENTENCE, "", text_string(&words));
}

void document_sentences(document *doc, const text *list)
{
    for (const char *item = NULL; (item = text_next_item(list, item));)
        add_words(doc, BLOCK_SENTENCE, "", item);
}

void document_alert(document *doc, outcome_kind outcome, const char *format, ...)
{
    CLEANUP(text_free) text words = {0};
    FORMAT_INTO(&words, format);
    block *added = add_words(doc, BLOCK_SENTENCE, "", text_string(&words));
    if (added) {
        added->outcome = outcome;
        added->detail = outcome == OUTCOME_BAD ? DETAIL_QUIET : doc->detail;
    }
}

void document_fact(document *doc, const char *label, const char *value)
{
    add_words(doc, BLOCK_FACT, label, value);
}

void document_command(document *doc, const char *label, const char *shell_line)
{
    add_words(doc, BLOCK_COMMAND, label, shell_line);
}

void document_excerpt(document *doc, const char *label, const char *lines)
{
    add_words(doc, BLOCK_EXCERPT, label, lines);
}

void document_table(document *doc, table *grid)
{
    document_add(doc, BLOCK_TABLE)->grid = *grid;
    *grid = (table){0};
}

void document_cases(document *doc, const char *label, shown_input input)
{
    block *added = document_add(doc, BLOCK_CASES);
    text_add(&added->label, label);
    added->input = input;
}

void document_paragraph(document *doc)
{
    doc->new_paragraph = true;
}

static document *add_section(document *doc, detail_level detail)
{
    block *added = document_add(doc, BLOCK_SECTION);
    added->detail = detail;
    added->section = allocate(1, sizeof *added->section);
    added->section->headline_first = true;
    added->section->detail = detail == DETAIL_QUIET ? DETAIL_QUIET : DETAIL_NORMAL;
    return added->section;
}

document *document_section(document *doc, const char *format, ...)
{
    document *section = add_section(doc, doc->detail);
    FORMAT_INTO(&section->title, format);
    return section;
}

document *document_fold(document *doc, const char *format, ...)
{
    document *section = add_section(doc, DETAIL_VERBOSE);
    FORMAT_INTO(&section->title, format);
    return section;
}

outcome_kind document_outcome(const document *doc)
{
    outcome_kind worst = doc->outcome;
    for (size_t i = 0; i < doc->count; i++) {
        const block *one = &doc->blocks[i];
        const outcome_kind outcome = one->section ? document_outcome(one->section) : one->outcome;
        worst = outcome > worst ? outcome : worst;
    }
    return worst;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as sections are nested
void document_drop_outcomes(document *doc)
{
    doc->outcome = OUTCOME_NONE;
    for (size_t i = 0; i < doc->count; i++) {
        doc->blocks[i].outcome = OUTCOME_NONE;
        if (doc->blocks[i].section)
            document_drop_outcomes(doc->blocks[i].section);
    }
}

outcome_kind outcome_of_exit_code(int code)
{
    return code == EXIT_PASS ? OUTCOME_GOOD : code == EXIT_FINDING ? OUTCOME_BAD : OUTCOME_UNSURE;
}

/* Frees its content, and returns the exit code. */
static int write_output(output *file, int code)
{
    CLEANUP(text_free) text content = file->content;
    file->content = (text){0};
    pg_error error;
    if (!file->path || file_replace(file->path, &content, &error) == PG_OK)
        return code;
    const int failed = say_error(&error);
    return code == EXIT_PASS ? failed : code;
}

int document_deliver(const document *doc, const char *markdown, output *files, size_t count,
                     int code)
{
    progress_end();
    bool stdout_taken = markdown && file_is_stdout(markdown);
    for (size_t i = 0; i < count; i++)
        stdout_taken |= files[i].path && file_is_stdout(files[i].path);
    CLEANUP(text_free) text printed = {0};
    document_write_terminal(doc, wanted_detail(), stdout_takes_colour(), &printed);
    pg_error error;
    if (!stdout_taken && write_results(text_string(&printed), printed.size, &error) != PG_OK)
        code = say_error(&error);
    for (size_t i = 0; i < count; i++)
        code = write_output(&files[i], code);
    output summary = {markdown};
    if (markdown)
        document_write_markdown(doc, &summary.content);
    code = write_output(&summary, code);
    return interrupt_signal() ? EXIT_SIGNAL + interrupt_signal() : code;
}
