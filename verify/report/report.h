/* The outcome of verify, check, fuzz, census or merge, as a value. Other files print it. */
#ifndef PERMGAME_VERIFY_REPORT_H
#define PERMGAME_VERIFY_REPORT_H

#include "text/json.h"
#include "verify/plan/request.h"
#include "verify/report/tally.h"

typedef struct report_subject {
    text name;
    subject_settings settings; /* its instruction set and threads */
    bool sanitized;
} report_subject;

/* Starts as {0}. */
typedef struct report {
    char command[8];
    char version[16]; /* of the permgame that wrote it */
    text options;     /* those that chose the plan, a space before each */
    verdict verdict;
    uint64_t seed;
    json_t *plan; /* all that decides the chunks: equal plans are the same plan. May be NULL. */
    shard shard;
    uint64_t chunks_done; /* the first so many of the shard */
    bool complete;        /* they include all that the plan requires */
    double seconds;

    bool legal_only;
    process_limits limits; /* of a solution; zeros without one */
    size_t subject_count;
    report_subject subjects[MAX_SUBJECTS];
    tally tally;
    json_t *inputs; /* how far each file of --input got; NULL without any */
    json_t *extra;  /* an object whose members the JSON gets too; may be NULL */

    json_t *finding; /* NULL for none */
    uint64_t finding_index;
    text message;  /* the finding in words, or why there is no verdict */
    text remarks;  /* whole lines, printed above the verdict */
    text warnings; /* a list of sentences */
} report;

void report_start(report *r, const request *asked);
void report_add_subject(report *r, const subject *who);
void report_free(report *r);

bool report_is(const report *r, const char *command_name);
bool report_is_exhaustive(const report *r, unsigned n);

/* A bound on how many of the cases of size n differ. */
uint64_t report_distinct(const report *r, unsigned n);

/* Decides the verdict, unless there is a finding. `trouble` is what cut the run short. */
void report_settle(report *r, const pg_error *trouble);

#endif
