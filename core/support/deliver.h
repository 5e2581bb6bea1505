/* The last step of a command: printing its summary, and writing the files that were asked for. */
#ifndef PERMGAME_SUPPORT_DELIVER_H
#define PERMGAME_SUPPORT_DELIVER_H

#include "text/text.h"

typedef struct output {
    const char *path; /* NULL if it was not asked for */
    text content;
} output;

/*
 * Prints the summary, unless one of the files goes to stdout, writes the files, and frees all the
 * texts. Returns the exit code `code`, or a worse one after a failure or an interruption. A file
 * that cannot be written leaves a finding a finding.
 */
int deliver(text *summary, output *files, size_t count, int code);

#endif
