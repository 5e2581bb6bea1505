#include "compare/own_build.h"

#include <elf.h>
#include <fcntl.h>
#include <link.h>
#include <signal.h>
#include <sys/stat.h>
#include <time.h>

#include "compare/runs.h"
#include "process/words.h"
#include "subject/error_line.h"
#include "subject/source.h"
#include "support/files.h"

#define SHOWN_LINES 30
#define NANO 1000000000L
#define LARGEST_COMPARED_FILE (256 * PG_MIB)

/* A shell's exit statuses. */
#define COMMAND_NOT_FOUND 127
#define COMMAND_KILLED (128 + SIGKILL)

#define MAKE_SAYS_NOT_FOUND "] Error 127\n"

/*
 * Runs the command in $0, with all of its output on stderr, whose end is kept. OUTPUT_PATH is meant
 * for solutions, and an absolute folder for Cargo would be the checkout's, or shared by both sides.
 */
static const char shell_script[] =
    "unset OUTPUT_PATH\n"
    "case $CARGO_TARGET_DIR in /*) unset CARGO_TARGET_DIR ;; esac\n"
    "case $CARGO_BUILD_TARGET_DIR in /*) unset CARGO_BUILD_TARGET_DIR ;; esac\n"
    "exec /bin/sh -c \"$0\" >&2";

/* ---- Before the build --------------------------------------------------------------------- */

static bool is_elf_file(const char *path)
{
    char start[SELFMAG];
    CLEANUP(close_descriptor) int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    return fd >= 0 && read(fd, start, SELFMAG) == SELFMAG && memcmp(start, ELFMAG, SELFMAG) == 0;
}

static bool is_untracked(const git_copy *copy, const char *path)
{
    const text *untracked = &copy->checkout->untracked;
    for (const char *one = NULL; copy->commit.size == 0 && (one = text_next_item(untracked, one));)
        if (one[strlen(one) - 1] == '/' ? strncmp(path, one, strlen(one)) == 0
                                        : strcmp(path, one) == 0)
            return true;
    return false;
}

/* PG_SYSTEM if a link on the way to the side's file leads out of its copy. */
static pg_status check_inside_copy(const solution_side *side, pg_error *error)
{
    CLEANUP(free_pointer) char *path = allocated(strdup(side->path.bytes)), *real = NULL;
    while (!(real = realpath(path, NULL)) && strchr(path, '/'))
        *strrchr(path, '/') = '\0';
    if (!real || path_within(side->copy->tree.bytes, real))
        return PG_OK;
    return PG_FAIL(error, PG_SYSTEM,
                   "a link leads from %.150s to %.200s, which both sides would share; have the "
                   "build write or copy it to a folder of the repository",
                   side->shown.bytes, real);
}

static int64_t nanoseconds_of(struct timespec date)
{
    return (int64_t)date.tv_sec * NANO + date.tv_nsec;
}

static int64_t date_in_checkout(const git_copy *copy, const char *file)
{
    CLEANUP(text_free) text path = {0};
    text_format(&path, "%s/%s", copy->checkout->top.bytes, file);
    struct stat about;
    return lstat(path.bytes, &about) == 0 ? nanoseconds_of(about.st_mtim) : 0;
}

static int by_date_in_checkout(const void *a, const void *b, void *copy)
{
    const int64_t first = date_in_checkout(copy, *(const char *const *)a),
                  second = date_in_checkout(copy, *(const char *const *)b);
    return (first > second) - (first < second);
}

static int64_t date_of_new_files(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    return nanoseconds_of(now);
}

/* Dates a file of the copy, unless an earlier build may have left it: that is always older. */
static void set_date(const git_copy *copy, const char *file, int64_t date)
{
    CLEANUP(text_free) text path = {0};
    text_format(&path, "%s/%s", copy->tree.bytes, file);
    if (is_elf_file(path.bytes))
        date = NANO;
    else if (is_untracked(copy, file))
        date = date_in_checkout(copy, file);
    const struct timespec times[] = {{.tv_nsec = UTIME_OMIT}, {date / NANO, date % NANO}};
    utimensat(AT_FDCWD, path.bytes, times, AT_SYMLINK_NOFOLLOW);
}

/*
 * Dates the copy as if the base had just been checked out, and then the changes made, in the order
 * in which the user made them. Its sources are thus newer than anything that was built before.
 */
