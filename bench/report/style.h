/* The look of the page: light and dark, from a phone's width up. */
#ifndef PERMGAME_BENCH_REPORT_STYLE_H
#define PERMGAME_BENCH_REPORT_STYLE_H

#include "text/text.h"

/* Appends the <style> element. */
void style_write(text *out);

#endif
