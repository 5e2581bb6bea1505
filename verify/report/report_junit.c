#include "verify/report/report_junit.h"

#include <string.h>

#include "verify/report/report_text.h"

static void add_problem(const report *r, const char *element, text *out)
{
    const char *message = text_string(&r->message);
    text headline = {0};
    text_add_bytes(&headline, message, strcspn(message, "\n"));
    text_format(out, "      <%s type=\"%s\" message=\"", element, verdict_name(r->verdict));
    text_add_markup(out, text_string(&headline));
    text_add(out, "\">");
    text_add_markup(out, message);
    text_format(out, "</%s>\n", element);
    out->failed |= headline.failed;
    text_free(&headline);
}

void report_junit(const report *r, text *out)
{
    const bool failed = verdict_is_finding(r->verdict);
    const bool unsure = r->verdict == VERDICT_INCOMPLETE;
    text_add(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    for (int depth = 0; depth < 2; depth++)
        text_format(
            out, "%s name=\"permgame\" tests=\"1\" failures=\"%d\" errors=\"%d\" time=\"%.3f\">\n",
            depth ? "  <testsuite" : "<testsuites", failed, unsure, r->seconds);

    text_format(out, "    <testcase classname=\"permgame\" name=\"%s", r->command);
    text_add_markup(out, text_string(&r->options));
    if (r->limits.memory != 0 && r->subject_count > 0) {
        text_add(out, " ");
        text_add_markup(out, text_string(&r->subjects[r->subject_count - 1].name));
    }
    if (r->shard.count > 1)
        text_format(out, " shard %s", format_count(r->shard.index).chars);
    text_format(out, "\" time=\"%.3f\">\n", r->seconds);
    if (failed || unsure)
        add_problem(r, failed ? "failure" : "error", out);

    text coverage = {0};
    report_coverage(r, true, &coverage);
    text_add(out, "      <system-out>");
    text_add_markup(out, text_string(&coverage));
    text_add(out, "</system-out>\n    </testcase>\n  </testsuite>\n</testsuites>\n");
    out->failed |= coverage.failed;
    text_free(&coverage);
}
