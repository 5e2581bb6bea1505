/* A finding in words. */
#ifndef PERMGAME_VERIFY_FINDING_TEXT_H
#define PERMGAME_VERIFY_FINDING_TEXT_H

#include "verify/finding/finding.h"

/* What both the words and the JSON hold. Each may be empty. */
typedef struct finding_parts {
    text path; /* of the saved input */
    text replay;
    text reason;
} finding_parts;

/* Each appends one line, without its end: what the suspect did; and that with what is right. */
void finding_claim(const finding *f, text *out);
void finding_headline(const finding *f, text *out);

/* Makes an empty text the reason why the expected answer is right, where that is quick to give. */
void finding_reason(const finding *f, text *out);

/* Appends the headline, the input, the outputs, the reason, the files and the replay command. */
void finding_describe(const finding *f, const request *asked, const finding_parts *parts,
                      text *out);

#endif
