#include "subject/language.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <sys/stat.h>
#include <unistd.h>

#include "subject/languages/builder.h"
#include "support/files.h"

#define HELP_WIDTH 80

/* Left alone, the JVM would choose its collector and its heap by the size of the machine. */
#define JVM_FLAGS "-XX:+UseSerialGC -Xms64m -Xmx{jvm_heap_mib}m -Xss{stack_mib}m"
#define JVM "{runner} {flags} -XX:-UsePerfData -DONLINE_JUDGE=true"
#define JVM_HEAP_FULL "java.lang.OutOfMemoryError: Java heap space"

#define JAVA_IMPORTS                                                                     \
    "import java.io.*; import java.math.*; import java.security.*; import java.text.*; " \
    "import java.util.*; import java.util.concurrent.*; import java.util.function.*; "   \
    "import java.util.regex.*; import java.util.stream.*; "

/* FORCE_COLOR would put colour codes into a traceback, where we look for the error. */
#define PYTHON_ENVIRONMENT "PYTHONDONTWRITEBYTECODE=1 PYTHON_COLORS=0"

/* V8 must reach its own limit on the stack first, to throw an error rather than crash. */
#define NODE \
    "{tool} --max-old-space-size={memory_mib} --stack-size={most_stack_kib} {file:driver.cjs}"

/* Without these, .NET needs the ICU library, and leaves sockets in the temporary folder. */
#define DOTNET_ENVIRONMENT "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 DOTNET_EnableDiagnostics=0"
#define CSHARP_IMPORTS                                                           \
    "using System; using System.Collections; using System.Collections.Generic; " \
    "using System.ComponentModel; using System.Globalization; using System.IO; " \
    "using System.Linq; using System.Text; using System.Text.RegularExpressions; "
#define CSHARP_WRAPPER "partial class Result { "
#define EMPTY_CSHARP "class Empty { static void Main() {} }"

/*
 * A profile names a function only if it was not inlined. Those that are declared inline, as most
 * of a library's are, still may be. Valgrind cannot read all of DWARF 5.
 */
#define C_PURPOSES                                                                          \
    {                                                                                       \
        [BUILD_TO_DEBUG] = "-O0 -g3",                                                       \
        [BUILD_TO_PROFILE] = "-gdwarf-4 -fno-inline-functions -fno-inline-small-functions " \
                             "-fno-inline-functions-called-once"                            \
    }

/* A plain name finds the file beside the entry, and not its link in the working directory. */
#define PHP "{tool} {flags} -dinclude_path=\"{entry_folder}:.\""

/* A tab separates the words of one of gdb's commands. */
#define GDB "gdb -quiet -x {file:debug.gdb} -ex start-{kind}"
#define PDB "{tool} {file:debug.py}"

// clang-format off

/* ---- Syntax ------------------------------------------------------------------------------- */

#define SLASH_COMMENT "//[^\r\n]*|/\\*([^*]|\\*+[^*/])*\\*+/"
#define HASH_COMMENT "#[^\r\n]*"

/* Strings between two of the quote `q`: on one line, on any number, and with tripled quotes. */
#define SHORT_STRING(q) q "([^" q "\\\n]|\\\\.)*" q
#define LONG_STRING(q) q "([^" q "\\]|\\\\.)*" q
#define TRIPLE_STRING(q) q q q "(" q "?" q "?([^" q "\\]|\\\\.))*" q q q
#define CHARACTER "'([^'\\\n]|\\\\.[[:alnum:]{}]*)'"
#define C_STRING SHORT_STRING("\"") "|" CHARACTER

#define WORD(choices) "\\b(" choices ")\\b"
#define CALL(choices) "\\b(" choices ")\\s*\\("
#define DEFINED_BY(keyword) "\\b" keyword "\\s+" JUDGE_FUNCTION "\\b"
#define DEFINED_AS_IN_C \
    "\\b" JUDGE_FUNCTION "\\s*\\([^(){};]*\\)[][:alnum:][:space:]_,.:<>*[-]*(\\{|=>)"
#define ASSIGNED(name) "\\b" name "\\s*=[^=]"

