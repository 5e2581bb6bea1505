/* Many cases at once: drawn, or read from a file. */
#ifndef PERMGAME_SUPPORT_CASES_H
#define PERMGAME_SUPPORT_CASES_H

#include "text/text.h"

/* How the last line of an input ends. The judge's own files end both ways. */
typedef enum input_ending {
    ENDING_EITHER, /* not chosen: the judge picks one by the cases, and a file gets a newline */
    ENDING_NEWLINE,
    ENDING_NO_NEWLINE,
} input_ending;

/* Starts as {0}. */
typedef struct case_list {
    pg_perm *cases;
    size_t count;
    input_ending ending; /* of the last file that was read into it */
} case_list;

void case_list_free(case_list *list);

/* As text_add_cases(), with that ending. */
void text_add_input(text *out, const pg_perm *cases, size_t count, input_ending ending);

/* Whether the judge could send them in one file. */
bool cases_are_legal(const pg_perm *cases, size_t count);

/* Whether `bytes` are just what text_add_input() gives for those cases. */
bool is_in_judges_layout(const text *bytes, const pg_perm *cases, size_t count,
                         input_ending ending);

/* Fills `cases` with draws from `first` on. */
pg_status draw_cases(pg_draw first, pg_perm *cases, size_t count, pg_error *error);

/* Appends the cases of a file. `start`, unless it is NULL, gets as many bytes as a judge's file
 * has. */
pg_status read_cases(const char *path, size_t most, case_list *list, text *start, pg_error *error);

/* The same from a file that has been read. An error has a line and a column, but no file name. */
pg_status parse_input_bytes(const text *bytes, size_t most, case_list *list, pg_error *error);

/* The largest file that --raw sends. */
#define RAW_INPUT_LIMIT (16 * PG_MIB)

/* What a legal file may have between its numbers, when it is sent with --raw. */
#define LAYOUT_CHARACTERS " \t\r\n"

/*
 * Fills an empty list if our reader takes the bytes for a legal file, from which they differ only
 * in those characters. Otherwise the error says why not.
 */
pg_status parse_legal_input(const text *bytes, case_list *list, pg_error *error);

/* The same, but other bytes are no error, and leave the list without cases. */
pg_status parse_raw_input(const text *bytes, case_list *list, pg_error *error);

#endif
