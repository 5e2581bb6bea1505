#include "report/html.h"

#include <math.h>

#include "document/document.h"

void call_attention(draft *page, colour gravity, const char *format, ...)
{
    text words = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&words, format, arguments);
    va_end(arguments);

    document_alert(page->doc, gravity == COLOUR_BAD ? OUTCOME_BAD : OUTCOME_UNSURE, "%s",
                   words.bytes);
    text_free(&words);
}

const char *colour_class(colour which)
{
    static const char *const classes[] = {[COLOUR_PLAIN] = "plain",
                                          [COLOUR_GOOD] = "good",
                                          [COLOUR_BAD] = "bad",
                                          [COLOUR_UNSURE] = "unsure"};
    return classes[which];
}

void add_element(text *out, const char *tag, const char *words)
{
    text_format(out, "<%s>", tag);
    text_add_markup(out, words);
    text_format(out, "</%s>\n", tag);
}

void add_fact(text *out, const char *term, const char *value)
{
    if (!value[0])
        return;
    add_element(out, "dt", term);
    text_add(out, "<dd>");
    text_add_html(out, value);
    text_add(out, "</dd>\n");
}

void add_row_headings(text *out, const char *const *headings)
{
    text_add(out, "<div class=\"row\">");
    for (; *headings; headings++)
        add_element(out, "b", *headings);
    text_add(out, "</div>\n");
}

void add_mark(text *out, const char *kind, double from, double to, double reach)
{
    if (!isfinite(from) || !isfinite(to))
        return;
    const double left = 50 + 50 * fmax(-1, fmin(1, from / reach));
    const double right = 50 + 50 * fmax(-1, fmin(1, to / reach));
    text_format(out, "<i class=\"%s\" style=\"left:%.2f%%;width:%.2f%%\"></i>", kind, left,
                right - left);
}

pg_label count_label(const json_t *object, const char *key)
{
    uint64_t count;
    const bool valid = member_count(object, key, INT64_MAX, &count, NULL) == PG_OK;
    return valid ? format_count(count) : (pg_label){"-"};
}

pg_label seconds_label(double seconds)
{
    return seconds > 0 && seconds < 1e18 ? format_seconds(seconds) : (pg_label){"-"};
}

pg_label bytes_label(double bytes)
{
    return bytes > 0 && bytes < 1e18 ? pg_format_bytes((uint64_t)bytes) : (pg_label){"-"};
}
