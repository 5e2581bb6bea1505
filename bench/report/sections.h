/* One section of the page for each kind of JSON. */
#ifndef PERMGAME_BENCH_REPORT_SECTIONS_H
#define PERMGAME_BENCH_REPORT_SECTIONS_H

#include "report/html.h"

/* Appends to the body, and calls attention to what needs it. */
typedef pg_status section(json_t *document, draft *page, pg_error *error);

section census_section;
section run_section;    /* verify, merge, fuzz, and the check of one solution */
section folder_section; /* the check of several */

#endif
