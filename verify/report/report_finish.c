#include "verify/report/report_finish.h"

#include "support/files.h"
#include "support/interrupt.h"
#include "support/messages.h"
#include "support/progress.h"
#include "verify/report/report_json.h"
#include "verify/report/report_junit.h"
#include "verify/report/report_text.h"

void add_verdict(verdict which, text *out)
{
    const colour shade = which == VERDICT_PASS       ? COLOUR_GOOD
                         : verdict_is_finding(which) ? COLOUR_BAD
                                                     : COLOUR_UNSURE;
    text_format(out, "%s%s%s: ", colour_code(shade), verdict_name(which),
                colour_code(COLOUR_PLAIN));
}

int print_form(text *content, int code)
{
    pg_error error;
    if (write_results(content->bytes, content->size, &error) != PG_OK)
        code = say_error(&error);
    text_free(content);
    return code;
}

int write_form(const char *path, text *content, int code)
{
    pg_error error;
    if (path && file_replace(path, content, &error) != PG_OK) {
        const int failed = say_error(&error);
        code = code == EXIT_PASS ? failed : code;
    }
    text_free(content);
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
    text out = {0};
    if (!request_takes_stdout(asked)) {
        report_coverage(r, asked->verbose, &out);
        add_verdict(r->verdict, &out);
        report_outcome(r, &out);
        code = print_form(&out, code);
    }
    if (asked->json)
        report_json(r, &out);
    code = write_form(asked->json, &out, code);
    if (asked->junit)
        report_junit(r, &out);
    code = write_form(asked->junit, &out, code);
    return interrupt_signal() ? EXIT_SIGNAL + interrupt_signal() : code;
}
