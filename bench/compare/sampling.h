/* Taking samples of the rows of two solutions until each has a verdict. For runs.c alone. */
#ifndef PERMGAME_BENCH_COMPARE_SAMPLING_H
#define PERMGAME_BENCH_COMPARE_SAMPLING_H

#include "compare/paired.h"
#include "compare/runs.h"
#include "judge/judge.h"

#define LONGEST_FILE 20000
#define COUNTING_FACTOR 5 /* counting instructions may take this many times as long as timing */

/* What is known of one row. */
typedef struct row_state {
    input_kind kind;
    row *row;       /* NULL for a start-up that is measured only to be subtracted */
    size_t cases;   /* in a file */
    uint64_t drawn; /* cases so far */
    pair_list costs;
    double seconds; /* that its blocks have taken */
    bool hidden;    /* a side's solving is too short to tell from its start-up */
    bool exact;     /* a count that is the same in every run */
    bool clear;     /* more blocks are unlikely to change `status` */
    bool suspect;   /* it has no verdict, or is more than half way to its threshold */
    row_status status;
} row_state;

struct runs {
    const method_options *options;
    const comparison *rules;
    judge *judges[SIDES];
    unsigned usual_n;
    bool plugins; /* both sides are, so the cost of a run is that of their calls alone */
    pg_random random;
    attempt last;
    case_list input;

    row_state *all;
    paired *memory; /* for each of those */
    size_t count;
    row_state *start_up; /* NULL if the rows are of whole runs */
    double start_up_seconds[SIDES];
    double started;
    double usual_seconds;
    double most_seconds; /* for rows that are still in doubt */
    bool waited[SIDES];  /* in its last sample */
    bool confirming;
    bool counts_vary;
    bool judge_files_only; /* a side failed on a longer file */
};

/* What went wrong in r->last, if anything, becomes the row's status. */
pg_status take_verdict(runs *r, int side, row *one, pg_error *error);

/* The time of r->last, by the metric that was asked for: of a plug-in's calls, or of the process.
 */
double last_seconds(const runs *r, bool calls_alone);

double weight_of(const row_state *s);

/* The seconds that a row may take if every row takes its share. */
double share_of(const runs *r, const row_state *s);

/* Whether we gave it longer files than the judge could send. */
bool is_lengthened(const runs *r, const row_state *s);

bool has_broken_row(const runs *r);

/* Forgets its samples. Later ones are of files with so many cases. */
void restart_row(runs *r, row_state *s, size_t cases);

/* `result` holds the rows of r->all. A broken row ends the sampling of all. */
pg_status sample_and_judge(runs *r, comparison *result, pg_error *error);

#endif
