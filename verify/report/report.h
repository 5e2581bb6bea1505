/* The outcome of verify, check, fuzz, census or merge, as a value. core/report words its JSON. */
#ifndef PERMGAME_VERIFY_REPORT_H
#define PERMGAME_VERIFY_REPORT_H

#include "report/describe.h"
#include "verify/finding/finding.h"
#include "verify/plan/plan.h"
#include "verify/plan/request.h"
#include "verify/report/tally.h"

typedef struct report_subject {
    text name;
    subject_settings settings; /* its instruction set and threads */
    bool sanitized;
    uint64_t max_n; /* of a plug-in that stops short of the judge's sizes; else 0 */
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
    bool of_solution;      /* and not of solvers that were compared with one another */
    process_limits limits; /* of that solution */
    const char *language;  /* likewise; NULL unless it was built from source */
    const char *entry;     /* "program" or "function"; NULL if it was not built */
    size_t subject_count;
    report_subject subjects[MAX_SUBJECTS];
    tally tally;
    json_t *extra; /* an object whose members the JSON gets too; may be NULL */

    finding *finding;       /* NULL for none, and in a report that was read from a file */
    json_t *stored_finding; /* its JSON, which such a report has too */
    text message;           /* the finding in words, or one line on why there is no verdict */
    text notes;             /* these two are lists of sentences */
    text warnings;
} report;

void report_start(report *r, const request *asked);
void report_add_subject(report *r, const subject *who);
void report_set_solution(report *r, const subject_traits *about);

/* Gives the report that finding's verdict and message, and leaves `f` {0}. */
void report_take_finding(report *r, finding *f);

/* Says that a solution or a plug-in does not build. `sources` is a list of its files. */
void report_set_build_error(report *r, const text *printed, const text *sources);

/* Gives the JSON one more member, and takes the value. */
void report_set_field(report *r, const char *key, json_t *value);

/* Says how far each file of --input got. */
void report_add_inputs(report *r, const request *asked, const plan *p);

/* For a solution that has passed all that it was to get. Does nothing for any other. */
void report_add_remarks(report *r, const request *asked, const subject *who);

void report_free(report *r);

/* The size up to which every case has passed. */
unsigned report_exhaustive_size(const report *r);

/* Decides the verdict, unless there is a finding. `trouble` is what cut the run short. */
void report_settle(report *r, const pg_error *trouble);

json_t *report_as_json(const report *r);

/*
 * The last step of a command: settles the report, prints it, writes the files that were asked for,
 * and returns the exit code. `trouble` is what cut the run short, and is all that is told if the
 * report was never started. A report with no subjects is only written.
 */
int report_finish(report *r, const request *asked, const pg_error *trouble);

/* The same for a finished report's JSON, which gets its date. Returns `code`, or a worse one. */
int report_deliver(json_t *json, const request *asked, int code);

/* ---- Stored reports -------------------------------------------------------------------------- */

#define REPORT_SIZE_LIMIT (64 * PG_MIB)

/* Each reads a report of verify, from any bytes, into one that is {0}. Free it after a failure too.
 */
pg_status report_parse(const void *bytes, size_t size, report *r, pg_error *error);
pg_status report_load(const char *path, report *r, pg_error *error);

/*
 * Reads the NULL-terminated paths into a report that is {0}. PG_BAD_INPUT unless they are every
 * shard of one plan, once each. Free the report after a failure too.
 */
pg_status merge_reports(const char *const *paths, report *whole, pg_error *error);

#endif
