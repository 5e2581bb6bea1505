#include "report/outcome.h"

#include <string.h>

#include "report/finding.h"
#include "subject/verdict.h"

#define FORMAT 1

pg_status outcome_check(const json_t *report, pg_error *error)
{
    json_int_t format;
    const char *word;
    PG_TRY(unpack_json(report, error, "{s:I}", "format", &format));
    if (format != FORMAT)
        return PG_FAIL(error, PG_BAD_INPUT, "found format %lld, expected %d%s", (long long)format,
                       FORMAT, format > FORMAT ? ": a newer permgame wrote this" : "");
    return unpack_json(report, error, "{s:s}", "verdict", &word);
}

colour outcome_colour(const json_t *report)
{
    verdict which;
    if (!verdict_parse(member_string(report, "verdict"), &which) || verdict_is_finding(which))
        return COLOUR_BAD;
    return which == VERDICT_PASS ? COLOUR_GOOD : COLOUR_UNSURE;
}

/* The verdict, and the first line of the message. The caller frees it. */
static text headline_of(const json_t *report)
{
    const char *message = member_string(report, "message");
    text headline = {0};
    text_format(&headline, "%s%s", member_string(report, "verdict"), message[0] ? ": " : "");
    text_add_bytes(&headline, message, strcspn(message, "\n"));
    return headline;
}

static const char *warning_at(const json_t *report, size_t index)
{
    return json_string_value(json_array_get(json_object_get(report, "warnings"), index));
}

pg_status outcome_write(const json_t *report, text *out, pg_error *error)
{
    text headline = headline_of(report);
    text_format(out, "<p><b class=\"%s\">", colour_class(outcome_colour(report)));
    text_add_html(out, text_string(&headline));
    text_add(out, "</b></p>\n");
    text_free(&headline);

    for (size_t i = 0; warning_at(report, i); i++) {
        text_add(out, "<p class=\"unsure\">");
        text_add_html(out, warning_at(report, i));
        text_add(out, "</p>\n");
    }
    const json_t *finding = json_object_get(report, "finding");
    /* In a finding, the lines between the headline and the first blank line give the cause. */
    const char *rest = strchrnul(member_string(report, "message"), '\n');
    for (rest += *rest == '\n'; json_is_object(finding) && *rest && *rest != '\n';
         rest += *rest == '\n') {
        text line = {0};
        text_add_bytes(&line, rest, strcspn(rest, "\n"));
        add_element(out, "p", line.bytes);
        rest += line.size;
        text_free(&line);
    }
    if (finding_hint(finding)[0])
        add_element(out, "p", finding_hint(finding));
    if (json_is_object(finding))
        PG_TRY(finding_write(finding, out, error));

    /* Where a finding has no reason of its own, the message is the only one. */
    rest += strspn(rest, "\n");
    if (rest[0]) {
        text_format(out, "<details%s><summary>The rest of the message</summary>\n",
                    member_string(finding, "reason")[0] ? "" : " open");
        add_element(out, "pre", rest);
        text_add(out, "</details>\n");
    }
    return PG_OK;
}

pg_status outcome_add(const json_t *report, draft *page, pg_error *error)
{
    PG_TRY(outcome_check(report, error));
    text headline = headline_of(report);
    const char *hint = finding_hint(json_object_get(report, "finding"));
    text_format(&headline, "%s%s", hint[0] ? ". " : "", hint);
    if (outcome_colour(report) != COLOUR_GOOD)
        call_attention(page, outcome_colour(report), "%s", text_string(&headline));
    text_free(&headline);
    for (size_t i = 0; warning_at(report, i); i++)
        call_attention(page, COLOUR_UNSURE, "%s", warning_at(report, i));
    return outcome_write(report, &page->body, error);
}
