#include "report/page.h"

#include <string.h>

static const char head[] =
    "<!DOCTYPE html>\n"
    "<html lang=\"en\">\n"
    "<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" "
    "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
    "<title>permgame report</title>\n"
    "<style>\n"
    "body { font: 15px/1.45 system-ui, sans-serif; color: #222; background: #fff;\n"
    "  max-width: 1200px; margin: 0 auto; padding: 0 16px 48px }\n"
    "h2 { margin-top: 2em; padding-top: .6em; border-top: 1px solid #ccc }\n"
    "h2, p, li, dd, .bars > * { overflow-wrap: anywhere }\n"
    "h2 small { font-weight: normal; color: #666 }\n"
    "dl { display: grid; grid-template-columns: auto 1fr; gap: 0 1em }\n"
    "dt { color: #666 } dd { margin: 0 }\n"
    "figure { display: flex; flex-wrap: wrap; gap: 8px 24px; align-items: center; margin: 24px 0 "
    "}\n"
    "svg { max-width: 100%; height: auto }\n"
    "summary { cursor: pointer }\n"
    ".scroll { overflow-x: auto; max-width: 100% }\n"
    "table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums }\n"
    "th, td { padding: 3px 7px; text-align: right; white-space: nowrap;\n"
    "  border-bottom: 1px solid #e4e4e4 }\n"
    ".words { text-align: left }\n"
    ".bars { display: grid; grid-template-columns: fit-content(40%) 1fr auto; gap: 6px 12px;\n"
    "  align-items: center; max-width: 860px; margin: 16px 0; font-size: 14px }\n"
    ".bars > :nth-child(3n) { text-align: right }\n"
    ".track { position: relative; height: 20px; background: #f6f6f6 }\n"
    ".track i { position: absolute; top: 0; bottom: 0; min-width: 1px; background: currentColor }\n"
    ".track .band { color: #dde3e8 } .track .zero { color: #888 }\n"
    ".track .range { top: 8px; bottom: 8px }\n"
    ".track .point { top: 5px; bottom: 5px; padding: 0 5px; margin-left: -5px; min-width: 0;\n"
    "  border-radius: 5px }\n"
    ".bad { color: #b3261e } .good { color: #00704f } .unsure { color: #8a6100 }\n"
    ".alice { color: #0072b2 } .bob { color: #d55e00 }\n"
    "@media (max-width: 480px) { svg text { font-size: 17px } }\n"
    "</style>\n"
    "<h1>permgame report</h1>\n";

void page_begin(text *out)
{
    text_add(out, head);
}

void page_end(text *out)
{
    text_add(out, "</html>\n");
}

void add_element(text *out, const char *tag, const char *words)
{
    text_format(out, "<%s>", tag);
    text_add_markup(out, words);
    text_format(out, "</%s>\n", tag);
}

pg_status page_add(json_t *document, const char *name, text *out, pg_error *error)
{
    static const struct {
        const char *command; /* Google Benchmark's results name none */
        const char *heading;
        section *write;
    } kinds[] = {
        {"", "Benchmarks", results_section},
        {"compare", "Changes", comparison_section},
        {"census", "Who wins", census_section},
    };
    for (size_t i = 0; i < PG_COUNT(kinds); i++) {
        if (strcmp(member_string(document, "command"), kinds[i].command) != 0)
            continue;
        text_format(out, "<h2>%s ", kinds[i].heading);
        add_element(out, "small", name);
        text_add(out, "</h2>\n");
        return kinds[i].write(document, out, error);
    }
    return PG_FAIL(error, PG_BAD_INPUT,
                   "found the JSON of another command, expected that of bench, compare or census");
}
