/* Subjects that are programs: each run is a process, which reads the judge's format. */
#include "subject/program.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>

#include "process/words.h"
#include "subject/answers.h"
#include "subject/error_line.h"
#include "subject/folder.h"
#include "subject/kind.h"
#include "subject/language.h"
#include "subject/variant.h"
#include "support/files.h"

#define OUTPUT_PER_CASE 64
#define EXECUTABLE_LIMIT (256 * PG_MIB)

/* A sanitized program is not held to the limits. These only keep it from taking the machine. */
#define SANITIZED_MEMORY_FACTOR 4
#define SANITIZED_OWN_MEMORY (2 * PG_GIB)

typedef struct program {
    build *built;             /* NULL for a command */
    const language *language; /* NULL for a command or an executable */
    const char **command;     /* these two point into `built` */
    const char **environment;
    build_options options; /* of `built` */
    bool runs_here;        /* in our working directory, like the plug-in that it is a build of */
    subject *empty;        /* see subject_empty_program() */
} program;

/* ---- Saying how a run ended --------------------------------------------------------------- */

static bool contains(const text *haystack, const char *needle)
{
    return memmem(text_string(haystack), haystack->size, needle, strlen(needle));
}

static bool is_java_without_heap_size(const char *const *argv)
{
    const char *slash = strrchr(argv[0], '/');
    bool sized = false;
    for (const char *const *word = argv; *word; word++)
        sized |= strncmp(*word, "-Xmx", strlen("-Xmx")) == 0;
    return !sized && strcmp(slash ? slash + 1 : argv[0], "java") == 0;
}

static bool has_address_sanitizer(const char *path)
{
    CLEANUP(text_free) text content = {0};
    return strchr(path, '/') && file_read(path, EXECUTABLE_LIMIT, &content, NULL) == PG_OK &&
           contains(&content, "__asan_init");
}

static void add_memory_hint(const char *const *argv, text *hint)
{
    if (is_java_without_heap_size(argv))
        text_add(hint, "The JVM sizes its heap by the machine's memory. Give it an -Xmx below the "
                       "limit, or name the source file in place of the command.\n");
    else if (has_address_sanitizer(argv[0]))
        text_add(hint, "It was built with AddressSanitizer, which takes much memory of its own. "
                       "Raise --memory-limit, or name the source file in place of the program.\n");
}

/* For a program that answered, and then failed without a word. */
static void add_status_hint(const program *p, const process_result *process, text *hint)
{
    if (process->end != PROCESS_EXITED || process->output.size == 0 ||
        process->stderr_text.size > 0)
        return;
    text_add(hint, "Any exit status but 0 counts as a crash, even after right answers.");
    if (p->language == language_of(".c"))
        text_add(hint, " With 'void main', the status is left to chance.");
    text_add(hint, "\n");
}

static void explain_bad_output(const subject *who, run_result *result)
{
    const program *p = who->data;
    const process_result *process = &result->process;
    text *hint = &result->hint;
    if (process->read_nothing)
        text_add(&result->detail, "; it read nothing of its input");
    else if (process->output.size > 0)
        return;
    text_add(hint, "It must read stdin, and answer on stdout or in the file at OUTPUT_PATH.\n");
    if (!p->language || p->built->driven)
        return;
    text_add(hint, "It ran as a whole program.");
    if (p->built->has_function)
        text_add(hint, " To check its function alone, give --entry function.");
    else if (p->language->has_driver)
        text_add(hint, " A function is called only if it is the judge's permutationGame, which in "
                       "a script must be outside any class.");
    if (!p->built->has_function && !who->traits.of_folder)
        text_add(hint, " " ADVICE_ON_SEVERAL_FILES);
    text_add(hint, "\n");
}

static void explain_crash(const program *p, run_result *result)
{
    const process_result *process = &result->process;
    CLEANUP(text_free) text line = {0};
    const text *files = p->language ? &p->built->names.sources : NULL;
    /* After a fault such as SIGSEGV, the last line is whatever the program happened to print. */
    if (!error_line_add(&process->stderr_text, files, &line) &&
        (process->end == PROCESS_EXITED || process->code == SIGABRT))
        error_line_add_last(&process->stderr_text, &line);
    if (line.size > 0)
        text_format(&result->detail, ": %s", text_string(&line));
}

/* The heap's size was our choice, so a runtime that fills it has met the memory limit. */
static bool filled_its_heap(const program *p, const run_result *result)
{
    const char *words = p->language ? p->language->heap_full : NULL;
    return words && contains(&result->process.stderr_text, words);
}

/*
 * The sanitizers' own need for time and memory is no fault of the program. Nor is their way of
 * ending it where malloc() would have returned NULL.
 */
