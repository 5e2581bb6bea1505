/* The kinds of value that options take. Each is an option_parser; its comment names the target. */
#ifndef PERMGAME_SUPPORT_VALUES_H
#define PERMGAME_SUPPORT_VALUES_H

#include "support/options.h"

typedef struct size_range {
    unsigned min; /* 0 until the option is given */
    unsigned max;
} size_range;

typedef struct seed_choice {
    uint64_t value;
    bool given;
    bool drawn; /* the word was "random" */
} seed_choice;

option_parser parse_string;   /* const char *: anything but nothing */
option_parser parse_appended; /* text: for an option that may repeat, a comma and then each value */
option_parser parse_count;    /* uint64_t: 0 or more */
option_parser parse_positive; /* double: above 0 and at most 10^9, such as seconds or percent */
option_parser parse_non_negative; /* double: likewise, or 0 */
option_parser parse_threads;      /* unsigned: 1 to PG_MAX_THREADS */
option_parser parse_megabytes;    /* uint64_t: the bytes in that many units of 2^20 */
option_parser parse_sizes;        /* size_range: N or A-B, within 1 to PG_MAX_N */
option_parser parse_seed;         /* seed_choice: a number, or "random" */
option_parser parse_solver;       /* const pg_solver * */
option_parser parse_family;       /* const pg_family * */
option_parser parse_family_mask;  /* uint64_t: a list; sets bit i for pg_family_at(i) */

/* The family's bit in such a mask. */
uint64_t family_bit(const pg_family *family);

/* For parsers of other kinds: a whole number from `min` to `max`. */
pg_status parse_number(const char *word, uint64_t min, uint64_t max, uint64_t *number,
                       pg_error *error);

/* Calls `parse` with each item of a comma-separated list. An item lasts only for its call. */
pg_status parse_list(const char *list, option_parser *parse, void *target, pg_error *error);

/* The row for -j. Its target stays 0 unless it is given, which stands for default_threads(). */
option threads_option(unsigned *target);
unsigned default_threads(void);

/* The row for pg_options.table_memory. */
option table_memory_option(uint64_t *target);

/* A seed that differs from run to run. */
uint64_t draw_seed(void);

#endif