static pg_status set_dates(git_copy *copy, const text *files, pg_error *error)
{
    const git_checkout *checkout = copy->checkout;
    CLEANUP(text_free) text changed = {0};
    if (copy->commit.size == 0)
        words_add_list(&changed, &checkout->changed);
    else
        PG_TRY(
            git_list_changes(checkout, checkout->base.bytes, copy->commit.bytes, &changed, error));
    CLEANUP(free_pointer) const char **in_order = words_array(&changed);
    size_t count = 0;
    while (in_order[count])
        count++;
    qsort_r(in_order, count, sizeof *in_order, by_date_in_checkout, copy);
    const int64_t now = date_of_new_files();
    for (const char *file = NULL; (file = text_next_item(files, file));)
        set_date(copy, file, now);
    for (size_t i = 0; i < count; i++)
        if (text_has_item(files, in_order[i]))
            set_date(copy, in_order[i], now + 1 + (int64_t)i);
    return PG_OK;
}

pg_status own_build_prepare(const solution_side *side, const method_options *options,
                            pg_error *error)
{
    if (!options->own_build)
        return PG_OK;
    git_copy *copy = side->copy;
    PG_TRY(git_copy_renew(copy, error));
    copy->built_in = true;
    PG_TRY(check_inside_copy(side, error));
    /* A script or a link that git tracks may be a source, which leads to what the build makes. */
    struct stat about;
    if (is_untracked(copy, copy->checkout->path.bytes) ||
        (is_elf_file(side->path.bytes) && !lstat(side->path.bytes, &about) &&
         S_ISREG(about.st_mode)))
        unlink(side->path.bytes);
    CLEANUP(text_free) text files = {0};
    git_copy_list_files(copy, &files);
    /* The files in a build folder of CMake would send the build back into the checkout. */
    for (const char *file = NULL; (file = text_next_item(&files, file));) {
        CLEANUP(text_free) text folder = {0};
        text_format(&folder, "%s/%.*s", copy->tree.bytes, (int)(basename(file) - file), file);
        if (is_untracked(copy, folder.bytes + copy->tree.size + 1) && is_made_by_tool(folder.bytes))
            directory_remove(folder.bytes);
    }
    return set_dates(copy, &files, error);
}

/* ---- The build ---------------------------------------------------------------------------- */

static void add_last_lines(const text *printed, text *out)
{
    CLEANUP(text_free) text lines = {0};
    for (const char *part = NULL; (part = text_next_item(printed, part));)
        text_add_lines(&lines, part);
    size_t left = 0;
    for (const char *line = NULL; (line = text_next_item(&lines, line));)
        left++;
    if (left > SHOWN_LINES)
        text_format(out, "(the last %d lines of the build's output)\n", SHOWN_LINES);
    for (const char *line = NULL; (line = text_next_item(&lines, line));)
        if (left-- <= SHOWN_LINES)
            add_tool_line(out, line);
}

static pg_status run_command(const solution_side *side, const method_options *options,
                             process_result *run, pg_error *error)
{
    const git_copy *copy = side->copy;
    CLEANUP(text_free) text variables = {0};
    WORDS_FORMAT(&variables, "TMPDIR=%s", copy->folder.bytes);
    words_add_list(&variables, side->variant);
    CLEANUP(free_pointer) const char **environment = words_array(&variables);
    const process_request request = {
        (const char *const[]){"/bin/sh", "-c", shell_script, options->own_build, NULL},
        .limits.wall_seconds = options->build_seconds, .environment = environment,
        .directory = copy->working_directory.bytes};
    PG_TRY(directory_create(request.directory, error));
    PG_TRY(process_run(&request, run, error));
    if (run->end != PROCESS_IDLE_LIMIT)
        return PG_OK;
    return PG_FAIL(error, PG_SYSTEM,
                   "the build did not finish within %s, and was stopped; if it needs longer, give "
                   "--build-time-limit",
                   format_seconds(options->build_seconds).chars);
}

/* make and CMake fail in the same way for a missing compiler as for a mistake in the code. */
static pg_status check_compilers(const text *variant, pg_error *error)
{
    const language *written_in;
    for (size_t i = 0; (written_in = language_at(i)); i++) {
        CLEANUP(text_free) text tool = {0};
        PG_TRY(words_add_variable(&tool, variant, written_in->tool_variable, error));
        if (tool.size == 0 || (tool.bytes[0] != '/' && strchr(tool.bytes, '/')))
            continue; /* a relative path is for the commit to provide */
        CLEANUP(free_pointer)
        const char **environment = words_array(variant ? variant : &(text){0});
        CLEANUP(process_result_free) process_result run = {0};
        const char *const argv[] = {"/bin/sh", "-c", "command -v -- \"$0\"", tool.bytes, NULL};
        PG_TRY(process_run(&(process_request){argv, .environment = environment}, &run, error));
        if (!process_succeeded(&run))
            return PG_FAIL(error, PG_SYSTEM, "%s names %.200s, which is not installed",
                           written_in->tool_variable, tool.bytes);
    }
    return PG_OK;
}

