/* A finding as JSON and in words. */
#ifndef PERMGAME_VERIFY_FINDING_TEXT_H
#define PERMGAME_VERIFY_FINDING_TEXT_H

#include "verify/finding/investigate.h"

/* Sets f->json, and from that f->message. */
void finding_write_message(finding *f, const investigation *how, const subject_list *confirmers);

#endif
