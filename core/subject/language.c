#include "subject/language.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "subject/languages/languages.h"

// clang-format off
static const language languages[] = {
    {"C", {".c"}, 2, "cc", "CC", "CFLAGS", "--version", build_c, "gcc", EMPTY_C,
     .sanitizable = true},
    {"C++", {".cpp", ".cc", ".cxx", ".c++", ".C"}, 2, "c++", "CXX", "CXXFLAGS", "--version",
     build_cxx, "g++", EMPTY_C, .sanitizable = true},
    {"Python", {".py", ".py3"}, 16, "python3", "PYTHON", NULL, "--version", build_python,
     "python3", ""},
    {"Java", {".java"}, 5, "javac", "JAVAC", NULL, "-version", build_java, "default-jdk-headless",
     "class Empty { public static void main(String[] words) {} }",
     .heap_full = "java.lang.OutOfMemoryError: Java heap space"},
    {"JavaScript", {".js", ".cjs", ".mjs"}, 16, "node", "NODE", NULL, "--version",
     build_javascript, "nodejs", "", .heap_full = "JavaScript heap out of memory"},
    {"Rust", {".rs"}, 0, "rustc", "RUSTC", "RUSTFLAGS", "--version", build_rust, "rustc",
     "fn main() {}"},
    {"Go", {".go"}, 6, "go", "GO", NULL, "version", build_go, "golang-go",
     "package main\nfunc main() {}"},
    {"Ruby", {".rb"}, 16, "ruby", "RUBY", NULL, "--version", build_ruby, "ruby", ""},
    {"Common Lisp", {".lisp", ".lsp", ".cl"}, 0, "sbcl", "SBCL", NULL, "--version", build_lisp,
     "sbcl", "", .heap_full = "Heap exhausted"},
};
// clang-format on

static const char *extension_of(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && !strchr(dot, '/') ? dot : "";
}

static const language *find(const char *extension, int (*compare)(const char *, const char *))
{
    for (size_t i = 0; i < PG_COUNT(languages); i++)
        for (const char *const *known = languages[i].extensions; *known; known++)
            if (compare(extension, *known) == 0)
                return &languages[i];
    return NULL;
}

const language *language_of(const char *path)
{
    /* Case tells .c from .C, and nothing else. */
    const language *exact = find(extension_of(path), strcmp);
    return exact ? exact : find(extension_of(path), strcasecmp);
}

/* The permission alone says little: some file systems give it to every file. */
static bool starts_like_a_program(const char *path)
{
    char start[4] = {0};
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return access(path, X_OK) == 0;
    const ssize_t size = read(fd, start, sizeof start);
    close(fd);
    return size > 0 && (memcmp(start, "\177ELF", 4) == 0 || memcmp(start, "#!", 2) == 0);
}

static pg_status fail_unknown(const char *path, pg_error *error)
{
    text known = {0};
    for (size_t i = 0; i < PG_COUNT(languages); i++)
        text_format(&known, "%s%s", i > 0 ? " " : "", languages[i].extensions[0]);
    pg_error_set(error, PG_BAD_INPUT, 0,
                 "%.300s: expected an executable or a source file (%s); for anything else, give "
                 "the command that runs it: -- PROGRAM ARG...",
                 path, text_string(&known));
    text_free(&known);
    return PG_BAD_INPUT;
}

pg_status solution_check_path(const char *path, pg_error *error)
{
    struct stat about;
    if (stat(path, &about) != 0)
        return PG_FAIL_ERRNO(error, PG_BAD_INPUT, errno, "cannot read %s", path);
    if (!S_ISREG(about.st_mode))
        return PG_FAIL(error, PG_BAD_INPUT, "%s: found %s, expected a file", path,
                       S_ISDIR(about.st_mode) ? "a folder" : "a pipe or a device");
    if (language_of(path))
        return PG_OK;
    if (strcmp(extension_of(path), ".so") == 0)
        return PG_FAIL(error, PG_BAD_INPUT,
                       "%s: found a shared library, expected a program; for a plug-in, give its "
                       "source, or use 'permgame verify --solvers'",
                       path);
    if (!starts_like_a_program(path))
        return fail_unknown(path, error);
    if (access(path, X_OK) != 0)
        return PG_FAIL(error, PG_BAD_INPUT, "%s: this program is not executable (try chmod +x)",
                       path);
    return PG_OK;
}