static pg_status fail_for_missing_command(const char *printed, pg_error *error)
{
    CLEANUP(text_free) text lines = {0};
    text_add_lines(&lines, printed);
    const char *said = "";
    for (const char *line = NULL; (line = text_next_item(&lines, line));)
        said = strstr(line, "not found") || strstr(line, "No such file") ? line : said;
    return PG_FAIL(error, PG_SYSTEM, "the build needs a command that was not found%s%.200s",
                   said[0] ? ": " : "", said);
}

static pg_status check_outcome(const solution_side *side, const method_options *options,
                               const process_result *run, pg_error *error)
{
    const char *shown = side->shown.bytes;
    if (process_succeeded(run)) {
        PG_TRY(check_inside_copy(side, error));
        if (is_folder(side->path.bytes))
            return PG_FAIL(
                error, PG_BAD_INPUT,
                "%.300s is a folder; name the executable or plug-in that the build makes", shown);
        return access(side->path.bytes, F_OK) == 0
                   ? PG_OK
                   : PG_FAIL(error, PG_BAD_INPUT, "the build succeeded, but did not make %.300s",
                             shown);
    }
    if (tells_of_shortage(text_string(&run->stderr_text)))
        return PG_FAIL(error, PG_SYSTEM, "the build ran out of disk space, memory or open files");
    if (process_was_killed_from_outside(run) || run->code == COMMAND_KILLED)
        return PG_FAIL(error, PG_SYSTEM, "the build was killed, perhaps for lack of memory");
    PG_TRY(check_compilers(side->variant, error));
    const char *printed = text_string(&run->stderr_text);
    /* An earlier commit may just lack the script that the command names. */
    const char *newest = options->commits[NEW] ? options->commits[NEW] : "";
    if ((run->code == COMMAND_NOT_FOUND || strstr(printed, MAKE_SAYS_NOT_FOUND)) &&
        strcmp(text_string(&side->copy->commit), newest) == 0)
        return fail_for_missing_command(printed, error);
    CLEANUP(text_free) text ending = {0};
    process_describe(run, &ending);
    return PG_FAIL(error, PG_BAD_INPUT, "%.300s does not build: the command %s", shown,
                   ending.bytes);
}

/*
 * Both sides would run whichever version was built last of a library or a program outside the
 * copies. With LD_DEBUG, the dynamic linker writes the paths of those that it starts to a file.
 */
static pg_status check_loaded_files(const solution_side *side, const method_options *options,
                                    int64_t started, pg_error *error)
{
    const char *folder = side->copy->folder.bytes;
    CLEANUP(text_free) text variables = {0}, files = {0}, log = {0}, lines = {0};
    words_add_list(&variables, side->variant);
    WORDS_ADD(&variables, "LD_DEBUG=libs");
    WORDS_FORMAT(&variables, "LD_DEBUG_OUTPUT=%s/loaded", folder);
    method_options traced = *options;
    traced.settings.variant = &variables;
    traced.families = 1; /* one kind of input is enough */
    CLEANUP(subject_close_pointer) subject *built = NULL;
    PG_TRY(subject_open_solution(side->path.bytes, &(build_options){0}, &traced.settings, &built,
                                 NULL, error));
    PG_TRY(run_each_input(built, &traced, error));
    PG_TRY(folder_list(folder, &files, error));
    for (const char *file = NULL; (file = text_next_item(&files, file));)
        if (source_matches(basename(file), "^loaded\\."))
            PG_TRY(file_read(file, LARGEST_COMPARED_FILE, &log, error));
    text_add_lines(&lines, text_string(&log));
    for (const char *line = NULL; (line = text_next_item(&lines, line));) {
        const char *path = strstr(line, ": /");
        struct stat about;
        if (path &&
            strncmp(path += strlen(": "), folder, (size_t)(basename(folder) - folder)) != 0 &&
            stat(path, &about) == 0 && nanoseconds_of(about.st_ctim) >= started)
            return PG_FAIL(error, PG_SYSTEM,
                           "it runs %.300s, which the build wrote outside its copy, so both sides "
                           "would share it; have the build write it to a relative path",
                           path);
    }
    return PG_OK;
}

