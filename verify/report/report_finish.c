#include "verify/report/report_finish.h"

#include "support/files.h"
#include "support/interrupt.h"
#include "support/messages.h"
#include "support/progress.h"
#include "verify/report/report_json.h"
#include "verify/report/report_junit.h"
#include "verify/report/report_text.h"

static pg_status print(const report *r, bool verbose, pg_error *error)
{
    const colour shade = r->verdict == VERDICT_PASS ? COLOUR_GOOD
                         : r->finding               ? COLOUR_BAD
                                                    : COLOUR_UNSURE;
    text out = {0};
    report_coverage(r, verbose, &out);
    text_format(&out, "%s%s%s: ", colour_code(shade), verdict_name(r->verdict),
                colour_code(COLOUR_PLAIN));
    report_outcome(r, &out);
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

int report_finish(report *r, const request *asked, const pg_error *trouble)
{
    progress_end();
    if (!r->command[0])
        return say_error(trouble);
    report_settle(r, trouble);
    int code = verdict_exit_code(r->verdict);
    if (trouble->status != PG_OK) {
        const int troubled = say_error(trouble);
        code = r->finding && trouble->status != PG_INTERRUPTED ? code : troubled;
    }
    pg_error error;
    const bool taken = (asked->json && file_is_stdout(asked->json)) ||
                       (asked->junit && file_is_stdout(asked->junit));
    if (!taken && print(r, asked->verbose, &error) != PG_OK)
        code = say_error(&error);
    code = write_file(r, asked->json, report_json, code);
    code = write_file(r, asked->junit, report_junit, code);
    return interrupt_signal() ? EXIT_SIGNAL + interrupt_signal() : code;
}
