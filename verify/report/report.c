#include "verify/report/report.h"

#include <string.h>

#include "support/files.h"
#include "support/interrupt.h"
#include "support/messages.h"
#include "verify/report/report_json.h"

pg_status report_add_subject(report *r, const subject *who, pg_error *error)
{
    report_subject *added = &r->subjects[r->subject_count++];
    added->isa = who->isa;
    subject_name(who, &added->name);
    return text_status(&added->name, error);
}

pg_status report_start(report *r, const request *asked, const plan *p, pg_error *error)
{
    snprintf(r->command, sizeof r->command, "%s", asked->command);
    r->verdict = VERDICT_INCOMPLETE;
    r->seed = asked->seed.value;
    r->shard = asked->shard;
    if (asked->program.argv)
        r->limits = asked->program.limits;
    if (!p)
        return PG_OK;
    r->legal_only = p->legal_only;
    for (size_t i = 0; i < p->subject_count; i++)
        PG_TRY(report_add_subject(r, &p->subjects[i], error));
    r->plan = plan_json(p);
    return r->plan ? PG_OK : PG_FAIL_MEMORY(error);
}

void report_free(report *r)
{
    for (size_t i = 0; i < r->subject_count; i++)
        text_free(&r->subjects[i].name);
    json_decref(r->plan);
    json_decref(r->finding);
    text_free(&r->story);
    memset(r, 0, sizeof *r);
}

bool report_is_exhaustive(const report *r, unsigned n)
{
    return r->tally.sizes[n].ranked == population(n, r->legal_only);
}

uint64_t report_distinct(const report *r, unsigned n)
{
    /* Random cases are never increasing, but those of a file may be. */
    const bool drawn = r->tally.families != 0 && r->tally.sizes[n].ranked == 0;
    const bool listed = r->tally.families == 0 && r->tally.sizes[n].ranked == 0;
    const uint64_t most = population(n, drawn || (r->legal_only && !listed));
    return r->tally.sizes[n].cases < most ? r->tally.sizes[n].cases : most;
}

void report_label(const report *r, size_t subject_index, text *out)
{
    const report_subject *who = &r->subjects[subject_index];
    text_add(out, text_string(&who->name));
    if (who->isa != PG_ISA_BEST)
        text_format(out, "/%s", pg_isa_name(who->isa));
}

static void settle_verdict(report *r, const pg_error *trouble)
{
    if (r->finding)
        return;
    r->verdict = VERDICT_INCOMPLETE;
    text_clear(&r->story);
    if (trouble->status != PG_OK)
        text_add_printable(&r->story, trouble->message, strlen(trouble->message));
    else if (!r->complete)
        text_add(&r->story, "time ran out before the plan was done");
    else if (tally_cases(&r->tally) == 0)
        text_add(&r->story, "nothing was checked");
    else
        r->verdict = VERDICT_PASS;
    if (r->verdict == VERDICT_INCOMPLETE)
        text_add(&r->story, "\n");
}

static pg_status print(const report *r, pg_error *error)
{
    const colour shade = r->verdict == VERDICT_PASS ? COLOUR_GOOD
                         : r->finding               ? COLOUR_BAD
                                                    : COLOUR_UNSURE;
    const uint64_t cases = tally_cases(&r->tally);
    text out = {0};
    report_coverage(r, &out);
    text_format(&out, "%s%s%s: %s", colour_code(shade), verdict_name(r->verdict),
                colour_code(COLOUR_PLAIN), text_string(&r->story));
    if (r->verdict == VERDICT_PASS)
        text_format(&out, "%s case%s in %s\n", format_count(cases).chars, plural(cases),
                    format_seconds(r->seconds).chars);
    out.failed |= r->story.failed;
    pg_status status = text_status(&out, error);
    if (status == PG_OK)
        status = write_results(out.bytes, out.size, error);
    text_free(&out);
    return status;
}

/* Returns `code`, or a worse one. A finding stays a finding. */
static int write_file(const report *r, const char *path, void (*form)(const report *, text *),
                      int code)
{
    if (!path)
        return code;
    text content = {0};
    pg_error error;
    form(r, &content);
    if (file_replace(path, &content, &error) != PG_OK) {
        const int failed = say_error(&error);
        code = code == EXIT_PASS ? failed : code;
    }
    text_free(&content);
    return code;
}

int report_conclude(report *r, const request *asked, const pg_error *trouble)
{
    settle_verdict(r, trouble);
    int code = verdict_exit_code(r->verdict);
    if (trouble->status != PG_OK) {
        const int troubled = say_error(trouble);
        code = r->finding && trouble->status != PG_INTERRUPTED ? code : troubled;
    }
    pg_error error;
    const bool taken = (asked->json && file_is_stdout(asked->json)) ||
                       (asked->junit && file_is_stdout(asked->junit));
    if (!taken && print(r, &error) != PG_OK)
        code = say_error(&error);
    code = write_file(r, asked->json, report_json, code);
    code = write_file(r, asked->junit, report_junit, code);
    return interrupt_signal() ? EXIT_SIGNAL + interrupt_signal() : code;
}
