/* What a document is made of. Only core/document and its tests look inside. */
#ifndef PERMGAME_DOCUMENT_BLOCK_H
#define PERMGAME_DOCUMENT_BLOCK_H

#include "document/document.h"

typedef enum block_kind {
    BLOCK_SENTENCE,
    BLOCK_FACT,
    BLOCK_COMMAND,
    BLOCK_EXCERPT,
    BLOCK_TABLE,
    BLOCK_CASES,
    BLOCK_CHART,
    BLOCK_SECTION,
} block_kind;

typedef struct block {
    block_kind kind;
    detail_level detail;
    outcome_kind outcome; /* of a sentence */
    bool new_paragraph;
    text label;
    text words; /* of a chart, this is its drawing in HTML */
    table grid;
    shown_input input;
    document *section;
} block;

/* Whether it goes under "More" with its neighbours, having no title of its own. NULL does not. */
static inline bool block_is_folded(const block *one)
{
    return one && !one->section && one->detail == DETAIL_VERBOSE;
}

/* The pointer holds until the next block is added. */
block *document_add(document *doc, block_kind kind);

/* The cases in the judge's layout, as far as they are shown, and then a line for each answer list.
 */
void cases_write_input(const shown_input *input, text *out);
void cases_write_answers(const shown_input *input, text *out);

/* Appends each line in printable form, after `indent` unless it is empty. */
void add_indented(text *out, const char *indent, const char *lines);

/* For the page: <tag>words</tag>, and the class that colours an outcome. */
void add_html_element(text *out, const char *tag, const char *words);
const char *outcome_class(outcome_kind outcome);

/* For the page: a plot of each case, with its answers. */
void add_case_plots(const shown_input *input, text *out);

#endif
