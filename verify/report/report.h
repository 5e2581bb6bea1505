/* The outcome of verify, check, census or merge, and its three forms: text, JSON and JUnit. */
#ifndef PERMGAME_VERIFY_REPORT_H
#define PERMGAME_VERIFY_REPORT_H

#include <jansson.h>

#include "verify/plan/plan.h"
#include "verify/report/tally.h"

typedef struct report_subject {
    text name;
    pg_isa isa;
} report_subject;

typedef struct report {
    char command[8];
    verdict verdict;
    uint64_t seed;
    json_t *plan; /* all that decides the chunks: equal plans are the same plan. May be NULL. */
    shard shard;
    uint64_t chunks_done; /* the first so many of the shard */
    bool complete;        /* they include all that the plan requires */
    double seconds;

    bool legal_only;
    process_limits limits; /* of a program; zeros without one */
    size_t subject_count;
    report_subject subjects[MAX_SUBJECTS];
    tally tally;

    json_t *finding; /* NULL for none */
    uint64_t finding_index;
    text story; /* the finding in words, or why there is no verdict */
} report;

/* Starts a report that is {0}. `p` is NULL for a census. */
pg_status report_start(report *r, const request *asked, const plan *p, pg_error *error);
pg_status report_add_subject(report *r, const subject *who, pg_error *error);
void report_free(report *r);

bool report_is_exhaustive(const report *r, unsigned n);

/* A bound on how many of the cases of size n differ. */
uint64_t report_distinct(const report *r, unsigned n);

/* Appends "simd/avx2", or the name alone. */
void report_label(const report *r, size_t subject_index, text *out);

/* The coverage, without the verdict. */
void report_coverage(const report *r, text *out);

void report_junit(const report *r, text *out);

/*
 * Ends a command: settles the verdict unless there is a finding, prints the report, writes the
 * files that were asked for, and returns the exit code. `trouble` is what cut the run short.
 */
int report_conclude(report *r, const request *asked, const pg_error *trouble);

#endif
