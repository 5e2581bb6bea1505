/*
 * What is under test: a built-in solver, a plug-in, a program or a source file. This folder builds
 * and runs each kind. The rest of the project reads a subject's traits, and runs it in a session.
 *
 * A subject does not change once it is open, so threads may share it. A session is one thread's.
 */
#ifndef PERMGAME_SUBJECT_SUBJECT_H
#define PERMGAME_SUBJECT_SUBJECT_H

#include <stdatomic.h>

#include "process/process.h"
#include "subject/build.h"
#include "subject/verdict.h"
#include "support/cases.h"
#include "text/list.h"

/* The name of what `solve` runs by default: the fastest solver for each size and batch. */
#define SUBJECT_AUTOMATIC "auto"

typedef struct subject subject;

/* For a solution whose language has no limits of its own, and on a file that is not legal. */
#define DEFAULT_CPU_SECONDS 10
#define DEFAULT_MEMORY (512 * PG_MIB)

/* How a solution's time limit follows from limits.cpu_seconds and from its language. */
typedef enum time_rule {
    TIME_BY_DEFAULT, /* the judge's on a legal file; at least DEFAULT_CPU_SECONDS on others */
    TIME_AS_GIVEN,
    TIME_OF_JUDGE, /* on every file */
} time_rule;

#define MAX_VARIANTS 16

/* Zero is the default throughout. A subject ignores what does not apply to it. */
typedef struct subject_settings {
    pg_isa isa;
    unsigned threads;
    uint64_t table_memory;
    process_limits limits; /* for one run */
    time_rule time_rule;
    bool memory_given; /* otherwise a language gets the judge's limit, where that is more */
    solution_entry entry;
    bool together;                          /* the operands are one solution */
    const text *members;                    /* of a solution that is a folder, as in the roster */
    const char *variants[MAX_VARIANTS + 1]; /* as typed, for the roster; NULL-terminated */
    const text *variant;                    /* that of one solution; see subject/variant.h */
    text *plugin_errors; /* gets the compiler's words on a plug-in that fails; or NULL */
} subject_settings;

/* ---- Opening. On failure *opened is NULL. ------------------------------------------------- */

/* A built-in solver, SUBJECT_AUTOMATIC, or the path of a plug-in, which has a slash in it. */
pg_status subject_open_solver(const char *name, const subject_settings *settings, subject **opened,
                              pg_error *error);

/* A program and its arguments, NULL-terminated, which must outlive the subject. */
subject *subject_open_command(const char *const *argv, const subject_settings *settings);

/*
 * A source file or a folder of one solution's sources, built now, or an executable. A file that
 * does not build is PG_BAD_INPUT, with the toolchain's words in `build_errors`, which may be NULL
 * and is otherwise left empty. A toolchain that is missing or does not work is PG_SYSTEM, and one
 * without sanitizers PG_BAD_INPUT. The limits, the entry and the members are those of `settings`.
 *
 * A sanitized build has AddressSanitizer and UBSan, and its new memory is poisoned. It is not held
 * to the limits of time and memory: a run that passes many times those has VERDICT_INCOMPLETE.
 */
pg_status subject_open_solution(const char *path, const build_options *options,
                                const subject_settings *settings, subject **opened,
                                text *build_errors, pg_error *error);

/* Accepts NULL. */
void subject_close(subject *who);
DEFINE_CLEANUP(subject_close, subject)

/* ---- Asking ------------------------------------------------------------------------------- */

typedef struct subject_traits {
    const char *name;  /* as the user gave it, and printable: "simd", "a.c with CC=gcc" */
    const char *label; /* the name with any setting that tells two apart: "simd/sse2" */
    text operands; /* a list: what names it on a command line, as "--", "python3" and "a.py" do */
    subject_settings settings;
    unsigned max_n;
    size_t max_batch;    /* the cases that one run is sure to take; 0 for any number */
    bool reference;      /* it is ours, so its answer may confirm an expected one */
    bool vectorized;     /* settings.isa makes a difference */
    bool wraps_others;   /* it does its work through other solvers, so it confirms nothing */
    bool needs_few_runs; /* it refuses most large positions; see runs.h */
    bool splits_case;    /* settings.threads can work on one case together */
    bool builds_table;   /* its first answers take far longer than its cost says */
    uint64_t identity;   /* a hash of a plug-in's file, so that a changed one is noticed; else 0 */
    uint64_t built_code; /* a hash of what a plug-in in C was compiled to; else 0 */

    const char *const *command; /* what a run of a program starts; NULL for a solver */
    bool driven_plugin;         /* that is our driver round a plug-in, which it times */

    /* For a source file; else NULL or zero. As a solver, it has `toolchain` and `sanitizable`. */
    const char *language;  /* "C++" */
    const char *toolchain; /* its version and flags */
    double judge_seconds;  /* the judge's time limit for the language; 0 if unknown */
    bool driven;           /* its main part is our driver */
    bool sanitizable;      /* it can be built with sanitizers */
    bool sanitized;        /* it is that build */
    bool of_folder;        /* its sources are those of a folder, whose name it has */
    text warnings;         /* a list of sentences, such as on a main part that was passed over */

    /* Sentences for the user, or NULL: if it fails on the simplest input, or only on threads. */
    const char *simplest_hint;
    const char *threads_hint;
} subject_traits;