static bool sanitizers_gave_out(const run_result *result)
{
    static const char *const complaints[] = {"AddressSanitizer: out of memory",
                                             "AddressSanitizer: allocator is out of memory",
                                             "AddressSanitizer: requested allocation size",
                                             "AddressSanitizer: calloc parameters",
                                             "AddressSanitizer failed to allocate",
                                             "Shadow memory range interleaves"};
    bool gave_out =
        result->verdict == VERDICT_TIME_LIMIT || result->verdict == VERDICT_MEMORY_LIMIT;
    for (size_t i = 0; i < PG_COUNT(complaints) && result->verdict == VERDICT_CRASH; i++)
        gave_out |= contains(&result->process.stderr_text, complaints[i]);
    return gave_out;
}

void program_conclude(const subject *who, pg_winner *winners, size_t count, run_result *result)
{
    const program *p = who->data;
    process_result *process = &result->process;
    result->verdict = VERDICT_PASS;
    text_clear(&result->detail);
    text_clear(&result->hint);
    if (p->language)
        build_names_restore(&p->built->names, &process->stderr_text);

    run_result_conclude(result);
    if (result->verdict == VERDICT_PASS &&
        error_line_has_undefined_behaviour(&process->stderr_text)) {
        result->verdict = VERDICT_CRASH;
        text_add(&result->detail, "ran on after undefined behaviour");
    }
    if (result->verdict == VERDICT_CRASH) {
        explain_crash(p, result);
        add_status_hint(p, process, &result->hint);
        text_add(&result->hint, p->built ? text_string(&p->built->crash_hint) : "");
        if (filled_its_heap(p, result))
            result->verdict = VERDICT_MEMORY_LIMIT;
    }
    if (who->traits.sanitized && sanitizers_gave_out(result))
        result->verdict = VERDICT_INCOMPLETE;
    if (result->verdict == VERDICT_MEMORY_LIMIT && !p->language)
        add_memory_hint(who->traits.command, &result->hint);

    const text *output = &process->output;
    if (result->verdict == VERDICT_PASS &&
        !answers_parse(output->bytes, output->size, winners, count, &result->detail))
        result->verdict = VERDICT_BAD_OUTPUT;
    if (result->verdict == VERDICT_BAD_OUTPUT)
        explain_bad_output(who, result);
}

/* ---- Running ------------------------------------------------------------------------------ */

static process_limits program_limits(const session *s, const run_request *asked)
{
    const subject *who = s->subject;
    const program *p = who->data;
    process_limits limits = session_limits(s);
    const bool legal =
        s->raw_input ? asked->count > 0 : cases_are_legal(asked->cases, asked->count);
    if (who->traits.settings.time_rule == TIME_BY_DEFAULT && s->time_limit == 0 &&
        limits.cpu_seconds > 0 && !legal)
        limits.cpu_seconds = fmax(limits.cpu_seconds, DEFAULT_CPU_SECONDS);
    if (limits.output == 0)
        limits.output = PG_MIB + (uint64_t)asked->count * OUTPUT_PER_CASE;
    /* A command has the stack too, so that a verdict does not depend on how a program is named. */
    limits.stack = p->built ? p->built->stack : build_stack_size(&(build_options){limits});
    if (who->traits.sanitized) {
        limits.cpu_seconds *= SANITIZED_TIME_FACTOR;
        limits.idle_seconds *= SANITIZED_TIME_FACTOR;
        if (limits.memory > 0)
            limits.memory = limits.memory * SANITIZED_MEMORY_FACTOR + SANITIZED_OWN_MEMORY;
    }
    if (s->options.wrapper) {
        limits.cpu_seconds *= s->options.wrapper->slowdown;
        limits.memory = 0;
    }
    return limits;
}

/* The driver of a plug-in ends its answers with "#CPU WALL", in nanoseconds. */
static void take_solving_times(run_result *result)
{
    text *output = &result->process.output;
    char *mark = output->size > 0 ? memrchr(output->bytes, '#', output->size) : NULL, *rest;
    result->solving = (run_times){0};
    if (!mark)
        return;
    const double cpu = 1e-9 * strtod(mark + 1, &rest), wall = 1e-9 * strtod(rest, NULL);
    result->solving =
        (run_times){cpu, wall, fmin(result->process.waited_seconds, fmax(wall - cpu, 0))};
    output->size = (size_t)(mark - output->bytes);
    *mark = '\0';
}

/* The dynamic linker only warns of a library that it cannot preload, and runs without it. */
static pg_status check_preload(const subject *who, const process_result *process, pg_error *error)
{
    const char *libraries = words_find_variable(who->traits.settings.variant, "LD_PRELOAD");
    if (!libraries || !contains(&process->stderr_text, "from LD_PRELOAD cannot be preloaded"))
        return PG_OK;
    return PG_FAIL(error, PG_SYSTEM,
                   "the dynamic linker could not load a library in LD_PRELOAD=%.300s", libraries);
}

