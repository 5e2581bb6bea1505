/*
 * A report for people, as a list of blocks. Each kind of report builds one, and three printers
 * write it for the terminal, as Markdown and as a page. The printers know nothing of reports, and
 * they do all the escaping, so every string given here may hold anything.
 *
 *     CLEANUP(document_free) document doc = {0};
 *     document_title(&doc, "Check of %s", name);
 *     document_sentence(&doc, "Covered: %s cases.", count);
 *     document_table(document_fold(&doc, "The cases of each size"), &sizes);
 *     document_headline(&doc, OUTCOME_GOOD, "pass", "%s cases", count);
 *     return document_deliver(&doc, markdown_path, other_files, file_count, EXIT_PASS);
 */
#ifndef PERMGAME_DOCUMENT_DOCUMENT_H
#define PERMGAME_DOCUMENT_DOCUMENT_H

#include "support/messages.h"
#include "text/table.h"

/* Starts as {0}. */
typedef struct document {
    text title;    /* the heading of a page or a section, such as "Check of a.c" */
    text subtitle; /* shown small on the page, such as a date */
    text file;     /* the stored report that it was made from, if any; the page names it */

    /* The headline. Markdown and the page open with it. */
    outcome_kind outcome;
    text verdict;        /* a word or two; empty if there is no headline */
    text summary;        /* the rest of its line */
    bool headline_first; /* on the terminal, where it is otherwise the last line */

    detail_level detail; /* that the blocks which are added next get */
    struct block *blocks;
    size_t count;
    bool new_paragraph; /* the next block starts one */
} document;

void document_free(document *doc);

void document_title(document *doc, const char *format, ...) PG_PRINTF(2, 3);

/* Sets the headline, which reads "WORD: THE REST". */
void document_headline(document *doc, outcome_kind outcome, const char *word, const char *format,
                       ...) PG_PRINTF(4, 5);

/* ---- Blocks ------------------------------------------------------------------------------- */

/* One line of prose. An empty one is left out. */
void document_sentence(document *doc, const char *format, ...) PG_PRINTF(2, 3);

/* A sentence for each item of a list. */
void document_sentences(document *doc, const text *list);

/* A sentence that stands out. OUTCOME_BAD is a finding, so -q prints it too. */
void document_alert(document *doc, outcome_kind outcome, const char *format, ...) PG_PRINTF(3, 4);

/* "LABEL: VALUE", and the same for a shell command. Each is left out if it is empty. */
void document_fact(document *doc, const char *label, const char *value);
void document_command(document *doc, const char *label, const char *shell_line);

/* Lines that are shown as they are, such as a program's output. The label may be "". */
void document_excerpt(document *doc, const char *label, const char *lines);

/* Takes the table, and leaves `grid` empty. -q prints only its rows that are OUTCOME_BAD. */
void document_table(document *doc, table *grid);

typedef struct shown_input {
    size_t count;
    const pg_perm *cases;
    const pg_winner *expected; /* each is NULL, or has an answer for every case */
    const pg_winner *actual;
    size_t failing; /* the case that is known to fail, from 1; or 0 */
    size_t shown;   /* how many the terminal and Markdown show: those up to a wrong answer, or the
                       first */
} shown_input;

/* An input with its answers, whose arrays it takes. The page also draws its cases. */
void document_cases(document *doc, const char *label, shown_input input);

/* Puts an empty line before the next block on the terminal. Tables and sections have one anyway. */
void document_paragraph(document *doc);

/* Adds a part with a title and perhaps a headline of its own, and returns it for filling. */
document *document_section(document *doc, const char *format, ...) PG_PRINTF(2, 3);

/* A section that the terminal prints only with -v, and that starts closed on the page. */
document *document_fold(document *doc, const char *format, ...) PG_PRINTF(2, 3);

/* Charts are in charts.h. */

/* ---- Reading and printing ----------------------------------------------------------------- */

/*
 * The worst outcome among the headline and the alerts, those of sections included. A result needs
 * attention if this is OUTCOME_UNSURE or OUTCOME_BAD.
 */
outcome_kind document_outcome(const document *doc);

/* Keeps the words, but calls attention to nothing: for a report that a later one has replaced. */
void document_drop_outcomes(document *doc);

/* The outcome that goes with an exit code. */
outcome_kind outcome_of_exit_code(int code);

/* Each appends. Only the terminal's form leaves out blocks, and only the page draws charts. */
void document_write_terminal(const document *doc, detail_level wanted, bool coloured, text *out);
void document_write_markdown(const document *doc, text *out);

/*
 * One HTML file that needs no other. If the document has no headline, its sections are taken for
 * separate reports, and the page opens with a list of what needs attention in them.
 */
void document_write_page(const document *doc, text *out);

typedef struct output {
    const char *path; /* NULL if it was not asked for */
    text content;
} output;

/*
 * The last step of a command. Prints the document as -q and -v ask, unless one of the files goes to
 * stdout. Writes it to the file `markdown`, unless that is NULL, and writes and frees the other
 * files. Returns the exit code `code`, or a worse one after a failure or an interruption. A file
 * that cannot be written leaves a finding a finding.
 */
int document_deliver(const document *doc, const char *markdown, output *files, size_t count,
                     int code);

#endif
