/* For a caller that builds a solution in its own way, or starts the program itself. */
#ifndef PERMGAME_SUBJECT_PROGRAM_H
#define PERMGAME_SUBJECT_PROGRAM_H

#include "subject/build.h"
#include "subject/subject.h"

/* A sanitized build gets this many times the time limit of its session. */
#define SANITIZED_TIME_FACTOR 10

/* NULL unless the subject is a solution. */
const build *subject_build(const subject *who);

/* Builds a sanitizable subject again, with sanitizers. A plug-in becomes a program. */
pg_status subject_open_sanitized(const subject *who, subject **opened, pg_error *error);

/*
 * A program that does nothing, built and run as the subject's file is; NULL unless it has a source
 * file. It is made at the first call and belongs to the subject, so only one thread may call this.
 */
pg_status subject_empty_program(const subject *who, const subject **empty, pg_error *error);

/*
 * Starts the program as for a run, but with this list as its variables, without limits, and ready
 * for process_ask(). That is for a build which serves many runs.
 */
pg_status program_start_server(const subject *who, const text *variables, process_result *result,
                               watched_child **started, pg_error *error);

/* Sets the winners and the rest of `result`, from result->process of a run on `count` cases. */
void program_conclude(const subject *who, pg_winner *winners, size_t count, run_result *result);

#endif