static pg_status run(session *s, const run_request *asked, pg_error *error)
{
    const subject *who = s->subject;
    const program *p = who->data;
    for (size_t i = 0; i < asked->count; i++)
        PG_TRY(session_admit(s, asked->cases[i].n, error));
    const run_wrapper *wrapper = s->options.wrapper;
    CLEANUP(text_free) text input = {0}, words = {0};
    if (s->raw_input)
        text_add_bytes(&input, text_string(s->raw_input), s->raw_input->size);
    else
        text_add_input(&input, asked->cases, asked->count, s->ending);
    words_add_array(&words, wrapper ? wrapper->words : NULL);
    words_add_array(&words, who->traits.command);
    CLEANUP(free_pointer) const char **argv = words_array(&words);
    CLEANUP(text_free) text variables = {0};
    words_add_array(&variables, p->environment);
    words_add_array(&variables, (const char *const[]){wrapper ? wrapper->variable : NULL, NULL});
    if (s->frees_rows)
        WORDS_ADD(&variables, "PERMGAME_FREE_ROWS=1");
    WORDS_ADD(&variables, who->traits.driven_plugin ? "PERMGAME_CLOCKS=1" : NULL);
    CLEANUP(free_pointer) const char **environment = words_array(&variables);
    const process_request request = {
        .argv = argv,
        .input = input.bytes,
        .input_size = input.size,
        .limits = program_limits(s, asked),
        .environment = environment,
        .private_directory = p->built && !p->runs_here,
        .layout = p->built ? &p->built->layout : NULL,
        .writes_output_path = who->traits.driven,
    };
    PG_TRY(process_run(&request, &asked->result->process, error));
    PG_TRY(check_preload(who, &asked->result->process, error));
    if (p->built)
        PG_TRY(build_check_driver(p->built, &asked->result->process, error));
    if (who->traits.driven_plugin)
        take_solving_times(asked->result);
    program_conclude(who, asked->winners, asked->count, asked->result);
    return PG_OK;
}

pg_status program_start_server(const subject *who, const text *variables, process_result *result,
                               watched_child **started, pg_error *error)
{
    CLEANUP(free_pointer) const char **environment = words_array(variables);
    const process_request request = {.argv = who->traits.command,
                                     .limits.stack = subject_build(who)->stack,
                                     .environment = environment,
                                     .private_directory = true,
                                     .converses = true};
    return process_start(&request, result, started, error);
}

/* ---- Opening ------------------------------------------------------------------------------ */

static void release(void *data)
{
    program *p = data;
    subject_close(p->empty);
    build_free(p->built);
    free(p->command);
    free(p->environment);
    free(p);
}

static const subject_kind program_kind = {run, .release = release};

static subject *create(const subject_settings *settings)
{
    subject *who = subject_create(&program_kind, settings);
    who->traits.max_batch = PG_JUDGE_MAX_CASES;
    who->data = allocate(1, sizeof(program));
    return who;
}

subject *subject_open_command(const char *const *argv, const subject_settings *settings)
{
    subject *who = create(settings);
    who->traits.command = argv;
    who->traits.simplest_hint = "It fails on the simplest input of all: is the command right?";
    who->traits.threads_hint =
        "Several copies run at once in one directory. They clash if it uses a scratch file there.";
    const text *variant = who->traits.settings.variant;
    ((program *)who->data)->environment = variant ? words_array(variant) : NULL;
    text_add_command(&who->name, argv);
    variant_add_to_name(variant, &who->name);
    variant_add_option(variant, &who->traits.operands);
    WORDS_ADD(&who->traits.operands, "--");
    words_add_array(&who->traits.operands, argv);
    subject_finish(&who, PG_OK);
    return who;
}

/*
 * Some runtimes are told their memory when they are built, so this comes first. A plug-in's shared
 * library has the limits of C, as its source would.
 */
static pg_status apply_judges_limits(const char *path, subject_traits *about, pg_error *error)
{
    subject_settings *settings = &about->settings;
    const language *written_in = build_language(path, settings->members, settings->entry);
    if (!written_in && is_shared_object(path))
        written_in = language_of(".c");
    about->judge_seconds = written_in ? written_in->judge_seconds : 0;
    process_limits *limits = &settings->limits;
    if (!written_in && !is_folder(path) && settings->time_rule == TIME_OF_JUDGE)
        return PG_FAIL(
            error, PG_BAD_INPUT,
            "%.300s: the judge's limit depends on the language, which an executable does not "
            "tell; give --time-limit a number of seconds",
            path);
    if (written_in && settings->time_rule != TIME_AS_GIVEN && limits->cpu_seconds > 0)
        limits->cpu_seconds = written_in->judge_seconds;
    if (written_in && !settings->memory_given && limits->memory > 0)
        limits->memory = language_judge_memory(written_in);
    return PG_OK;
}

