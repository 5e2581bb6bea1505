/* The document of `permgame report`, from stored JSON of any kind. */
#ifndef PERMGAME_BENCH_REPORT_PAGE_H
#define PERMGAME_BENCH_REPORT_PAGE_H

#include "document/document.h"
#include "text/json.h"

typedef struct page_input {
    const char *name; /* of the file */
    json_t *document; /* NULL to have it read from that file */
} page_input;

/*
 * The report of a lone input; or else the history of benchmarks, if there is one, and a section for
 * each input. PG_BAD_INPUT, with its name, for an input that is not what our commands write.
 */
pg_status page_describe(const page_input *inputs, size_t count, document *page, pg_error *error);

#endif
