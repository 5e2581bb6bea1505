#include "verify/report/report_text.h"

void report_add_junit_case(const report *r, junit_suite *suite)
{
    text name = {0};
    text coverage = {0};
    text_format(&name, "%s%s", r->command, text_string(&r->options));
    if (r->of_solution && r->subject_count > 0)
        text_format(&name, " %s", text_string(&r->subjects[r->subject_count - 1].name));
    if (r->shard.count > 1)
        text_format(&name, " shard %s", format_count(r->shard.index).chars);
    report_coverage(r, true, &coverage);
    if (r->verdict == VERDICT_PASS)
        report_outcome(r, &coverage);
    const junit_outcome outcome = r->verdict == VERDICT_PASS       ? JUNIT_PASSED
                                  : verdict_is_finding(r->verdict) ? JUNIT_FAILURE
                                                                   : JUNIT_ERROR;
    junit_add(suite, &(junit_case){name.bytes, outcome, verdict_name(r->verdict),
                                   text_string(&r->message), text_string(&coverage), r->seconds});
    text_free(&name);
    text_free(&coverage);
}

void report_junit(const report *r, text *out)
{
    junit_suite suite = {0};
    report_add_junit_case(r, &suite);
    junit_finish(&suite, "permgame", out);
}