/* A line of a script that starts in the first column, with one of these words or with a call. */
#define TOP_LEVEL(keywords) "(^|\n)(" WORD(keywords) "|[[:alpha:]_$][[:alnum:]_$.:>-]*\\()"

static const language_syntax c_syntax = {
    SLASH_COMMENT, C_STRING "|R\"\\w*\\(([^)]|\\)+\\w*[^)\"[:alnum:]_])*\\)+\\w*\"",
    .import = "#\\s*include[^\n]*",
    .main_part = CALL("main"),
    .function = DEFINED_AS_IN_C "|" ASSIGNED(PLUGIN_SYMBOL),
    .reads = WORD("stdin|STDIN_FILENO|w?cin|v?f?w?scanf(_s)?|getw?char(_unlocked)?|w?ifstream") "|"
             CALL("f?getw?[cs](_unlocked|_s)?|fread(_unlocked)?|getdelim|p?readv?|fdopen"),
    .may_read = WORD("asm|__asm|__asm__|syscall|mmap|mmap64|lseek|fstat|ioctl|splice|sendfile|"
                     "aio_read|\\w*stdin\\w*|dlsym|popen|exec[lv]p?e?|fstream|filebuf|stdio_filebuf") "|##|"
                CALL("system|read\\w*|getline")};

static const language_syntax python_syntax = {
    HASH_COMMENT,
    SHORT_STRING("\"") "|" SHORT_STRING("'") "|" TRIPLE_STRING("\"") "|" TRIPLE_STRING("'"),
    .import = WORD("from|import") "[^\n]*",
    .main_part = TOP_LEVEL("if|for|while|with|print"),
    .function = "(^|\n)(" DEFINED_BY("def") "|" ASSIGNED(JUDGE_FUNCTION) ")",
    .reads = WORD("stdin|__stdin__|raw_input|fileinput") "|" CALL("input") "|"
             CALL("open|fdopen|read|FileIO|mmap") "\\s*0\\s*[,)]",
    .may_read = "[=(,]\\s*input\\s*[\n,)]|" CALL("open|read|readlines?")};

#define JVM_READS "\\b(System|FileDescriptor)\\s*\\.\\s*`?in\\b|\\bSystem\\s*\\.\\s*console\\b"
#define JVM_MAY_READ \
    CALL("Scanner|\\w*Reader|\\w*InputStream|RandomAccessFile|ProcessBuilder|inheritedChannel|" \
         "getField|read\\w*")

static const language_syntax java_syntax = {
    SLASH_COMMENT, C_STRING "|" TRIPLE_STRING("\""),
    .import = "\\bimport\\s[^;\n]*|\\b(new|extends)\\s+[A-Z]\\w*|\\b[A-Z]\\w*\\.",
    .main_part = "\\bvoid\\s+main\\s*\\(",
    .function = DEFINED_AS_IN_C,
    .reads = JVM_READS "|" CALL("readln"),
    .may_read = JVM_MAY_READ "|\\bSystem\\s*\\.\\s*\\*"};

static const language_syntax kotlin_syntax = {
    SLASH_COMMENT, C_STRING "|" TRIPLE_STRING("\""),
    .import = "\\bimport\\s[^;\n]*",
    .main_part = "\\bfun\\s+main\\s*\\(",
    .function = DEFINED_BY("fun"),
    .reads = JVM_READS "|" WORD("readLine|readln|readlnOrNull"),
    .may_read = JVM_MAY_READ "|`in`"};

static const language_syntax csharp_syntax = {
    SLASH_COMMENT, C_STRING "|" TRIPLE_STRING("\"") "|@\\$?\"([^\"]|\"\")*\"",
    .import = "\\busing\\s[^;(\n]*",
    .main_part = CALL("Main") "|(^|\n)(Console\\.|" WORD("for|foreach|while") ")",
    .function = DEFINED_AS_IN_C,
    .reads = "\\bConsole\\s*\\.\\s*(In|Read|ReadKey)\\b|" WORD("ReadLine|OpenStandardInput"),
    .may_read = CALL("Read\\w*|\\w*Reader|FileStream|DllImport") "|" WORD("In")};

