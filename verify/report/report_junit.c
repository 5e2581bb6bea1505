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
    text_free(&headline);
}

void junit_count(junit_totals *totals, const report *r)
{
    totals->tests++;
    totals->failures += verdict_is_finding(r->verdict);
    totals->errors += r->verdict == VERDICT_INCOMPLETE;
    totals->seconds += r->seconds;
}

void junit_open(const junit_totals *totals, text *out)
{
    text_add(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    for (int depth = 0; depth < 2; depth++)
        text_format(out,
                    "%s name=\"permgame\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" "
                    "time=\"%.3f\">\n",
                    depth ? "  <testsuite" : "<testsuites", totals->tests, totals->failures,
                    totals->errors, totals->seconds);
}

void junit_add_case(const report *r, text *out)
{
    text_format(out, "    <testcase classname=\"permgame\" name=\"%s", r->command);
    text_add_markup(out, text_string(&r->options));
    if (r->limits.memory != 0 && r->subject_count > 0) {
        text_add(out, " ");
        text_add_markup(out, text_string(&r->subjects[r->subject_count - 1].name));
    }
    if (r->shard.count > 1)
        text_format(out, " shard %s", format_count(r->shard.index).chars);
    text_format(out, "\" time=\"%.3f\">\n", r->seconds);
    if (r->verdict != VERDICT_PASS)
        add_problem(r, verdict_is_finding(r->verdict) ? "failure" : "error", out);

    text coverage = {0};
    report_coverage(r, true, &coverage);
    text_add(out, "      <system-out>");
    text_add_markup(out, text_string(&coverage));
    text_add(out, "</system-out>\n    </testcase>\n");
    text_free(&coverage);
}

void junit_close(text *out)
{
    text_add(out, "  </testsuite>\n</testsuites>\n");
}

void report_junit(const report *r, text *out)
{
    junit_totals totals = {0};
    junit_count(&totals, r);
    junit_open(&totals, out);
    junit_add_case(r, out);
    junit_close(out);
}
