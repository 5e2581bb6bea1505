#include "verify/report/report.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void report_start(report *r, const request *asked)
{
    snprintf(r->command, sizeof r->command, "%s", asked->command);
    snprintf(r->version, sizeof r->version, "%s", pg_version());
    r->verdict = VERDICT_INCOMPLETE;
    r->seed = asked->seed.value;
    r->shard = asked->shard;
    request_describe(asked, &r->options);
}

void report_add_subject(report *r, const subject *who)
{
    const subject_traits *about = subject_about(who);
    report_subject *added = &r->subjects[r->subject_count++];
    *added = (report_subject){.settings = about->settings, .sanitized = about->sanitized};
    text_add(&added->name, about->name);
}

void report_set_solution(report *r, const subject_traits *about)
{
    r->of_solution = true;
    r->limits = about->settings.limits;
    r->language = about->language;
    r->entry = !about->command ? NULL : about->driven ? "function" : "program";
}

void report_take_finding(report *r, finding *f)
{
    r->finding = allocate(1, sizeof *f);
    *r->finding = *f;
    *f = (finding){0};
    r->verdict = finding_verdict(r->finding);
    r->stored_finding = json_incref(r->finding->json);
    r->finding_index = r->finding->index;
    text_add(&r->message, text_string(&r->finding->message));
}

void report_set_field(report *r, const char *key, json_t *value)
{
    if (!r->extra)
        r->extra = json_object();
    json_object_set_new(r->extra, key, value);
}

void report_free(report *r)
{
    for (size_t i = 0; i < r->input_count; i++)
        text_free(&r->inputs[i].file);
    free(r->inputs);
    if (r->finding)
        finding_free(r->finding);
    free(r->finding);
    for (size_t i = 0; i < r->subject_count; i++)
        text_free(&r->subjects[i].name);
    json_decref(r->plan);
    json_decref(r->extra);
    json_decref(r->stored_finding);
    text_free(&r->options);
    text_free(&r->message);
    text_free(&r->remarks);
    text_free(&r->warnings);
    memset(r, 0, sizeof *r);
}

bool report_is_exhaustive(const report *r, unsigned n)
{
    return r->tally.sizes[n].ranked == population(n, r->legal_only);
}

unsigned report_exhaustive_size(const report *r)
{
    unsigned n = r->legal_only; /* n = 1 has no legal case */
    while (n < PG_MAX_RANK_N && report_is_exhaustive(r, n + 1))
        n++;
    return n;
}

uint64_t report_distinct(const report *r, unsigned n)
{
    /* Random cases are never increasing, but those of a file may be. */
    const bool drawn = r->tally.families != 0 && r->tally.sizes[n].ranked == 0;
    const bool listed = r->tally.families == 0 && r->tally.sizes[n].ranked == 0;
    const uint64_t most = population(n, drawn || (r->legal_only && !listed));
    return r->tally.sizes[n].cases < most ? r->tally.sizes[n].cases : most;
}

void report_settle(report *r, const pg_error *trouble)
{
    if (verdict_is_finding(r->verdict))
        return;
    r->verdict = VERDICT_INCOMPLETE;
    text_clear(&r->message);
    if (trouble->status != PG_OK)
        text_add_plain(&r->message, trouble->message);
    else if (!r->complete)
        text_add(&r->message, "time ran out before the plan was done");
    else if (tally_cases(&r->tally) == 0)
        text_add(&r->message, "nothing was checked");
    else
        r->verdict = VERDICT_PASS;
    if (r->verdict == VERDICT_INCOMPLETE)
        text_add(&r->message, "\n");
}
