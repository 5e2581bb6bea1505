/* A finding in words. */
#ifndef PERMGAME_VERIFY_FINDING_TEXT_H
#define PERMGAME_VERIFY_FINDING_TEXT_H

#include "verify/finding/investigate.h"

/*
 * Sets f->reason, where that is quick to give, and f->message: the headline, the input, the
 * outputs, the reason, the files and the replay command.
 */
void finding_write_message(finding *f, const investigation *how, const subject_list *confirmers);

#endif