static const language_syntax javascript_syntax = {
    SLASH_COMMENT, SHORT_STRING("\"") "|" SHORT_STRING("'") "|" LONG_STRING("`"),
    .import = WORD("require|import|from") "\\s*\\(?\\s*[\"'][^\"'\n]*",
    .main_part = TOP_LEVEL("if|for|while|await") "|(^|\n)\\(",
    .function = DEFINED_BY("function") "|" ASSIGNED(JUDGE_FUNCTION) "|" DEFINED_AS_IN_C,
    .reads = WORD("stdin|openStdin|createInterface") "|"
             CALL("readFile|readFileSync|readSync|read") "\\s*0\\s*[,)]",
    .may_read = WORD("readFile|readFileSync|readSync|createReadStream") "|" CALL("readline")};

static const language_syntax rust_syntax = {
    SLASH_COMMENT, LONG_STRING("\"") "|" CHARACTER "|r#+\"([^\"]|\"+[^\"#])*\"+#",
    .import = "\\bmod\\s+\\w+",
    .main_part = "\\bfn\\s+main\\s*\\(",
    .function = DEFINED_BY("fn"),
    .reads = WORD("stdin|from_raw_fd")};

static const language_syntax go_syntax = {
    SLASH_COMMENT, C_STRING "|`[^`]*`",
    .import = "\\bimport\\s*(\\([^)]*|[^\n]*)",
    .main_part = "\\bfunc\\s+main\\s*\\(",
    .function = DEFINED_BY("func"),
    .reads = WORD("Stdin|Scan|Scanf|Scanln")};

static const language_syntax php_syntax = {
    SLASH_COMMENT "|" HASH_COMMENT, LONG_STRING("\"") "|" LONG_STRING("'") "|<<<[^;]*",
    .import = WORD("(require|include)(_once)?|use") "[^;\n]*",
    .main_part = TOP_LEVEL("if|for|foreach|while|echo|print"),
    .function = DEFINED_BY("function"),
    .reads = WORD("STDIN") "|" CALL("readline|fgets|fgetc|fscanf|fread|stream_get_\\w+"),
    .may_read = CALL("file|file_get_contents|SplFileObject")};

static const language_syntax ruby_syntax = {
    HASH_COMMENT "|=begin([^=]|=+[^=e])*=end", SHORT_STRING("\"") "|" SHORT_STRING("'"),
    .import = WORD("require|require_relative|load") "[^\n]*",
    .main_part = TOP_LEVEL("if|for|while|until|loop|puts|print|gets|main") "|"
                 "(^|\n)[[:alnum:]_$]+\\.",
    .function = DEFINED_BY("def"),
    .reads = WORD("gets|STDIN|stdin|ARGF|readlines?") "|\\$<"};

static const language_syntax lisp_syntax = {
    ";[^\n]*|#\\|([^|]|\\|+[^|#])*\\|+#|#\\\\.", LONG_STRING("\""),
    .import = "\\(load\\s[^\n]*",
    .main_part = "(^|\n)\\((main|let|loop|do|format|princ|write)",
    .function = DEFINED_BY("defun"),
    .reads = "[(']read(-line|-char|-byte|-sequence)?[[:space:])]|\\*standard-input\\*"};

/* ---- The languages ------------------------------------------------------------------------ */

