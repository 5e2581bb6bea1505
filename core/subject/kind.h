/* The inside of subjects and sessions, for the files that implement one kind of subject each. */
#ifndef PERMGAME_SUBJECT_KIND_H
#define PERMGAME_SUBJECT_KIND_H

#include "subject/subject.h"

/* The arguments of session_run(). `result` has been cleared. */
typedef struct run_request {
    const pg_perm *cases;
    size_t count;
    pg_winner *winners;
    bool afresh;
    run_result *result;
} run_request;

typedef struct subject_kind {
    pg_status (*run)(session *s, const run_request *asked, pg_error *error);
    pg_status (*admit)(session *s, unsigned n, pg_error *error); /* NULL if only n counts */
    void (*release)(void *data);
} subject_kind;

struct subject {
    const subject_kind *kind;
    subject_traits traits;
    text name; /* the strings of the traits */
    text label;
    text path;               /* of the solution or the plug-in */
    const pg_solver *solver; /* for one that runs in a context; NULL is the automatic choice */
    void *data;              /* the kind's own */
};

struct session {
    const subject *subject;
    session_options options;
    double time_limit;
    bool frees_rows;
    input_ending ending;
    const text *raw_input;
    pg_context *context; /* a solver's, made on first use */
};

/* A subject with its kind and settings, and no limit on n. `settings` may be NULL. */
subject *subject_create(const subject_kind *kind, const subject_settings *settings);

/*
 * The last step of opening, given the status of the steps before it: points the traits at the
 * strings, of which an empty label is the name; or closes the subject and makes it NULL.
 */
pg_status subject_finish(subject **opened, pg_status status);

/* The subject's limits, with any time limit of the session. */
process_limits session_limits(const session *s);

/* Sets the verdict and the detail from how result->process ended. */
void run_result_conclude(run_result *result);

#endif