pg_status own_build_run(const solution_side *side, const method_options *options, text *last_lines,
                        pg_error *error)
{
    CLEANUP(process_result_free) process_result run = {0};
    const int64_t started = date_of_new_files();
    pg_status status = run_command(side, options, &run, error);
    if (status == PG_OK)
        status = check_outcome(side, options, &run, error);
    if (status == PG_OK)
        return check_loaded_files(side, options, started, error);
    if (status != PG_INTERRUPTED && last_lines) {
        if (side->copy->commit.size == 0)
            text_add(last_lines, "(the build ran in COPY: the checkout without its build folders "
                                 "and what git ignores)\n");
        add_last_lines(&run.stderr_text, last_lines);
    }
    return status;
}

/* ---- Identical sides ---------------------------------------------------------------------- */

static bool holds_range(const text *file, uint64_t offset, uint64_t size)
{
    return offset <= file->size && size <= file->size - offset;
}

static bool read_section(const text *file, const ElfW(Ehdr) * header, size_t index,
                         ElfW(Shdr) * section)
{
    const uint64_t offset = header->e_shoff + index * sizeof *section;
    if (!holds_range(file, offset, sizeof *section))
        return false;
    memcpy(section, file->bytes + offset, sizeof *section);
    return holds_range(file, section->sh_offset, section->sh_size);
}

/* Debug information and the build ID depend on where a file was built, and are never run. */
static void blank_debug_sections(text *file)
{
    ElfW(Ehdr) header;
    ElfW(Shdr) names, section;
    if (file->size < sizeof header || memcmp(file->bytes, ELFMAG, SELFMAG) != 0)
        return;
    memcpy(&header, file->bytes, sizeof header);
    if (header.e_shentsize != sizeof section ||
        !read_section(file, &header, header.e_shstrndx, &names))
        return;
    for (size_t i = 0; i < header.e_shnum; i++) {
        if (!read_section(file, &header, i, &section) || section.sh_name >= names.sh_size)
            continue;
        const char *name = file->bytes + names.sh_offset + section.sh_name;
        if (strncmp(name, ".debug_", strlen(".debug_")) == 0 ||
            strcmp(name, ".note.gnu.build-id") == 0)
            memset(file->bytes + section.sh_offset, 0, section.sh_size);
    }
}

/* Whether both copies have that file with the same bytes, but for traces of their own paths. */
static bool is_same_in_both(const solution_side *const sides[SIDES], const char *file)
{
    CLEANUP(text_free) text earlier = {0}, later = {0};
    text *const contents[SIDES] = {&earlier, &later};
    for (int side = OLD; side < SIDES; side++) {
        const git_copy *copy = sides[side]->copy;
        CLEANUP(text_free) text path = {0};
        text_format(&path, "%s/%s", copy->tree.bytes, file);
        text *content = contents[side];
        if (file_read(path.bytes, LARGEST_COMPARED_FILE, content, NULL) != PG_OK)
            return false;
        blank_debug_sections(content);
        for (char *at = content->bytes;
             at && (at = memmem(at, (size_t)(content->bytes + content->size - at),
                                copy->folder.bytes, copy->folder.size));)
            memset(at, 0, copy->folder.size);
    }
    return earlier.size == later.size &&
           memcmp(text_string(&earlier), text_string(&later), earlier.size) == 0;
}

/* Adds the files of its copy that a side opens as it runs, such as its own shared library. */
static pg_status list_opened(const solution_side *side, const method_options *options, text *opened,
                             pg_error *error)
{
    CLEANUP(text_free) text files = {0};
    CLEANUP(read_watch_free) read_watch watch = {-1};
    git_copy_list_files(side->copy, &files);
    PG_TRY(read_watch_start(&watch, side->copy->tree.bytes, &files, error));
    PG_TRY(run_each_input(side->built, options, error));
    return read_watch_list(&watch, opened, error);
}

/* A script is always timed, since it often acts on files that it does not open. */
bool own_builds_are_identical(const solution_side *const sides[SIDES],
                              const method_options *options)
{
    if (!options->own_build || !is_elf_file(sides[NEW]->path.bytes) ||
        !is_same_in_both(sides, options->checkout->path.bytes))
        return false;
    CLEANUP(text_free) text opened = {0};
    pg_error unknown;
    for (int side = OLD; side < SIDES; side++)
        if (list_opened(sides[side], options, &opened, &unknown) != PG_OK)
            return false;
    for (const char *file = NULL; (file = text_next_item(&opened, file));)
        if (!is_same_in_both(sides, file))
            return false;
    return true;
}
