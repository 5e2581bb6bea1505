#include "subject/languages/entry.h"

#include <stdlib.h>
#include <unistd.h>

#include "subject/answers.h"
#include "subject/error_line.h"
#include "support/files.h"

#define SAMPLE "1\n3\n1 3 2\n"
#define FILE_CASES 37 /* no main part prints just so many answers by chance */
#define SHOWN_OUTPUT 60

/*
 * Runs a command, and saves what it left of its input in the file $0. The input is a pipe, so what
 * is left is the same whether the command opens /dev/stdin or reads stdin.
 */
#define TRIAL_SCRIPT "cat | { \"$@\"; status=$?; cat >\"$0\"; exit $status; }"

/* Tells a file that defines the judge's function from one that imports, declares or calls it. */
#define DEFINITION                                               \
    "(def|function)\\s+" JUDGE_FUNCTION "\\b|\\b" JUDGE_FUNCTION \
    "\\s*(=[^=]|\\([^(){};]*\\)\\s*\\{)"

#define NAME_OF_A_TEST "(^|[._-])([Tt]ests?|spec)[._-]|[a-z]Tests?\\."

/* What a main part did on the sample. */
typedef enum conduct {
    CONDUCT_IDLE,
    CONDUCT_FAILS,
    CONDUCT_READS,
} conduct;

typedef struct candidate {
    entry_point point;
    bool is_test; /* one of several files, and named as unit tests are */
    conduct did;
    text printed; /* the start of its output on the sample */
    text errors;  /* if it does not build */
} candidate;

typedef struct chooser {
    builder *b;
    entry_maker *make;
    void *user;
    candidate *first, *end;
    const candidate *made; /* what b->built holds, and in which way */
    entry_way way;
} chooser;

/* ---- Trials ------------------------------------------------------------------------------- */

static pg_status make(chooser *c, const candidate *one, entry_way way, pg_error *error)
{
    build *built = c->b->built;
    if (c->made == one && c->way == way)
        return PG_OK;
    c->b->main = one->point.file;
    built->driven = way == WAY_FUNCTION;
    text_clear(&built->command);
    text_clear(&c->b->errors);
    c->made = NULL;
    PG_TRY(c->make(c->b, &one->point, way, c->user, error));
    c->made = one;
    c->way = built->driven ? WAY_FUNCTION : way;
    return PG_OK;
}

static pg_status run_on_sample(builder *b, candidate *one, pg_error *error)
{
    text path = {0}, left = {0}, complaint = {0};
    builder_add_path(b, &path, "unread");
    unlink(path.bytes);
    text_clear(&b->command);
    WORDS_ADD(&b->command, "/bin/sh", "-c", TRIAL_SCRIPT, path.bytes);
    words_add_list(&b->command, &b->built->command);
    const pg_status status = builder_try(b, SAMPLE, error);

    const process_result *run = &b->run;
    const bool lacks_function =
        b->built->language->driver && run->end == PROCESS_EXITED && run->code == NO_FUNCTION_STATUS;
    one->point.has_function &= !lacks_function;
    /* An error in a thread is printed, but may leave the exit status at 0. */
    const bool failed = !(process_succeeded(run) || lacks_function) ||
                        error_line_add(&run->stderr_text, NULL, &complaint);
    const bool read =
        file_read(path.bytes, PG_KIB, &left, NULL) == PG_OK && left.size < strlen(SAMPLE);
    one->did = read ? CONDUCT_READS : failed ? CONDUCT_FAILS : CONDUCT_IDLE;
    const char *output = text_string(run->output.size > 0 ? &run->output : &run->stderr_text);
    text_clear(&one->printed);
    text_add_printable(&one->printed, output, strnlen(output, SHOWN_OUTPUT));
    text_add(&one->printed, strlen(output) > SHOWN_OUTPUT ? "..." : "");
    text_free(&path);
    text_free(&left);
    text_free(&complaint);
    return status;
}

/* A program that maps its input, or asks for its size, gets nothing from a pipe. */
static pg_status run_on_file(builder *b, candidate *one, pg_error *error)
{
    text input = {0}, why_not = {0};
    text_format(&input, "%d\n", FILE_CASES);
    for (unsigned i = 0; i < FILE_CASES; i++)
        text_add(&input, "2\n2 1\n");
    text_clear(&b->command);
    words_add_list(&b->command, &b->built->command);
    const pg_status status = builder_try(b, input.bytes, error);
    pg_winner answers[FILE_CASES];
    if (answers_parse(b->run.output.bytes, b->run.output.size, answers, FILE_CASES, &why_not))
        one->did = CONDUCT_READS;
    text_free(&input);
    text_free(&why_not);
    return status;
}

