#include "verify/report/report_finish.h"

#include "support/deliver.h"
#include "support/messages.h"
#include "verify/report/report_json.h"
#include "verify/report/report_text.h"

int report_finish(report *r, const request *asked, const pg_error *trouble,
                  void (*csv)(const report *r, text *out))
{
    if (!r->command[0])
        return say_error(trouble);
    report_settle(r, trouble);
    int code = verdict_exit_code(r->verdict);
    if (trouble->status != PG_OK) {
        const int troubled = say_error(trouble);
        code =
            verdict_is_finding(r->verdict) && trouble->status != PG_INTERRUPTED ? code : troubled;
    }
    text summary = {0};
    report_coverage(r, asked->verbose, &summary);
    add_verdict(r->verdict, &summary);
    report_outcome(r, &summary);
    output files[] = {{asked->json}, {asked->junit}, {asked->csv}, {asked->markdown}};
    report_json(r, &files[0].content);
    report_junit(r, &files[1].content);
    if (csv)
        csv(r, &files[2].content);
    report_markdown(r, &files[3].content);
    return deliver(&summary, files, PG_COUNT(files), code);
}
