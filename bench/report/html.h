/* What the parts of the page are made of. Every string given to these is shown as text. */
#ifndef PERMGAME_BENCH_REPORT_HTML_H
#define PERMGAME_BENCH_REPORT_HTML_H

#include "support/messages.h"
#include "text/json.h"
#include "text/table.h"

/* A page while its sections are being written. */
typedef struct draft {
    text body;
    struct document *doc;
} draft;

/* Adds an item about the section in hand to what needs attention. COLOUR_BAD is a finding. */
void call_attention(draft *page, colour gravity, const char *format, ...) PG_PRINTF(3, 4);

/* The name of the style for a colour. */
const char *colour_class(colour which);

/* <tag>words</tag>. */
void add_element(text *out, const char *tag, const char *words);

/* An entry of a <dl>; nothing if the value is empty. */
void add_fact(text *out, const char *term, const char *value);

/* The head of a table whose rows are elements of the class "row". The headings end in NULL. */
void add_row_headings(text *out, const char *const *headings);

/* A mark on a track that spans -reach to reach, and cuts off what lies beyond. */
void add_mark(text *out, const char *kind, double from, double to, double reach);

/* Numbers as people read them; "-" for one that is missing or out of all reason. */
pg_label count_label(const json_t *object, const char *key);
pg_label seconds_label(double seconds);
pg_label bytes_label(double bytes);

#endif