static pg_status try_main_part(chooser *c, candidate *one, entry_way way, pg_error *error)
{
    builder *b = c->b;
    const pg_status status = make(c, one, way, error);
    if (status == PG_BAD_INPUT && b->errors.size > 0) {
        one->did = CONDUCT_FAILS;
        text_add(&one->errors, text_string(&b->errors));
        return PG_OK;
    }
    PG_TRY(status);
    one->point.has_main &= !b->built->driven; /* it was behind an #ifdef */
    if (b->built->driven)
        return PG_OK;
    PG_TRY(run_on_sample(b, one, error));
    return one->did == CONDUCT_IDLE && one->point.has_main ? run_on_file(b, one, error) : PG_OK;
}

/* The top level of a script is a main part, whatever its text looks like. */
static bool has_scripts(const chooser *c)
{
    const char *run = c->b->built->language->run;
    return run && strstr(run, "{main}");
}

static pg_status try_main_parts(chooser *c, pg_error *error)
{
    const entry_way way = c->b->built->language->driver ? WAY_SCRIPT_TRIAL : WAY_PROGRAM;
    for (candidate *one = c->first; one < c->end; one++) {
        if (!one->point.has_main && !has_scripts(c))
            continue;
        PG_TRY(try_main_part(c, one, way, error));
        /*
         * Both builds of a solution must have the same entry, so it is always chosen without
         * sanitizers.
         */
        if (one->did == CONDUCT_FAILS && one->errors.size == 0 && c->b->options->sanitized)
            PG_TRY(try_main_part(c, one, WAY_PLAIN_PROGRAM, error));
    }
    return PG_OK;
}

/* ---- Choosing ----------------------------------------------------------------------------- */

/* How good a claim a candidate has to be the entry; 0 for none. */
typedef unsigned claim(const candidate *one);

/* Unit tests fail for want of their library, and a module may fail when it is run by itself. */
static bool fails_as_program(const candidate *one)
{
    return one->did == CONDUCT_FAILS && !one->is_test &&
           (one->point.has_main || one->point.has_function);
}

static unsigned as_program(const candidate *one)
{
    const bool reads = one->did == CONDUCT_READS;
    if (!reads && !fails_as_program(one))
        return 0;
    /*
     * Each sign counts for more than all the later ones together. A likely name does not count for
     * a module that only fails.
     */
    const bool likely = one->point.likely && (reads || one->point.has_main);
    return 8U * likely + 4U * reads + 2U * !one->is_test + one->point.has_main;
}

static unsigned as_function(const candidate *one)
{
    if (!one->point.has_function || one->did == CONDUCT_FAILS)
        return 0;
    return 1U + one->point.likely +
           2U * source_matches(text_string(&one->point.file->code), DEFINITION);
}

static unsigned as_last_resort(const candidate *one)
{
    return one->point.has_main || one->did == CONDUCT_FAILS ? 1U + one->point.likely : 0;
}

/* Sets *best to the candidate with the best claim, or NULL. PG_BAD_INPUT if two share it. */
static pg_status find_best(const chooser *c, claim *rate, const candidate **best)
{
    unsigned highest = 0;
    size_t sharing = 0;
    text names = {0};
    *best = NULL;
    for (const candidate *one = c->first; one < c->end; one++) {
        const unsigned rating = rate(one);
        if (rating > highest) {
            highest = rating;
            sharing = 0;
            *best = one;
            text_clear(&names);
        }
        if (rating == highest && rating > 0) {
            text_add(&names, sharing++ > 0 ? ", " : "");
            text_add_printable(&names, one->point.name, strlen(one->point.name));
        }
    }
    if (sharing > 1) {
        text_clear(&c->b->errors);
        text_format(&c->b->errors,
                    "cannot tell where the solution starts, for each of these has %s: %s\n"
                    "Remove all but one, or call that one 'main' or 'solution'.\n",
                    rate == as_function ? "the function " JUDGE_FUNCTION : "a main part",
                    names.bytes);
    }
    text_free(&names);
    return sharing > 1 ? PG_BAD_INPUT : PG_OK;
}

static void warn_of_passed_over(const chooser *c, const candidate *chosen)
{
    build *built = c->b->built;
    text *warnings = &built->warnings;
    for (const candidate *one = c->first; one < c->end; one++) {
        const bool had_main = one->point.has_main || one->printed.size > 0;
        if (built->driven ? !had_main : one == chosen || as_program(one) == 0)
            continue;
        text_add(warnings, "the main part of ");
        text_add_printable(warnings, one->point.name, strlen(one->point.name));
        if (!built->driven) {
            text_add(warnings, one->did == CONDUCT_READS ? " also reads input" : " fails");
            text_add(warnings, ", but the one that was run is that of ");
            text_add_printable(warnings, chosen->point.name, strlen(chosen->point.name));
        } else if (c->b->options->entry == ENTRY_FUNCTION) {
            text_add(warnings, " was passed over, as --entry function asks");
        } else if (one->did == CONDUCT_FAILS) {
            text_add(warnings, " fails, but was passed over as a test or a module");
        } else {
            text_add(warnings,
                     " was not used, because it ended without reading its input and printed ");
            if (one->printed.size > 0)
                text_format(warnings, "\"%s\"", one->printed.bytes);
            else
                text_add(warnings, "nothing");
            text_add(warnings,
                     ". A judge that runs the whole file would fail it, as --entry program shows");
        }
        text_add_item(warnings, ".");
    }
}

