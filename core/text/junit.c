#include "text/junit.h"

#include <string.h>

/* Some servers show only the attribute `message`, and others only the element's body. */
static void add_outcome(const junit_case *one, text *out)
{
    static const char *const elements[] = {
        [JUNIT_FAILURE] = "failure", [JUNIT_ERROR] = "error", [JUNIT_SKIPPED] = "skipped"};
    text_format(out, "      <%s message=\"", elements[one->outcome]);
    text_add_markup(out, one->summary);
    text_format(out, "\" type=\"%s\">", one->type);
    text_add_markup(out, one->message);
    text_format(out, "</%s>\n", elements[one->outcome]);
}

void junit_add(junit_suite *suite, const junit_case *added)
{
    text *out = &suite->cases;
    suite->count++;
    suite->outcomes[added->outcome]++;
    suite->seconds += added->seconds;
    text_add(out, "    <testcase classname=\"permgame\" name=\"");
    text_add_markup(out, added->name);
    text_format(out, "\" time=\"%.3f\">\n", added->seconds);
    if (added->outcome != JUNIT_PASSED)
        add_outcome(added, out);
    text_add(out, "      <system-out>");
    text_add_markup(out, added->output);
    text_add(out, "</system-out>\n    </testcase>\n");
}

void junit_finish(junit_suite *suite, const char *name, text *out)
{
    text_add(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    for (int depth = 0; depth < 2; depth++)
        text_format(out,
                    "%s name=\"%s\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\" "
                    "time=\"%.3f\">\n",
                    depth ? "  <testsuite" : "<testsuites", name, suite->count,
                    suite->outcomes[JUNIT_FAILURE], suite->outcomes[JUNIT_ERROR],
                    suite->outcomes[JUNIT_SKIPPED], suite->seconds);
    text_format(out, "%s  </testsuite>\n</testsuites>\n", text_string(&suite->cases));
    text_free(&suite->cases);
}