static const language languages[] = {
    {"C", {".c"}, 2, 512, &c_syntax,
     EMPTY_C, "cc", "CC", "--version", "Debian's gcc",
     .flags_variable = "CFLAGS",
     .versions = {"-std=gnu17", "-std=gnu2x", "-std=gnu89"},
     .purpose_flags = C_PURPOSES, .debugger = GDB,
     .own_steps = build_native, .has_driver = true, .sanitizable = true, .is_native = true},

    {"C++", {".cpp", ".cc", ".cxx", ".c++", ".C"}, 2, 512, &c_syntax,
     EMPTY_C, "c++", "CXX", "--version",
     "Debian's g++",
     .flags_variable = "CXXFLAGS",
     .versions = {"-std=gnu++20", "-std=gnu++2b", "-std=gnu++17", "-std=gnu++14", "-std=gnu++11"},
     .purpose_flags = C_PURPOSES, .debugger = GDB,
     .own_steps = build_native, .has_driver = true, .sanitizable = true, .is_native = true},

    {"Python", {".py", ".py3"}, 10, 512, &python_syntax,
     "", "python3", "PYTHON", "--version", "Debian's python3",
     .build = "{tool} {file:syntax.py} {main}",
     .run = "{tool} {main}", .run_environment = PYTHON_ENVIRONMENT,
     .driver = "{tool} {file:driver.py} {mode} {main}", .debugger = PDB,
     .own_steps = build_python, .is_script = true, .has_driver = true},

    {"Python 2", {".py2", ".py"}, 10, 512, &python_syntax,
     "", "python2", "PYTHON2", "--version",
     "conda-forge's python=2.7",
     .build = "{tool} {file:syntax.py} {main}",
     .run = "{tool} {main}", .run_environment = PYTHON_ENVIRONMENT,
     .driver = "{tool} {file:driver.py} {mode} {main}", .debugger = PDB,
     .own_steps = build_python, .is_script = true, .has_driver = true},

    {"Java", {".java"}, 4, 2048, &java_syntax,
     "class Empty { public static void main(String[] words) {} }",
     "javac", "JAVAC", "-version", "Debian's default-jdk-headless",
     .runner = "java", .runner_variable = "JAVA", .flags = JVM_FLAGS,
     .build = "{tool} -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData "
              "-encoding UTF-8 -nowarn -proc:none -d {folder} -cp {folder} "
              "{file:permgame/Driver.java}",
     .run = JVM " -cp {folder}",
     .imports = JAVA_IMPORTS "import static java.util.stream.Collectors.joining; "
                "import static java.util.stream.Collectors.toList; ",
     .wrapper = "class Result { ", .driver = JVM " -cp {folder} permgame.Driver",
     .own_steps = build_java, .has_driver = true, .heap_full = JVM_HEAP_FULL},

    /* The judge states no limit for JavaScript, so this is its limit for TypeScript. */
    {"JavaScript", {".js", ".cjs", ".mjs"}, 10, 512, &javascript_syntax,
     "", "node", "NODE", "--version", "Debian's nodejs",
     .build = "{tool} {file:driver.cjs} syntax {main}",
     .run = NODE " program {main}", .run_environment = "FORCE_COLOR=0",
     .driver = NODE " {mode} {main}", .is_script = true,
     .has_driver = true, .heap_full = "JavaScript heap out of memory"},

    {"Rust", {".rs"}, 5, 512, &rust_syntax,
     "fn main() {}", "rustc", "RUSTC", "--version", "Debian's rustc",
     .flags = "-Copt-level=3 -Cllvm-args=-align-all-functions=6 --cfg=ONLINE_JUDGE {version}",
     .flags_variable = "RUSTFLAGS",
     .versions = {"--edition=2021", "--edition=2024", "--edition=2015"},
     .build = "{tool} {flags} -Awarnings --crate-name=solution --crate-type=bin -o {output} {main}",
     .purpose_flags = {[BUILD_TO_DEBUG] = "-Copt-level=0 -g -Cdebug-assertions=no",
                       [BUILD_TO_PROFILE] = "-g -Cllvm-args=-inline-threshold=-15000"},
     .debugger = GDB " -iex set\tauto-load\tpython-scripts\toff",
     .run = "{output}", .is_native = true},

    {"Go", {".go"}, 4, 1920, &go_syntax,
     "package main\nfunc main() {}", "go", "GO", "version", "Debian's golang-go",
     .build = "{tool} build -tags=ONLINE_JUDGE -buildmode=exe -o {output} {siblings}",
     .build_environment = "GO111MODULE=auto GOTOOLCHAIN=local GOPROXY=off GOWORK=off",
     /* Its collector lets the heap double, unless it knows the limit. */
     .run = "{output}", .run_environment = "GOMEMLIMIT={most_memory_mib}MiB",
     .needs_copies = true, .project_file = "go.mod", .is_native = true},

    {"C#", {".cs"}, 3, 512, &csharp_syntax,
     EMPTY_CSHARP, "dotnet", "DOTNET", "--version",
     "conda-forge's dotnet-sdk, or Debian's mono-mcs", .stand_in = "C# on Mono",
     .build = "{tool} build {file:solution.csproj} --configfile {file:nuget.config} "
              "--configuration Release --output {folder}/out --disable-build-servers "
              "-noAutoResponse -nologo -verbosity:quiet -consoleLoggerParameters:ErrorsOnly "
              "-property:ImportDirectoryBuildProps=false",
     .build_environment = DOTNET_ENVIRONMENT " DOTNET_CLI_HOME={folder} DOTNET_NOLOGO=1 "
              "DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 "
              "DOTNET_GENERATE_ASPNET_CERTIFICATE=false DOTNET_ADD_GLOBAL_TOOLS_TO_PATH=false",
     .run = "{tool} {folder}/out/solution.dll",
     /* Fixes the youngest part of its heap at 16 MiB, or else it would follow the cache's size. */
     .run_environment = DOTNET_ENVIRONMENT " DOTNET_GCgen0size=0x1000000",
     .imports = CSHARP_IMPORTS, .wrapper = CSHARP_WRAPPER,
     .driver_build = "-property:StartupObject=Permgame.Driver -property:Driver={file:Driver.cs}",
     .has_driver = true, .needs_copies = true},

    {"C# on Mono", {".cs"}, 3, 512, &csharp_syntax,
     EMPTY_CSHARP, "mcs", "MCS", "--version", "Debian's mono-mcs",
     .runner = "mono", .runner_variable = "MONO",
     .flags = "-optimize+ -define:ONLINE_JUDGE",
     .build = "{tool} {flags} -debug -unsafe -warn:0 -langversion:latest -r:System.Numerics "
              "-out:{folder}/solution.exe {sources}",
     .run = "{runner} --debug {folder}/solution.exe",
     .imports = CSHARP_IMPORTS, .wrapper = CSHARP_WRAPPER,
     .driver_build = "-main:Permgame.Driver {file:Driver.cs}",
     .has_driver = true, .needs_copies = true},

    {"Kotlin", {".kt"}, 4, 512, &kotlin_syntax,
     "fun main() {}", "kotlinc", "KOTLINC", "-version",
     "conda-forge's kotlin",
     .runner = "java", .runner_variable = "JAVA", .flags = JVM_FLAGS,
     .build = "{tool} -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -nowarn -include-runtime "
              "-no-reflect -d {folder}/solution.jar {sources}",
     .run = JVM " -jar {folder}/solution.jar",
     .imports = JAVA_IMPORTS, .driver_build = "{file:permgame/Driver.kt}",
     .driver = JVM " -cp {folder}/solution.jar permgame.DriverKt", .has_driver = true,
     .needs_copies = true, .needs_main_part = true, .heap_full = JVM_HEAP_FULL},

    {"PHP", {".php"}, 9, 512, &php_syntax,
     "", "php", "PHP", "--version", "Debian's php-cli",
     .flags = "-dmemory_limit=-1 -ddisplay_errors=stderr -dlog_errors=0 -dshort_open_tag=1",
     .build = "{tool} {flags} -l {main}", .run = PHP " {main}",
     .driver = PHP " {file:driver.php} {mode} {main}", .has_driver = true,
     .own_steps = build_php, .is_script = true, .refuses_mark = true},

    {"Ruby", {".rb"}, 10, 512, &ruby_syntax,
     "", "ruby", "RUBY", "--version", "Debian's ruby",
     .build = "{tool} -W0 -c {main}",
     .run = "{tool} {main}", .run_environment = "RUBY_THREAD_VM_STACK_SIZE={half_stack}",
     .is_script = true},

    /* Its collector copies, and so needs room for everything twice. */
    {"Common Lisp", {".lisp", ".lsp", ".cl"}, 12, 512, &lisp_syntax,
     "", "sbcl", "SBCL", "--version", "Debian's sbcl",
     .build = "{tool} --script {file:syntax.lisp} {main}",
     .run = "{tool} --dynamic-space-size {twice_memory_mib}MB --control-stack-size {stack_mib}MB "
            "--script {main}",
     .is_script = true, .refuses_mark = true, .heap_full = "Heap exhausted"},
};
// clang-format on

