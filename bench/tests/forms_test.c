/* Every kind of report, on the terminal, as Markdown and as a page. */
#include "document/block.h"
#include "report/describe.h"
#include "report/page.h"
#include "tests/unit.h"

#define OF_VERIFY "../../verify/tests/samples/"
#define HOSTILE "<script>a&amp;\"b'|*c*[d](e)`f`@g\033[2J"

/* The files that make each kind, and words that only a right document of that kind has. */
static const struct {
    const char *files[2];
    const char *words;
    bool names_only_in_title;
} kinds[] = {
    {{"samples/latest/wrong.json"}, "always deletes the largest entry"},
    {{"samples/latest/crash.json"}, "SEGV, at class/null.c:2"},
    {{"samples/latest/build.json"}, "class/dee.c:1:14: error"},
    {{"samples/latest/folder.json"}, "2 of 7 solutions passed"},
    {{"samples/latest/fuzz.json"}, "The inputs reached 20 of 20 lines.", true},
    {{"samples/latest/verify.json"}, "any case above n = 20"},
    {{"samples/0.1.0/census.json"}, "228,274"},
    {{"samples/0.1.0/check.json"}, "Bob has a reply to each"},
    {{OF_VERIFY "finding.v1.json"}, "It is the odd one out against rules and memo."},
    {{OF_VERIFY "0.2.0/folder.json"}, "solutions passed"},
    {{OF_VERIFY "0.3.0/fuzz.json"}, "178 runs reached 34 edges", true},
    {{OF_VERIFY "0.3.0/shard-1-of-2.json"}, "Shard 1 of 2"},
    {{"samples/0.3.0/bench.json"}, "CPU time per case, uniform input"},
    {{"samples/0.3.0/bench-solution.json"}, "start-up, which the tables leave out"},
    {{"samples/0.2.0/bench-plugin.json"}, "none of our solvers was timed beside it"},
    {{"samples/latest/bench.json"}, "1.5 times the judge's limit of 2 s"},
    {{"samples/comparison-1.json"}, "1 slower, 1 same"},
    {{"samples/0.3.0/compare.json"}, "The lines that changed most in slow.c"},
    {{"samples/0.3.0/range.json"}, "it got worse at 063e7c0"},
    {{"samples/latest/broken-range.json"}, "abc1234: on the new side: a.c does not build"},
    {{"samples/0.1.0/bench.json", "samples/0.3.0/bench.json"}, "c4436fd"},
};

/* ---- What a reader sees of each form ------------------------------------------------------ */

/* Appends the character at `at`, which may be an entity. Returns the number of bytes read. */
static size_t read_character(const char *at, text *seen)
{
    static const char *const named[][2] = {
        {"&amp;", "&"}, {"&lt;", "<"}, {"&gt;", ">"}, {"&quot;", "\""}};
    for (size_t i = 0; i < PG_COUNT(named); i++) {
        if (strncmp(at, named[i][0], strlen(named[i][0])) == 0) {
            text_add(seen, named[i][1]);
            return strlen(named[i][0]);
        }
    }
    const bool numbered = strncmp(at, "&#", 2) == 0;
    text_format(seen, "%c", numbered ? (int)strtol(at + 2, NULL, 10) : *at);
    return numbered ? strcspn(at, ";") + 1 : 1;
}

static void read_page(const char *at, text *seen)
{
    while (*at)
        at += *at == '<' ? strcspn(at, ">") + 1 : read_character(at, seen);
}

/* A sign that is not escaped counts as markup, so it is lost. */
static void read_markdown(const char *at, text *seen)
{
    for (const char *start = at; *at;) {
        size_t length = 1;
        if ((at == start || at[-1] == '\n') && strncmp(at, "    ", 4) == 0)
            text_add_bytes(seen, at, length = strcspn(at, "\n"));
        else if (*at == '\\')
            text_add_bytes(seen, ++at, 1);
        else if (*at == '<')
            length = strcspn(at, ">") + 1;
        else if (!strchr("*_`[]|#@", *at))
            length = read_character(at, seen);
        at += length;
    }
}

/* ---- The checks --------------------------------------------------------------------------- */

/* The terminal may wrap and indent, so the words are compared without the white space. */
static void squeeze(const char *string, text *out)
{
    for (; *string; string++)
        text_add_bytes(out, string, !strchr(" \n", *string));
}

static void assert_shown(const char *seen, const char *lines)
{
    CLEANUP(text_free) text printable = {0}, wanted = {0};
    add_indented(&printable, "", lines);
    squeeze(text_string(&printable), &wanted);
    assert_contains(seen, text_string(&wanted));
}

