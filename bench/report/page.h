/* The report: one HTML page that needs no scripts and no other file. */
#ifndef PERMGAME_BENCH_REPORT_PAGE_H
#define PERMGAME_BENCH_REPORT_PAGE_H

#include "text/json.h"

typedef struct page_input {
    const char *name; /* of the file */
    json_t *document;
} page_input;

/*
 * Appends the page: what needs attention, the history of benchmarks if there is one, and a section
 * for each input. PG_BAD_INPUT, with its name, for an input that is not what our commands write.
 */
pg_status page_write(const page_input *inputs, size_t count, text *out, pg_error *error);

#endif
