/* What `permgame suite` prints, and how it ends. */
#include "report/describe.h"
#include "verify/folder/folder.h"
#include "verify/suite/suite.h"

static bool escapes(const suite *s, size_t index)
{
    const verdict v = s->rows[index].verdict;
    return v != VERDICT_PASS && tests_catching(&s->tests, index) == 0;
}

static void add_files(const test_list *tests, suite_layout layout, document *doc)
{
    table grid = TABLE_OF(1U | 1U << 2, "file", "cases", "what it holds");
    CLEANUP(text_free) text cell = {0};
    for (size_t i = 0; i < tests->count; i++) {
        suite_add_path(layout, tests, i, false, &cell);
        table_add_text(&grid, &cell);
        table_format(&grid, "%zu", tests->files[i].count);
        table_add(&grid, tests->files[i].holds);
    }
    document_table(doc, &grid);
}

/* Returns the verdict of the first, as a judge would; or the row's if there is none. */
static verdict add_failed_files(const suite *s, size_t index, suite_layout layout, text *out)
{
    verdict first = s->rows[index].verdict;
    bool all_ran = true;
    CLEANUP(text_free) text path = {0};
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
    if (out->size == 0)
        text_add(out, all_ran ? "none" : "-");
    else if (!all_ran)
        text_add(out, " (then it was run no more)");
    return first;
}

static void add_solutions(const suite *s, suite_layout layout, document *doc)
{
    table grid = TABLE_OF(1U | 1U << 1 | 1U << 2, "solution", "verdict", "files that it fails");
    grid.wrap = true;
    CLEANUP(text_free) text cell = {0};
    for (size_t i = 0; i < s->tests.solution_count; i++) {
        solution_add_name(s->rows[i].path, &cell);
        table_add_text(&grid, &cell);
        table_add(&grid, verdict_name(add_failed_files(s, i, layout, &cell)));
        table_add_text(&grid, &cell);
    }
    document_table(doc, &grid);
}

static void add_escape(const suite_row *row, document *doc)
{
    const char *heading = "A judge could not catch", *detail = text_string(&row->detail);
    if (row->verdict == VERDICT_BUILD_ERROR) {
        heading = "Not built";
    } else if (row->verdict == VERDICT_INCOMPLETE) {
        heading = "No verdict";
    } else if (!*detail && row->verdict == VERDICT_FLAKY) {
        detail = "it fails only now and then";
    } else if (!*detail) {
        heading = "Not caught";
        detail = "there was no room for its failing input, or it did not fail on that input again; "
                 "see 'permgame check'";
    }
    const bool is_excerpt = row->verdict == VERDICT_BUILD_ERROR;
    doc->detail = DETAIL_QUIET;
    document_alert(doc, outcome_of_exit_code(verdict_exit_code(row->verdict)), "%s: %s:%s%s",
                   heading, row->path, is_excerpt ? "" : " ", is_excerpt ? "" : detail);
    document_excerpt(doc, "", is_excerpt ? detail : "");
    doc->detail = DETAIL_NORMAL;
}

static void add_headline(const suite *s, const char *folder, size_t left_out, document *doc)
{
    size_t wrong = 0, caught = 0;
    for (size_t i = 0; i < s->tests.solution_count; i++) {
        const verdict found = s->rows[i].verdict;
        wrong += found != VERDICT_BUILD_ERROR && verdict_is_finding(found);
        caught += tests_catching(&s->tests, i) > 0;
    }
    CLEANUP(text_free) text words = {0};
    text_format(&words, "Wrote %zu tests to %s", s->tests.count, folder);
    if (wrong > 0)
        text_format(&words, "; they catch %zu of %zu wrong or slow solution%s", caught, wrong,
                    plural(wrong));
    if (left_out > 0)
        text_format(&words, "; %zu left out", left_out);
    text_add(&words, ".");
    document_headline(doc, outcome_of_exit_code(suite_exit_code(s)), words.bytes, "%s", "");
}

void suite_describe(const suite *s, const suite_directory *where, const text *left_out,
                    document *doc)
{
    add_files(&s->tests, where->layout, doc);
    if (s->tests.solution_count > 0)
        add_solutions(s, where->layout, doc);
    json_auto_t *others = left_out_json(left_out);
    describe_left_out(others, doc);
    for (size_t i = 0; i < s->tests.solution_count; i++) {
        const suite_row *row = &s->rows[i];
        for (const char *warning = NULL; (warning = text_next_item(&row->warnings, warning));)
            document_alert(doc, OUTCOME_UNSURE, "Warning: %s: %s", row->path, warning);
        if (escapes(s, i))
            add_escape(row, doc);
    }
    add_headline(s, where->path, json_array_size(others), doc);
}

int suite_exit_code(const suite *s)
{
    int code = EXIT_PASS;
    for (size_t i = 0; i < s->tests.solution_count && code != EXIT_FINDING; i++)
        if (escapes(s, i))
            code = verdict_exit_code(s->rows[i].verdict);
    return code;
}