static void assert_holds(const char *seen, const document *doc)
{
    assert_shown(seen, text_string(&doc->verdict));
    assert_shown(seen, text_string(&doc->summary));
    for (size_t at_block = 0; at_block < doc->count; at_block++) {
        const block *one = &doc->blocks[at_block];
        if (one->kind == BLOCK_CHART)
            continue;
        assert_shown(seen, text_string(&one->label));
        assert_shown(seen, text_string(&one->words));
        for (table_cursor at = {0}; table_advance(&one->grid, &at);)
            assert_shown(seen, at.cell);
        CLEANUP(text_free) text first_case = {0};
        if (one->input.count > 0)
            text_add_perm(&first_case, one->input.cases);
        assert_shown(seen, text_string(&first_case));
        if (one->section) {
            assert_shown(seen, text_string(&one->section->title));
            assert_holds(seen, one->section);
        }
    }
}

static void assert_forms_hold(const document *doc, const char *words)
{
    void (*const readers[])(const char *, text *) = {squeeze, read_markdown, read_page};
    text forms[PG_COUNT(readers)] = {{0}};
    document_write_terminal(doc, DETAIL_VERBOSE, false, &forms[0]);
    document_write_markdown(doc, &forms[1]);
    document_write_page(doc, &forms[2]);
    assert_null(strstr(forms[2].bytes, "<script"));
    for (size_t i = 0; i < PG_COUNT(readers); i++) {
        CLEANUP(text_free) text read = {0}, seen = {0};
        assert_null(strchr(forms[i].bytes, '\033'));
        readers[i](forms[i].bytes, &read);
        squeeze(text_string(&read), &seen);
        assert_holds(text_string(&seen), doc);
        assert_shown(text_string(&seen), words);
        text_free(&forms[i]);
    }
}

/* Spoils each string that comes from a user, a solution or a repository. */
static void make_hostile(json_t *json)
{
    static const char *const keys[] = {
        "name",           "run_name", "subject", "message", "headline", "file", "input_file",
        "replay",         "text",     "lines",   "reason",  "old",      "new",  "source",
        "commit_subject", "program",  "path",    "detail",  "function"};
    for (size_t i = 0; i < PG_COUNT(keys); i++)
        if (json_is_string(json_object_get(json, keys[i])))
            json_object_set_new(json, keys[i],
                                json_sprintf("%s%s", HOSTILE, member_string(json, keys[i])));
    for (size_t i = 0; i < json_array_size(json); i++)
        make_hostile(json_array_get(json, i));
    for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at))
        make_hostile(json_object_iter_value(at));
}

static void check_kinds(bool hostile)
{
    for (size_t kind = 0; kind < PG_COUNT(kinds); kind++) {
        page_input inputs[PG_COUNT(kinds[0].files)] = {{0}};
        const size_t count = kinds[kind].files[1] ? 2 : 1;
        for (size_t i = 0; i < count; i++) {
            inputs[i].name = hostile ? HOSTILE : kinds[kind].files[i];
            assert_ok(load_json(kinds[kind].files[i], &inputs[i].document, NULL));
            if (hostile)
                make_hostile(inputs[i].document);
        }
        CLEANUP(document_free) document doc = {0};
        pg_error error;
        if (page_describe(inputs, count, &doc, &error) != PG_OK)
            fail_msg("%s: %s", kinds[kind].files[0], error.message);
        assert_forms_hold(&doc, hostile && !kinds[kind].names_only_in_title ? HOSTILE
                                                                            : kinds[kind].words);
        for (size_t i = 0; i < count; i++)
            json_decref(inputs[i].document);
    }
}

TEST(each_form_holds_every_sentence)
{
    check_kinds(false);
}

TEST(hostile_names_stay_text)
{
    check_kinds(true);
}

TEST(a_sentence_never_starts_a_list_or_code_in_markdown)
{
    CLEANUP(document_free) document doc = {0};
    CLEANUP(text_free) text out = {0};
    const char *const sentences[] = {"- a", "12. b", "    c", "1.5 d", "=="};
    for (size_t i = 0; i < PG_COUNT(sentences); i++)
        document_sentence(&doc, "%s", sentences[i]);
    document_write_markdown(&doc, &out);
    assert_string_equal(out.bytes, "\\- a\n\n12\\. b\n\nc\n\n1.5 d\n\n\\==\n\n");
}

TEST(csv_has_the_warnings)
{
    json_auto_t *stored = NULL;
    CLEANUP(text_free) text out = {0};
    assert_ok(load_json("samples/latest/fuzz.json", &stored, NULL));
    json_object_set_new(stored, "warnings", json_pack("[s, s]", "one.", "two."));
    report_write_csv(stored, &out);
    assert_contains(out.bytes, ",warnings\n");
    assert_contains(out.bytes, ",one. two.\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_form_holds_every_sentence),
        cmocka_unit_test(hostile_names_stay_text),
        cmocka_unit_test(csv_has_the_warnings),
        cmocka_unit_test(a_sentence_never_starts_a_list_or_code_in_markdown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
