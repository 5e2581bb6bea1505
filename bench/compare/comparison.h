/* What `compare` found, however it was measured, and the rule that makes a verdict of it. */
#ifndef PERMGAME_BENCH_COMPARE_COMPARISON_H
#define PERMGAME_BENCH_COMPARE_COMPARISON_H

#include "document/document.h"
#include "profile/callgrind.h"
#include "profile/costs.h"
#include "results/statistics.h"
#include "support/messages.h"
#include "text/json.h"

typedef enum row_status {
    ROW_MEASURED, /* and not judged yet */
    ROW_SAME,
    ROW_FASTER,
    ROW_ALLOWED, /* a regression that was declared */
    ROW_ADDED,
    ROW_REMOVED,
    ROW_SKIPPED, /* by both sides, for the same reason */
    /* No verdict, which --ci excuses: */
    ROW_NOISY,
    ROW_UNCONFIRMED,
    ROW_BUSY,    /* threads could not be timed */
    ROW_NO_BASE, /* the old side lacks the solution, or is broken */
    /* No verdict, for a reason that would come back in every run: */
    ROW_TOO_FEW,
    ROW_NOT_COMPARABLE,
    ROW_INVALID,
    /* Findings: */
    ROW_MORE_MEMORY,
    ROW_SLOWER,
    ROW_FAILED,
    ROW_ANSWERS_DIFFER,
    ROW_STATUS_COUNT,
} row_status;

typedef enum quantity {
    QUANTITY_SECONDS,
    QUANTITY_INSTRUCTIONS,
    QUANTITY_ITEM_RATE,
    QUANTITY_BYTE_RATE,
    QUANTITY_COUNT,
} quantity;

#define SEARCH_THRESHOLD 100 /* percent: the least_threshold of the row of a search */

typedef struct row {
    text name;
    row_status status;
    text detail; /* why, where the status needs one */
    quantity quantity;
    double values[SIDES]; /* NaN where there is none, here and below */
    size_t samples;
    size_t cases;   /* in a run of a solution; or 0 */
    unsigned looks; /* divides its chance of a false alarm, if it stopped when it looked clear */
    estimate log_ratio; /* of new time to old, also for a rate */
    double change;      /* the same and its interval, in percent */
    double low;
    double high;
    double least_threshold; /* percent, for a row that is too noisy for the usual one; or 0 */
    double memory[SIDES];   /* bytes */
    estimate memory_log_ratio;
    text file;   /* for a search: the input that it saved, */
    text replay; /* and the command that compares the sides on that */
} row;

/* One commit of a range. Its row is the worst one of its comparison with the commit before. */
typedef struct commit_row {
    text commit; /* its full hash */
    text subject;
    row row;
} commit_row;

#define SHORT_HASH 7

/* Starts as {0}, but for the fields before `confounded`. */
typedef struct comparison {
    const char *method; /* "files", "builds", "programs" or "solutions" */
    const char *sides[SIDES];
    double threshold;        /* percent */
    double memory_threshold; /* percent; 0 if more memory is no finding */
    const char *allowed;     /* comma-separated patterns of names that may regress */
    const char *solution;    /* its path, from the top of any checkout; NULL for other sides */
    bool ci;                 /* --ci was given */
    size_t others;   /* further comparisons that share the chance of a false alarm with it */
    bool confounded; /* the sides differ in more than their code */
    bool unbuilt;    /* a lone solution that the user named does not build */
    text commit_names[SIDES]; /* what `sides` points to, for a side that is a commit's */
    text notes;               /* a list */
    json_t *profile;          /* as in profile/profile.h; NULL unless it was asked for */
    const char *date;         /* of a stored comparison; or NULL */
    row *rows;
    size_t count;
    commit_row *commits; /* oldest first; NULL unless the sides are the ends of a range */
    size_t commit_count;
} comparison;

extern const char *const side_names[SIDES];

/* An empty comparison of two other sides, with the same rules and the same profile. */
comparison comparison_like(const comparison *model, const char *old_side, const char *new_side);

/* Names a side with a copy of that name. */
void comparison_name_side(comparison *result, int side, const char *name);

/* Makes room for all the rows that will be added. */
void comparison_reserve(comparison *result, size_t capacity);
row *comparison_add(comparison *result, const char *name);
void row_free(row *one);
void comparison_note(comparison *result, const char *format, ...) PG_PRINTF(2, 3);
void comparison_free(comparison *result);

/* Notes how two contexts differ. A build's flags and instruction set are part of its code. */
void comparison_note_contexts(comparison *result, const json_t *const contexts[SIDES], bool builds);

/* Gives a row a status other than a measurement's, unless it has a more serious one. */
void row_refuse(row *one, row_status status, const char *detail);

/* The same, with a detail that names the side. */
void row_refuse_side(row *one, int side, row_status status, const char *why);

/* A side that does not run: a finding if it is the new one. */
void row_fail(row *one, int side, const char *why);

/* Sets the memory of both sides from the logarithms of their samples, if both have any. */
void row_set_memory(row *one, const moments logs[SIDES]);

/* Refuses the row if the count is not that of the whole program. */
void row_check_count(row *one, instruction_count count);

/* Makes a row of two counts, each for that many cases. */
void row_set_counts(row *one, const instruction_count counts[SIDES], size_t cases);

/* Whether it is slower or takes more memory, and that was not allowed. */
bool row_status_is_regression(row_status status);
bool row_is_regression(const row *one);

/* Whether its new side failed or answered wrongly. A range compares no later commit with that. */
bool row_is_broken(const row *one);

/* Whether it is neither a finding nor shown to be free of one. */
bool row_lacks_verdict(const row *one);

/* Whether --ci lets that status pass, though it is no verdict. */
bool status_is_excused(const comparison *result, row_status status);

/* Whether one of the comparison's patterns names the row, or its solution. */
bool row_is_allowed(const comparison *result, const row *one);

/* Judges one of so many rows, which share the chance of a false alarm. */
void row_judge(row *one, const comparison *result, size_t rows);

/* Judges every measured row. PG_BAD_INPUT, with a list, if the sides have nothing in common. */
pg_status comparison_judge(comparison *result, pg_error *error);

exit_code comparison_exit_code(const comparison *result);

/* Whether there is no verdict, and --ci lets that pass. */
bool comparison_is_excused(const comparison *result);

/* "pass", "regression", "wrong-answer", "crash" or "incomplete". */
const char *comparison_verdict(const comparison *result);

/* ---- Showing and storing ------------------------------------------------------------------ */

const char *row_status_name(row_status status);
const char *row_status_words(const row *one);
pg_label format_change(double percent);

/* Appends "slower: +6.4% (+5.1% to +7.8%)", with any growth of memory and any detail. */
void row_describe(const row *one, text *out);

void comparison_describe(const comparison *result, document *doc);
void comparison_write_junit(const comparison *result, text *out);
void comparison_write_json(const comparison *result, text *out);

/* The inverse of the last. *result borrows from `stored`, and is to be freed in any case. */
pg_status comparison_read(json_t *stored, comparison *result, pg_error *error);

#endif