const subject_traits *subject_about(const subject *who);

/*
 * Roughly the nanoseconds for `count` cases of size n, the same on every machine. A subject that
 * states no cost is taken to cost as much as the baseline, `bottomup`.
 */
double subject_cost(const subject *who, unsigned n, uint64_t count);

/* If not 0, fewer cases of size n cost as much as this many. */
unsigned subject_lanes(const subject *who, unsigned n);

/*
 * The seconds that a solver may take on those cases on top of its time limit, so that large cases
 * and slow machines do not count against it: many times its cost.
 */
double subject_allowance(const subject *who, const pg_perm *cases, size_t count);
double subject_allowance_at(const subject *who, unsigned n, uint64_t count);

/* Appends the label of a subject with that name and those settings. */
void subject_add_label(text *out, const char *name, const subject_settings *settings);

/* Whether the two share no game logic, so that their agreement means something. */
bool subjects_independent(const subject *a, const subject *b);

/* What pg_options.solver must be to run a subject of subject_open_solver() in a context. */
const pg_solver *subject_solver(const subject *who);

/* ---- Running ------------------------------------------------------------------------------ */

typedef struct session session;

/* What a session is doing. In shared memory, it lets another process hold each run to its limit. */
typedef struct session_activity {
    const subject *_Atomic running; /* NULL between runs */
    atomic_uint changes;            /* grows when a run starts, and when it ends */
} session_activity;

typedef struct session_options {
    /*
     * Each run gets a process of its own, and with it the subject's limits. Otherwise a solver
     * runs in the caller's, which is faster, but which for a plug-in must be a watched child.
     */
    bool isolated;
    bool ignores_interrupt; /* a solver finishes what it starts, even after Ctrl-C */
    bool validates;   /* a solver checks its cases, and so takes as long as pg_solve_batch() */
    unsigned threads; /* for a solver, in place of the subject's own setting; or 0 */
    const pg_context *sibling;         /* as in pg_options */
    session_activity *activity;        /* kept up to date, unless it is NULL */
    const struct run_wrapper *wrapper; /* for a program; or NULL */
} session_options;

/* A program that runs a solution's command, such as Valgrind. */
typedef struct run_wrapper {
    const char *const *words; /* NULL-terminated; they go before the command */
    double slowdown;          /* multiplies the time limit. There is no limit on memory */
    const char *variable;     /* "NAME=value" for its environment; or NULL */
} run_wrapper;

typedef struct run_times {
    double cpu_seconds, wall_seconds, waited_seconds; /* as in process_result */
} run_times;

/* How a run ended. Starts as {0}, and may serve one run after another. */
typedef struct run_result {
    verdict verdict;        /* VERDICT_PASS if there are answers, right or wrong */
    text detail;            /* why there are none, as one printable line */
    text hint;              /* what the user might do about it, in whole lines; often empty */
    process_result process; /* output, times and memory; zeros for a run in our own process */
    run_times solving; /* with traits.driven_plugin: of its calls alone, without any start-up */
} run_result;

/* `options` may be NULL. */
session *session_open(const subject *who, const session_options *options);

/* Accepts NULL. */
void session_close(session *s);
DEFINE_CLEANUP(session_close, session)

const subject *session_subject(const session *s);

/* Fails now if a case of size n would be refused, for its size or for lack of memory. */
pg_status session_admit(session *s, unsigned n, pg_error *error);

/* CPU seconds for later runs, in place of the subject's own limit. 0 goes back to that. */
void session_set_time_limit(session *s, double seconds);

/* Whether the driver of a function in C frees the arrays of earlier cases, in later runs. */
void session_set_freeing_rows(session *s, bool frees);

/* For the input of a program's later runs. */
void session_set_ending(session *s, input_ending ending);

/* A program's later runs get these bytes in place of the judge's layout, until this gets NULL. */
void session_set_raw_input(session *s, const text *bytes);

/*
 * Answers valid cases, started afresh. A failure of the subject is PG_OK, with its verdict in
 * `result`; any other status is trouble of ours or of the machine, or a program that cannot start.
 */
pg_status session_run(session *s, const pg_perm *cases, size_t count, pg_winner *winners,
                      run_result *result, pg_error *error);

/* The same, but a solver in our process keeps what earlier cases left in its memory. */
pg_status session_continue(session *s, const pg_perm *cases, size_t count, pg_winner *winners,
                           run_result *result, pg_error *error);

/* The bytes that a solver in our process holds or last borrowed. */
uint64_t session_memory(const session *s);

/* Sets the verdict and the detail for a solver's process that ended, or was ended, in mid-run. */
void run_result_conclude_call(run_result *result);

void run_result_free(run_result *result);

#endif
