/* What `permgame suite` prints, and how it ends. */
#ifndef PERMGAME_VERIFY_SUITE_TEXT_H
#define PERMGAME_VERIFY_SUITE_TEXT_H

#include "document/document.h"
#include "verify/suite/directory.h"
#include "verify/suite/suite.h"

/* Adds the files, which of them each solution fails, and the solutions that none catches. */
void suite_describe(const suite *s, const suite_directory *where, const text *left_out,
                    document *doc);

/* A wrong solution is what a suite is for, so it is a finding only if no file catches it. */
int suite_exit_code(const suite *s);

#endif