static void list_operands(const char *path, subject_traits *about)
{
    variant_add_option(about->settings.variant, &about->operands);
    if (about->of_folder)
        WORDS_ADD(&about->operands, "--together");
    CLEANUP(text_free) text paths = {0};
    solution_operands(path, about->settings.members, &paths);
    for (const char *one = NULL; (one = text_next_item(&paths, one));)
        WORDS_FORMAT(&about->operands, "%s%s", one[0] == '-' ? "./" : "", one);
}

static void adopt_build(subject *who, const char *path)
{
    program *p = who->data;
    subject_traits *about = &who->traits;
    p->language = p->built->language;
    about->command = p->command = words_array(&p->built->command);
    p->environment = words_array(&p->built->environment);
    about->max_n = p->built->max_n;
    text_add(&who->path, path);
    about->warnings = p->built->warnings;
    about->of_folder = is_folder(path);
    about->driven = p->built->driven;
    about->driven_plugin = p->built->driven_plugin;
    if (p->language) {
        about->language = p->language->name;
        about->toolchain = text_string(&p->built->toolchain);
        about->judge_seconds = p->language->judge_seconds;
        about->sanitizable = p->language->sanitizable;
    } else if (!about->driven) {
        about->simplest_hint = "It fails on the simplest input of all: is it the right program?";
    }

    solution_add_name(path, &who->name);
    variant_add_to_name(about->settings.variant, &who->name);
    list_operands(path, about);
}

/* Looks beside the sources, and above a folder named src. */
static void advise_own_build(const char *path, text *build_errors)
{
    static const char *const names[] = {"Cargo.toml", "CMakeLists.txt", "Makefile"};
    const int size = (int)(is_folder(path) ? strlen(path) : (size_t)(basename(path) - path));
    for (size_t i = 0; i < 2 * PG_COUNT(names); i++) {
        CLEANUP(text_free) text file = {0};
        text_format(&file, "%.*s%s/%s%s", size, path, size ? "" : ".", i % 2 ? "../src/../" : "",
                    names[i / 2]);
        if (access(file.bytes, F_OK) == 0) {
            text_format(build_errors,
                        "This project has a %s, which was not used. Build it yourself and name the "
                        "executable, or use 'compare --build'.\n",
                        names[i / 2]);
            return;
        }
    }
}

pg_status subject_open_solution(const char *path, const build_options *options,
                                const subject_settings *settings, subject **opened,
                                text *build_errors, pg_error *error)
{
    subject *who = *opened = create(settings);
    program *p = who->data;
    if (apply_judges_limits(path, &who->traits, error) != PG_OK)
        return subject_finish(opened, PG_BAD_INPUT);
    p->options = *options;
    p->options.limits = who->traits.settings.limits;
    p->options.entry = who->traits.settings.entry;
    p->options.members = who->traits.settings.members;
    p->options.variant = who->traits.settings.variant;
    who->traits.sanitized = options->sanitized;
    pg_status status = build_solution(path, &p->options, &p->built, build_errors, error);
    if (status == PG_OK)
        adopt_build(who, path);
    else if (build_errors && build_errors->size > 0)
        advise_own_build(path, build_errors);
    return subject_finish(opened, status);
}

pg_status subject_open_sanitized(const subject *who, subject **opened, pg_error *error)
{
    const program *p = who->kind == &program_kind ? who->data : NULL;
    const subject_settings of_plugin = {.limits = who->traits.settings.limits,
                                        .time_rule = TIME_AS_GIVEN,
                                        .memory_given = true,
                                        .entry = ENTRY_FUNCTION};
    build_options options = p ? p->options : (build_options){0};
    options.sanitized = true;
    PG_TRY(subject_open_solution(who->path.bytes, &options, p ? &who->traits.settings : &of_plugin,
                                 opened, NULL, error));
    ((program *)(*opened)->data)->runs_here = !p;
    return PG_OK;
}

pg_status subject_empty_program(const subject *who, const subject **empty, pg_error *error)
{
    *empty = NULL;
    if (!who->traits.language || who->traits.sanitized) /* that build has been tried already */
        return PG_OK;
    program *p = who->data;
    if (!p->empty) {
        build *built;
        PG_TRY(build_empty(p->built, &p->options, &built, error));
        p->empty = create(&who->traits.settings);
        ((program *)p->empty->data)->built = built;
        adopt_build(p->empty, built->names.source.bytes);
        subject_finish(&p->empty, PG_OK);
    }
    *empty = p->empty;
    return PG_OK;
}

const build *subject_build(const subject *who)
{
    return who->kind == &program_kind ? ((const program *)who->data)->built : NULL;
}
