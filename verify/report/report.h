/* The outcome of verify, check, fuzz, census or merge, as a value. core/report words its JSON. */
#ifndef PERMGAME_VERIFY_REPORT_H
#define PERMGAME_VERIFY_REPORT_H

#include "text/json.h"
#include "verify/finding/finding.h"
#include "verify/plan/request.h"
#include "verify/report/tally.h"

typedef struct report_subject {
    text name;
    subject_settings settings; /* its instruction set and threads */
    bool sanitized;
} report_subject;

/* How far a file of --input got. */
typedef struct report_input {
    text file;
    uint64_t cases;
    bool exact;         /* the judge could have sent it, byte for byte */
    const char *result; /* a verdict, or "not reached" */
} report_input;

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
    bool of_solution;      /* and not of solvers that were compared with one another */
    process_limits limits; /* of that solution */
    const char *language;  /* likewise; NULL unless it was built from source */
    const char *entry;     /* "program" or "function"; NULL if it was not built */
    size_t subject_count;
    report_subject subjects[MAX_SUBJECTS];
    tally tally;
    size_t input_count;
    report_input *inputs;
    json_t *extra; /* an object whose members the JSON gets too; may be NULL */

    finding *finding;       /* NULL for none, and in a report that was read from a file */
    json_t *stored_finding; /* its JSON, which such a report has too */
    uint64_t finding_index;
    text message;  /* the finding in words, or why there is no verdict */
    text remarks;  /* sentences, a line for each */
    text warnings; /* a list of sentences */
} report;

void report_start(report *r, const request *asked);
void report_add_subject(report *r, const subject *who);
void report_set_solution(report *r, const subject_traits *about);

/* Gives the report that finding's verdict and message, and leaves `f` {0}. */
void report_take_finding(report *r, finding *f);

/* Gives the JSON one more member, and takes the value. */
void report_set_field(report *r, const char *key, json_t *value);

void report_free(report *r);

bool report_is_exhaustive(const report *r, unsigned n);

/* The size up to which every case has passed. */
unsigned report_exhaustive_size(const report *r);

/* A bound on how many of the cases of size n differ. */
uint64_t report_distinct(const report *r, unsigned n);

/* Decides the verdict, unless there is a finding. `trouble` is what cut the run short. */
void report_settle(report *r, const pg_error *trouble);

#endif
