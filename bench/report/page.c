#include "report/page.h"

#include <string.h>

#include "document/block.h"
#include "report/history.h"
#include "report/sections.h"

static const char head[] =
    "<!DOCTYPE html>\n"
    "<html lang=\"en\">\n"
    "<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" "
    "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
    "<title>permgame report</title>\n";

typedef struct kind {
    const char *command;
    const char *member; /* that it must have besides, or NULL */
    const char *heading;
    section *write;
} kind;

static const kind *kind_of(const json_t *json)
{
    static const kind kinds[] = {
        {"", "benchmarks", "Benchmarks", results_section}, /* Google Benchmark names no command */
        {"compare", NULL, "Changes", comparison_section},
        {"census", NULL, "Who wins", census_section},
        {"verify", NULL, "Cross-check", run_section},
        {"check", "solutions", "Solutions", folder_section},
        {"check", NULL, "Check", run_section},
        {"fuzz", "solutions", "Fuzzed solutions", folder_section},
        {"fuzz", NULL, "Fuzzing", run_section},
    };
    for (const kind *one = kinds; one < kinds + PG_COUNT(kinds); one++)
        if (strcmp(member_string(json, "command"), one->command) == 0 &&
            (!one->member || json_object_get(json, one->member)))
            return one;
    return NULL;
}

static pg_status add_section(json_t *json, bool open, draft *page, pg_error *error)
{
    const kind *found = kind_of(json);
    if (!found)
        return PG_FAIL(error, PG_BAD_INPUT,
                       "found JSON of another kind, expected that of check, fuzz, verify, "
                       "merge, census, bench or compare");
    text_format(&page->body,
                "<details class=\"section\" id=\"input-%zu\"%s>\n<summary><h2>%s <small>",
                page->input_number, open ? " open" : "", found->heading);
    text_add_html(&page->body, page->input_name);
    text_add(&page->body, "</small></h2></summary>\n");
    PG_TRY(found->write(json, page, error));
    text_add(&page->body, "</details>\n");
    return PG_OK;
}

static pg_status write_body(const page_input *inputs, size_t count, history *past, draft *page,
                            pg_error *error)
{
    for (size_t i = 0; i < count; i++) {
        const pg_status status = history_add(past, inputs[i].document, error);
        if (status != PG_OK) {
            error_in_file(error, inputs[i].name);
            return status;
        }
    }
    history_write(past, &page->body);
    for (size_t i = 0; i < count; i++) {
        page->input_name = inputs[i].name;
        page->input_number = i + 1;
        const bool open = !history_supersedes(past, inputs[i].document);
        const pg_status status = add_section(inputs[i].document, open, page, error);
        if (status != PG_OK) {
            error_in_file(error, inputs[i].name);
            return status;
        }
    }
    return PG_OK;
}

/* Appends `part`, and frees it. */
static void move_text(text *out, text *part)
{
    text_add_bytes(out, part->bytes, part->size);
    text_free(part);
}

pg_status page_write(const page_input *inputs, size_t count, text *out, pg_error *error)
{
    draft page = {0};
    history past = {0};
    const pg_status status = write_body(inputs, count, &past, &page, error);
    history_free(&past);

    text_add(out, head);
    add_page_style(out);
    text_add(out, "<h1>permgame report</h1>\n");
    text_add(out, page.findings.size + page.doubts.size > 0 ? "<h2>Needs attention</h2>\n"
                  : past.several_commits
                      ? "<p>A history gives no verdict on speed. For that, use compare.</p>\n"
                      : "<h2 class=\"good\">Nothing needs attention</h2>\n");
    text_add(out, "<ul class=\"attention\">\n");
    move_text(out, &page.findings);
    move_text(out, &page.doubts);
    text_add(out, "</ul>\n");
    move_text(out, &page.body);
    text_add(out, "</html>\n");
    return status;
}
