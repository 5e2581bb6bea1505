/* The report: one HTML page without scripts, links or outside files. */
#ifndef PERMGAME_BENCH_REPORT_PAGE_H
#define PERMGAME_BENCH_REPORT_PAGE_H

#include "results/results.h"

void page_begin(text *out);
void page_end(text *out);

/* Appends a section for the JSON of bench, compare or census. PG_BAD_INPUT for anything else. */
pg_status page_add(json_t *document, const char *name, text *out, pg_error *error);

/* The chart of time against n alone, as SVG. False if the results have none. */
bool write_main_chart(const results *all, text *out);

/* ---- For the sections --------------------------------------------------------------------- */

typedef pg_status section(json_t *document, text *out, pg_error *error);

section results_section;
section comparison_section;
section census_section;

/* <tag>words</tag>, with the words escaped. */
void add_element(text *out, const char *tag, const char *words);

#endif