const language *language_at(size_t index)
{
    return index < PG_COUNT(languages) ? &languages[index] : NULL;
}

const language *language_named(const char *name)
{
    const language *row = languages;
    while (strcmp(row->name, name) != 0)
        row++;
    return row;
}

void languages_describe(text *out)
{
    size_t line_start = out->size;
    text_add(out, "The languages are");
    for (size_t i = 0; i < PG_COUNT(languages); i++) {
        if (language_of(languages[i].extensions[0]) != &languages[i])
            continue; /* a stand-in */
        const bool wraps = out->size - line_start + strlen(languages[i].name) > HELP_WIDTH;
        line_start = wraps ? out->size : line_start;
        text_format(out, "%s%s%s", wraps ? "\n" : " ", languages[i].name,
                    i + 1 < PG_COUNT(languages) ? "," : ".");
    }
    text_add(out, " 'permgame languages' lists their toolchains.\n");
}

const char *extension_of(const char *path)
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
bool starts_like_a_program(const char *path)
{
    char start[4] = {0};
    CLEANUP(close_descriptor) int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return access(path, X_OK) == 0;
    return read(fd, start, sizeof start) > 0 &&
           (memcmp(start, "\177ELF", 4) == 0 || memcmp(start, "#!", 2) == 0);
}

