/* What is being checked: a built-in solver at one instruction set, or an outside program. */
#ifndef PERMGAME_VERIFY_SUBJECT_H
#define PERMGAME_VERIFY_SUBJECT_H

#include "subject/solution.h"
#include "subject/verdict.h"

#define MAX_SUBJECTS 32

typedef struct subject {
    const pg_solver *solver; /* NULL for a program */
    pg_isa isa;
    const solution *program;
    uint64_t table_memory; /* as in pg_options */
} subject;

/* One thread's means of running one subject. Its context and run start empty. */
typedef struct session {
    subject subject;
    const pg_context *sibling;
    bool steady;         /* it finishes what it starts, even after Ctrl-C */
    double deadline;     /* if not 0, a solver is interrupted at this clock_now() */
    pg_context *context; /* made on first use */
    solution_result run; /* a program's last */
} session;

/* Appends the solver's name, or the program's command line. */
void subject_name(const subject *who, text *out);

/* The instruction set that it runs on here. */
pg_isa subject_level(const subject *who);

/* 0 for a program. */
unsigned subject_max_n(const subject *who);

/* Nanoseconds for that many cases, the same on every machine. A program states no cost. */
double subject_cost(const subject *who, unsigned n, uint64_t count);

/* Readies session->context, with nothing left of earlier cases. For a solver only. */
pg_status session_reset(session *s, pg_error *error);

/*
 * Runs the cases on the subject, started afresh. *outcome is VERDICT_PASS if there are answers,
 * right or wrong, and otherwise the way in which the program failed.
 */
pg_status session_run(session *s, const pg_perm *cases, size_t count, pg_winner *winners,
                      verdict *outcome, pg_error *error);

void session_close(session *s);

#endif
