/*
 * The one place where a batch is run and gets its verdict, whichever command asks. The judge finds
 * the right answers, decides when the sanitized build runs, and decides whose fault a failure is.
 *
 * A failure of the subject is PG_OK, with its verdict in the attempt. Any other status is trouble
 * of ours or of the machine. A judge serves one thread.
 */
#ifndef PERMGAME_JUDGE_JUDGE_H
#define PERMGAME_JUDGE_JUDGE_H

#include "judge/attempt.h"
#include "subject/references.h"

typedef struct judge judge;

typedef struct judge_options {
    const subject *sanitized; /* the subject's sanitized build, if the caller has made it */
    /* Our own solvers are under test too, so each is asked for the right answers in a child. */
    bool doubts_solvers;
} judge_options;

/* The subjects must outlive it. `options` may be NULL. */
judge *judge_open(const subject *who, const judge_options *options);

/* Accepts NULL. */
void judge_close(judge *j);
DEFINE_CLEANUP(judge_close, judge)

/* ---- One batch ----------------------------------------------------------------------------- */

/* For later batches. By default about half of them end without a newline. */
void judge_set_ending(judge *j, input_ending ending);

/* How these cases will end. It is the same every time. */
input_ending judge_ending_for(const judge *j, const pg_perm *cases, size_t count);

/*
 * Runs the cases in a process of their own, and compares the answers with the right ones. A run
 * that is killed from outside is repeated, and is a crash only if the same input brings that again.
 */
pg_status judge_batch(judge *j, const pg_perm *cases, size_t count, attempt *a, pg_error *error);

/* The same for the input that the attempt holds already, with its ending or its raw bytes. */
pg_status judge_input(judge *j, attempt *a, pg_error *error);

/* The two halves of judge_batch(), for a caller that runs the subject or knows the answers by other
 * means. */
pg_status judge_run(judge *j, const pg_perm *cases, size_t count, attempt *a, pg_error *error);
pg_status judge_answers(judge *j, attempt *a, pg_error *error);

/* PG_BAD_INPUT unless the subject is a whole program, and so reads its input itself. */
pg_status judge_admit_raw(const subject *who, pg_error *error);

/*
 * As judge_batch(), but sends the bytes as they are. If they are malformed, only a signal, a
 * sanitizer's complaint or a broken limit is a failure. The detail of a pass then says how the
 * program refused them, and is empty if it exited with 0.
 */
pg_status judge_raw(judge *j, const text *bytes, attempt *a, pg_error *error);

/*
 * As judge_batch(), with a wrapper round the run. A failure counts only if it also comes without
 * the wrapper. If it does not, the attempt is VERDICT_INCOMPLETE, and its detail names the wrapper.
 */
pg_status judge_wrapped(judge *j, const run_wrapper *wrapper, const pg_perm *cases, size_t count,
                        attempt *a, pg_error *error);

/* Whether a run that was not held to the subject's limits has kept to them all the same. */
bool judge_is_within_limits(const judge *j, const process_result *run);

/* Finds the right answers to the attempt's cases, unless it has them or no solver reaches them. */
pg_status judge_expect(judge *j, attempt *a, pg_error *error);

/*
 * Puts a batch that has passed to the sanitized build, if there is one. Its failure takes the place
 * of the pass. *passed is false also if it did not run, or did not finish.
 */
pg_status judge_sanitized(judge *j, attempt *a, bool *passed, pg_error *error);

/* That build is slow, so of a long series of batches, numbered from 0, only these should get it. */
bool judge_samples(uint64_t number, const attempt *passed);

/* ---- After a failure ----------------------------------------------------------------------- */

/* Fails if the disk is full, or if an empty program fails too: the subject is not to blame then. */
pg_status judge_clear_machine(judge *j, const attempt *failed, pg_error *error);

/* Has several solvers vote on the right answers. Fails if one that the verdict rests on is in
 * doubt. */
pg_status judge_confirm(judge *j, const attempt *failed, pg_error *error);

/* The solvers that confirmed the answer to the failing case. */
const subject_list *judge_confirmers(const judge *j);

/* For C and C++: appends what the sanitized build objects to on the same input, if anything. */
void judge_ask_sanitizers(judge *j, const attempt *failed, text *complaint);

/*
 * Does all three, for a command that only names a failure. Returns PG_OK if the subject is to
 * blame, with one line in `why`: the verdict, what `name` did, and any complaint.
 */
pg_status judge_explain(judge *j, const attempt *failed, const char *name, pg_error *why);

/* ---- Asking -------------------------------------------------------------------------------- */

/* The largest size at which two solvers that share no game logic can confirm an answer. */
unsigned judge_largest_n(void);

/* The solver whose answers a user's subject is compared with. */
const subject *judge_reference(const judge *j);

/* The stated seconds of finding the right answers to such cases; INFINITY if no solver can. */
double judge_cost(const judge *j, unsigned n, size_t count);

/* In which the subject runs, for a caller that changes its time limit or tests facts on it. */
session *judge_session(judge *j);

#endif