static pg_status fail_unknown(const char *path, pg_error *error)
{
    CLEANUP(text_free) text known = {0};
    for (const language *row = languages; row < languages + PG_COUNT(languages); row++)
        if (language_of(row->extensions[0]) == row)
            text_format(&known, "%s%s", known.size > 0 ? " " : "", row->extensions[0]);
    pg_error_set(error, PG_BAD_INPUT, 0,
                 "%.300s: expected an executable or a source file (%s); for anything else, give "
                 "the command that runs it: -- PROGRAM ARG...",
                 path, text_string(&known));
    return PG_BAD_INPUT;
}

static bool read_at(int fd, void *into, size_t size, uint64_t offset)
{
    return pread(fd, into, size, (off_t)offset) == (ssize_t)size;
}

/* A relocatable program has the same ELF type, but names an interpreter or is marked as a PIE. */
bool is_shared_object(const char *path)
{
    CLEANUP(close_descriptor) int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    ElfW(Ehdr) file;
    ElfW(Phdr) segment;
    ElfW(Dyn) entry;
    bool shared = read_at(fd, &file, sizeof file, 0) && memcmp(&file, ELFMAG, SELFMAG) == 0 &&
                  file.e_type == ET_DYN && file.e_phentsize == sizeof segment;
    for (size_t i = 0; shared && i < file.e_phnum; i++) {
        shared = read_at(fd, &segment, sizeof segment, file.e_phoff + i * sizeof segment) &&
                 segment.p_type != PT_INTERP;
        for (size_t at = 0; shared && segment.p_type == PT_DYNAMIC && at < segment.p_filesz;
             at += sizeof entry)
            shared = read_at(fd, &entry, sizeof entry, segment.p_offset + at) &&
                     !(entry.d_tag == DT_FLAGS_1 && (entry.d_un.d_val & DF_1_PIE));
    }
    return shared || strcmp(extension_of(path), ".so") == 0;
}

/* Without loading it, for it may be any library that lies among the solutions. */
static pg_status check_for_plugin(const char *path, pg_error *error)
{
    CLEANUP(text_free) text content = {0};
    PG_TRY(file_read(path, PG_GIB, &content, error));
    if (memmem(text_string(&content), content.size, PLUGIN_SYMBOL, sizeof PLUGIN_SYMBOL))
        return PG_OK;
    return PG_FAIL(error, PG_BAD_INPUT,
                   "%s: found a shared library with no symbol " PLUGIN_SYMBOL
                   ", expected a plug-in or a program",
                   path);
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
    if (is_shared_object(path))
        return check_for_plugin(path, error);
    if (!starts_like_a_program(path))
        return fail_unknown(path, error);
    if (access(path, X_OK) != 0)
        return PG_FAIL(error, PG_BAD_INPUT, "%s: this program is not executable (try chmod +x)",
                       path);
    return PG_OK;
}
