/* clang ships libFuzzer as a static library, so we first link that into a shared one. */
#include "fuzz/command/libfuzzer.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "process/process.h"
#include "process/temporary.h"

#define BUILTINS "libclang_rt.builtins"
#define LIBFUZZER "libclang_rt.fuzzer_no_main"

typedef struct loader {
    const char *clang;
    process_result run;
    text archive;
    text library;
} loader;

static pg_status run_clang(loader *l, const char *const *argv, pg_error *error)
{
    const pg_status status = process_run(&(process_request){.argv = argv}, &l->run, error);
    if (status == PG_BAD_INPUT)
        return PG_FAIL(error, PG_SYSTEM,
                       "cannot run %.200s, which has the libFuzzer that fuzzing needs: install it "
                       "(on Debian, clang and libclang-rt-dev), or name it in CLANG",
                       l->clang);
    if (status != PG_OK || process_succeeded(&l->run))
        return status;
    CLEANUP(text_free) text said = {0};
    text_add_printable(&said, text_string(&l->run.stderr_text), l->run.stderr_text.size);
    return PG_FAIL(error, PG_SYSTEM, "%.100s cannot provide libFuzzer: %.300s", l->clang,
                   text_string(&said));
}

/*
 * clang does not tell where libFuzzer is, but it does print the path of its library of builtins.
 * The two lie in one folder, and their names differ only in that word.
 */
static pg_status find_archive(loader *l, pg_error *error)
{
    const char *argv[] = {l->clang, "--rtlib=compiler-rt", "-print-libgcc-file-name", NULL};
    PG_TRY(run_clang(l, argv, error));
    const char *path = text_string(&l->run.output);
    const char *name = strstr(path, BUILTINS);
    if (name) {
        const char *end = name + strlen(BUILTINS);
        text_format(&l->archive, "%.*s" LIBFUZZER "%.*s", (int)(name - path), path,
                    (int)strcspn(end, "\n"), end);
    }
    if (name && access(l->archive.bytes, R_OK) == 0)
        return PG_OK;
    return PG_FAIL(error, PG_SYSTEM,
                   "%.200s has no libFuzzer (" LIBFUZZER
                   "): install it (on Debian, libclang-rt-dev)",
                   l->clang);
}

static pg_status load(loader *l, libfuzzer *loaded, pg_error *error)
{
    PG_TRY(find_archive(l, error));
    PG_TRY(temporary_directory_create(&l->library, error));
    text_add(&l->library, "/libfuzzer.so");
    const char *argv[] = {l->clang,
                          "--driver-mode=g++",
                          "-shared",
                          "-pthread",
                          "-o",
                          l->library.bytes,
                          "-Wl,--whole-archive",
                          l->archive.bytes,
                          "-Wl,--no-whole-archive",
                          NULL};
    PG_TRY(run_clang(l, argv, error));

    void *library = dlopen(l->library.bytes, RTLD_NOW);
    if (library) { /* POSIX's way from dlsym() to a function */
        *(void **)&loaded->add_counters = dlsym(library, "__sanitizer_cov_8bit_counters_init");
        *(void **)&loaded->mutate = dlsym(library, "LLVMFuzzerMutate");
        *(void **)&loaded->run = dlsym(library, "LLVMFuzzerRunDriver");
    }
    if (library && loaded->add_counters && loaded->mutate && loaded->run)
        return PG_OK;
    return PG_FAIL(error, PG_SYSTEM,
                   "cannot load libFuzzer, which must be from clang 12 or later: %.300s",
                   dlerror());
}

pg_status libfuzzer_load(libfuzzer *loaded, pg_error *error)
{
    const char *named = getenv("CLANG");
    loader l = {named && named[0] ? named : "clang"};
    const pg_status status = load(&l, loaded, error);
    process_result_free(&l.run);
    text_free(&l.archive);
    text_free(&l.library);
    return status;
}
