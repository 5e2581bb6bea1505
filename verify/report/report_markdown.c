#include "text/table.h"
#include "verify/report/report_text.h"

/* An indented block has no fence that a program's output could close. */
static void add_code_block(const char *lines, text *out)
{
    lines += strspn(lines, "\n");
    for (const char *line = lines; *line; line += *line == '\n') {
        const size_t length = strcspn(line, "\n");
        text_add(out, length > 0 ? "    " : "");
        text_add_printable(out, line, length);
        text_add(out, "\n");
        line += length;
    }
    text_add(out, *lines ? "\n" : "");
}

void report_markdown(const report *r, text *out)
{
    text outcome = {0}, coverage = {0};
    report_outcome(r, &outcome);
    if (outcome.size == 0) /* a stored report may have an empty message */
        text_add(&outcome, "\n");
    char *rest = outcome.bytes;
    text_format(out, "**%s:** ", verdict_name(r->verdict));
    /* In a finding, the lines between the headline and the first blank line give the cause. */
    do {
        text_add_markdown(out, strsep(&rest, "\n"));
        text_add(out, "\n\n");
    } while (r->finding && rest && *rest && *rest != '\n');
    add_code_block(rest ? rest : "", out);
    report_coverage(r, false, &coverage);
    add_code_block(text_string(&coverage), out);
    text_free(&coverage);
    text_free(&outcome);
}
