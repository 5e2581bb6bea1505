#include "verify/suite/suite_text.h"

#include "support/messages.h"
#include "text/table.h"
#include "verify/folder/folder_forms.h"

static bool escapes(const suite *s, size_t index)
{
    const verdict v = s->rows[index].verdict;
    return v != VERDICT_PASS && tests_catching(&s->tests, index) == 0;
}

static void add_files(const test_list *tests, suite_layout layout, text *out)
{
    table grid = TABLE_OF(1U | 1U << 2, "file", "cases", "what it holds");
    text cell = {0};
    for (size_t i = 0; i < tests->count; i++) {
        suite_add_path(layout, tests, i, false, &cell);
        table_add_text(&grid, &cell);
        table_format(&grid, "%zu", tests->files[i].count);
        table_add(&grid, tests->files[i].holds);
    }
    text_free(&cell);
    table_finish_plain(&grid, out);
}

/* Returns the verdict of the first, as a judge would; or the row's if there is none. */
static verdict add_failed_files(const suite *s, size_t index, suite_layout layout, text *out)
{
    verdict first = s->rows[index].verdict;
    bool all_ran = true;
    text path = {0};
    for (size_t i = 0; i < s->tests.count; i++) {
        const test_file *test = &s->tests.files[i];
        all_ran &= test->verdicts[index] != VERDICT_INCOMPLETE;
        if (!test_catches(test, index))
            continue;
        first = out->size == 0 ? test->verdicts[index] : first;
        text_clear(&path);
        suite_add_path(layout, &s->tests, i, false, &path);
        text_format(out, "%s%s", out->size > 0 ? ", " : "", strchr(path.bytes, '/') + 1);
    }
    text_free(&path);
    if (out->size == 0)
        text_add(out, all_ran ? "none" : "-");
    else if (!all_ran)
        text_add(out, " (then it was run no more)");
    return first;
}

static void add_solutions(const suite *s, suite_layout layout, text *out)
{
    table grid = TABLE_OF(1U | 1U << 1 | 1U << 2, "solution", "verdict", "files that it fails");
    grid.wrap = true;
    text cell = {0};
    for (size_t i = 0; i < s->tests.solution_count; i++) {
        solution_add_name(s->rows[i].path, &cell);
        table_add_text(&grid, &cell);
        table_add(&grid, verdict_name(add_failed_files(s, i, layout, &cell)));
        table_add_text(&grid, &cell);
    }
    text_free(&cell);
    text_add(out, "\n");
    table_finish_plain(&grid, out);
}

static void add_note(const char *heading, const char *path, const char *note, text *out)
{
    text_format(out, "%s: ", heading);
    text_add_plain(out, path);
    text_format(out, ": %s%s", note, *note && note[strlen(note) - 1] == '\n' ? "" : "\n");
}

static void add_escape(const suite_row *row, text *out)
{
    const char *detail = text_string(&row->detail);
    if (row->verdict == VERDICT_BUILD_ERROR)
        add_note("Not built", row->path, detail, out);
    else if (row->verdict == VERDICT_INCOMPLETE)
        add_note("No verdict", row->path, detail, out);
    else if (*detail)
        add_note("A judge could not catch", row->path, detail, out);
    else if (row->verdict == VERDICT_FLAKY)
        add_note("A judge could not catch", row->path, "it fails only now and then", out);
    else
        add_note("Not caught", row->path,
                 "there was no room for its failing input, or it did not fail on that input again; "
                 "see 'permgame check'",
                 out);
}

void suite_describe(const suite *s, const suite_directory *where, const text *left_out, text *out)
{
    add_files(&s->tests, where->layout, out);
    if (s->tests.solution_count > 0)
        add_solutions(s, where->layout, out);
    text_add(out, "\n");
    folder_left_out(left_out, false, out);
    size_t wrong = 0;
    size_t caught = 0;
    for (size_t i = 0; i < s->tests.solution_count; i++) {
        const suite_row *row = &s->rows[i];
        for (const char *warning = NULL; (warning = text_next_item(&row->warnings, warning));)
            add_note("Warning", row->path, warning, out);
        if (escapes(s, i))
            add_escape(row, out);
        wrong += row->verdict != VERDICT_BUILD_ERROR && verdict_is_finding(row->verdict);
        caught += tests_catching(&s->tests, i) > 0;
    }
    text_format(out, "Wrote %zu tests to ", s->tests.count);
    text_add_plain(out, where->path);
    if (wrong > 0)
        text_format(out, "; they catch %zu of %zu wrong or slow solution%s", caught, wrong,
                    plural(wrong));
    folder_count_left_out(left_out, "; ", out);
    text_add(out, ".\n");
}

int suite_exit_code(const suite *s)
{
    int code = EXIT_PASS;
    for (size_t i = 0; i < s->tests.solution_count && code != EXIT_FINDING; i++)
        if (escapes(s, i))
            code = verdict_exit_code(s->rows[i].verdict);
    return code;
}