/*
 * For a solution in whose text we see no entry. Building or running it will give the best message.
 */
static const candidate *likeliest(const chooser *c)
{
    for (const candidate *one = c->first; one < c->end; one++)
        if (one->point.likely)
            return one;
    return c->first;
}

/* A trial is needed only if there is more than one thing that could be run. */
static bool needs_trials(const chooser *c)
{
    size_t mains = 0, functions = 0;
    for (const candidate *one = c->first; one < c->end; one++) {
        mains += one->point.has_main || has_scripts(c);
        functions += one->point.has_function;
    }
    return c->b->options->entry != ENTRY_FUNCTION && (mains > 1 || functions > 0);
}

static pg_status choose(chooser *c, pg_error *error)
{
    builder *b = c->b;
    const candidate *chosen = NULL;
    if (needs_trials(c))
        PG_TRY(try_main_parts(c, error));
    PG_TRY(find_best(c, as_program, &chosen));
    entry_way way = WAY_PROGRAM;
    if (!chosen) {
        PG_TRY(find_best(c, as_function, &chosen));
        way = chosen ? WAY_FUNCTION : WAY_PROGRAM;
    }
    if (!chosen && b->options->entry == ENTRY_FUNCTION)
        return builder_refuse(b, "found no function named " JUDGE_FUNCTION);
    if (!chosen)
        PG_TRY(find_best(c, as_last_resort, &chosen));
    if (!chosen)
        chosen = likeliest(c);

    if (chosen->errors.size > 0) {
        text_clear(&b->errors);
        text_add(&b->errors, chosen->errors.bytes);
        return PG_BAD_INPUT;
    }
    text_clear(&b->built->names.source);
    text_add(&b->built->names.source, text_string(&chosen->point.file->name));
    PG_TRY(make(c, chosen, way, error));
    warn_of_passed_over(c, chosen);
    return PG_OK;
}

pg_status entry_choose(builder *b, const entry_point *points, size_t count, entry_maker *make_one,
                       void *user, pg_error *error)
{
    chooser c = {b, make_one, user, allocate(count, sizeof *c.first)};
    for (c.end = c.first; c.end < c.first + count; c.end++) {
        c.end->point = *points++;
        c.end->point.has_function &= b->options->entry != ENTRY_PROGRAM;
        char *name = basename(c.end->point.file->name.bytes);
        c.end->is_test = source_set_count(&b->sources) > 1 && source_matches(name, NAME_OF_A_TEST);
    }
    const pg_status status = choose(&c, error);
    for (candidate *one = c.first; one < c.end; one++) {
        text_free(&one->printed);
        text_free(&one->errors);
    }
    free(c.first);
    return status;
}

bool entry_is_usual_name(const char *name)
{
    const size_t size = strlen(name) - strlen(extension_of(name));
    return (size == strlen("main") && strncasecmp(name, "main", size) == 0) ||
           (size == strlen("solution") && strncasecmp(name, "solution", size) == 0);
}

pg_status entry_choose_file(builder *b, entry_maker *make_one, void *user, pg_error *error)
{
    const language *row = b->built->language;
    if (b->options->entry == ENTRY_FUNCTION && !row->has_driver)
        return PG_FAIL(error, PG_BAD_INPUT,
                       "%s: there is no driver for %s, so --entry function cannot be followed",
                       text_string(&b->built->names.source), row->name);
    const size_t count = source_set_count(&b->sources);
    entry_point *points = allocate(count, sizeof *points);
    for (size_t i = 0; i < count; i++) {
        const source_file *file = &b->sources.files[i];
        const char *code = text_string(row->driver ? &file->content : &file->code);
        const bool has_function = source_find_word(code, JUDGE_FUNCTION) ||
                                  (row->sanitizable && source_find_word(code, PLUGIN_SYMBOL));
        points[i] = (entry_point){text_string(&file->name), file,
                                  source_matches(text_string(&file->code), row->main_part),
                                  row->has_driver && has_function,
                                  entry_is_usual_name(basename(file->name.bytes))};
    }
    const pg_status status = entry_choose(b, points, count, make_one, user, error);
    free(points);
    return status;
}
