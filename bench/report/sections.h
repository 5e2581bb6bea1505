/* One section of the page for each kind of JSON. */
#ifndef PERMGAME_BENCH_REPORT_SECTIONS_H
#define PERMGAME_BENCH_REPORT_SECTIONS_H

#include "report/html.h"
#include "results/results.h"

/* Appends to the body, and calls attention to what needs it. */
typedef pg_status section(json_t *document, draft *page, pg_error *error);

section results_section;    /* bench */
section comparison_section; /* compare */
section census_section;
section run_section;    /* verify, merge, fuzz, and the check of one solution */
section folder_section; /* the check of several */

/* The chart of time against n alone, as SVG. False if the results have none. */
bool write_main_chart(const results *all, text *out);

#endif
