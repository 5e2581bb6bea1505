/*
 * libpermgame: solvers for the permutation game.
 *
 * Alice and Bob take turns deleting one entry of a permutation, Alice first. Whoever leaves an
 * increasing sequence wins. A position that is increasing at the start is Bob's.
 *
 *     pg_context *context;
 *     pg_error error;
 *     pg_winner winner;
 *     const pg_perm position = {4, {4, 2, 3, 1}};
 *
 *     if (pg_context_create(NULL, &context, &error) != PG_OK ||
 *         pg_solve(context, &position, &winner, &error) != PG_OK)
 *         puts(error.message);
 *     else
 *         puts(pg_winner_name(winner));
 *     pg_context_destroy(context);
 *
 * Failure. A function that can fail returns a pg_status, and describes the failure in its last
 * argument unless that is NULL. The library never prints or exits. A context stays usable after
 * a failure.
 *
 * Threads. The library has no mutable global state but the CPU's features, which it caches once.
 * A context or a reader serves one thread at a time; everything else may be called from any.
 *
 * Compatibility. In every struct of options, zero means the default, so set fields by name and
 * leave the rest. Enumerations and tables only grow.
 */
#ifndef PERMGAME_PERMGAME_H
#define PERMGAME_PERMGAME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A shared library exports what is declared here, and a plug-in its permgame_plugin. */
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

#define PG_VERSION "0.4.0"

/* The PG_VERSION of the library that was linked. */
const char *pg_version(void);

/* ---- Errors ------------------------------------------------------------------------------- */

typedef enum pg_status {
    PG_OK = 0,
    PG_BAD_INPUT,   /* not a permutation, a malformed file, an unknown name */
    PG_TOO_LARGE,   /* past a fixed limit, such as a solver's largest n */
    PG_NO_MEMORY,   /* more memory than the process may have; the message names the amount */
    PG_SYSTEM,      /* the system refused a thread, a read or a write */
    PG_INTERRUPTED, /* the caller asked to stop */
} pg_status;

typedef struct pg_error {
    pg_status status;
    uint64_t line;     /* where in the input, from 1; 0 when the fault has no place */
    uint64_t column;   /* in characters, from 1 */
    char message[512]; /* what was found and what was expected, without the place */
} pg_error;

/* ---- Positions ---------------------------------------------------------------------------- */

#define PG_MAX_N 36      /* the largest position */
#define PG_MAX_RANK_N 20 /* the largest whose rank fits 64 bits */

/* The numbers 1 to n in some order, for 1 <= n <= PG_MAX_N. Entries from n on are ignored. */
typedef struct pg_perm {
    uint8_t n;
    uint8_t entries[PG_MAX_N];
} pg_perm;

typedef enum pg_winner {
    PG_BOB = 0,   /* the player who moves second */
    PG_ALICE = 1, /* the player to move */
} pg_winner;

/* "Alice" or "Bob". */
const char *pg_winner_name(pg_winner winner);

/* PG_OK when `perm` is a permutation. The three functions after this one rely on that. */
pg_status pg_perm_validate(const pg_perm *perm, pg_error *error);

bool pg_perm_equal(const pg_perm *a, const pg_perm *b);
bool pg_perm_is_increasing(const pg_perm *perm);

/* The position after deleting entries[index], renumbered from 1. Needs n >= 2 and index < n. */
pg_perm pg_perm_delete(const pg_perm *perm, unsigned index);

/* n!, or 0 past PG_MAX_RANK_N. */
uint64_t pg_factorial(unsigned n);

/* The lexicographic rank, from 0 (increasing) to n! - 1 (decreasing), and its inverse. */
pg_status pg_rank(const pg_perm *perm, uint64_t *rank, pg_error *error);
pg_status pg_unrank(unsigned n, uint64_t rank, pg_perm *perm, pg_error *error);

/* ---- Instruction sets --------------------------------------------------------------------- */

typedef enum pg_isa {
    PG_ISA_BEST = 0, /* the widest that is available */
    PG_ISA_SCALAR,   /* 64-bit words */
    PG_ISA_SSE2,     /* 128 bits */
    PG_ISA_NEON,     /* 128 bits */
    PG_ISA_AVX2,     /* 256 bits */
    PG_ISA_AVX512,   /* 512 bits, with VBMI2: from Ice Lake and Zen 4 on */
} pg_isa;

/* "best", "scalar", "sse2", "neon", "avx2" or "avx512"; NULL for any other value. */
const char *pg_isa_name(pg_isa isa);

/*
 * Whether this build and this CPU have `isa`. When the environment variable PERMGAME_ISA holds
 * one of the names above, nothing wider than that is available.
 */
bool pg_isa_available(pg_isa isa);

/* What PG_ISA_BEST stands for. */
pg_isa pg_isa_best(void);

/* ---- Solvers ------------------------------------------------------------------------------ */

/* One of several implementations. Solvers are constant and are never freed. */
typedef struct pg_solver pg_solver;

size_t pg_solver_count(void);
const pg_solver *pg_solver_at(size_t index);       /* NULL past the last */
const pg_solver *pg_solver_find(const char *name); /* NULL if there is none */

const char *pg_solver_name(const pg_solver *solver);
const char *pg_solver_method(const pg_solver *solver); /* one line for people */
unsigned pg_solver_max_n(const pg_solver *solver);

/* Whether the solver has a kernel for each instruction set, rather than one for all. */
bool pg_solver_is_vectorized(const pg_solver *solver);

/*
 * Roughly the nanoseconds that `count` cases of size n take: good for planning, and the same on
 * every machine. A NULL solver stands for the fastest.
 */
double pg_solver_cost(const pg_solver *solver, unsigned n, uint64_t count);

/* ---- Solving ------------------------------------------------------------------------------ */

/* A choice of solver, with the memory that it works in and whatever it remembers. */
typedef struct pg_context pg_context;

typedef struct pg_options {
    const pg_solver *solver; /* NULL: the fastest for each size and batch */
    pg_isa isa;
    unsigned threads;      /* for large batches and large cases; 0 and 1 start no thread */
    uint64_t memory_limit; /* bytes for one case or for tables; 0: what the process may have */
    uint64_t table_memory; /* bytes for tables; 0: 128 MiB, which reaches n = 12 */

    /*
     * A context, perhaps another thread's, to share read-only tables with. Siblings also wait for
     * one another rather than run out of memory together. They may be destroyed in any order.
     */
    const pg_context *sibling;

    /* Polled during long work, from any of the threads; true ends it with PG_INTERRUPTED. */
    bool (*should_stop)(void *user);
    void *user;
} pg_options;

/* `options` may be NULL. On failure *context is NULL. */
pg_status pg_context_create(const pg_options *options, pg_context **context, pg_error *error);

/* Accepts NULL. */
void pg_context_destroy(pg_context *context);

/* Forgets what earlier cases left behind. Shared read-only tables stay. */
void pg_context_reset(pg_context *context);

/* The bytes of working memory that the context holds or last borrowed, with its tables. */
uint64_t pg_context_memory(const pg_context *context);

/*
 * PG_OK when the context can take a case of size n now; otherwise PG_TOO_LARGE or PG_NO_MEMORY.
 * Memory is judged by the free memory, the cgroups and the resource limits of the process. The
 * solving functions make the same check before they start on a size. `gambit`, the automatic choice
 * for large n, learns only as it goes how much a case needs. So it is always admitted, and a
 * solving function can still return PG_NO_MEMORY.
 */
pg_status pg_context_admit(const pg_context *context, unsigned n, pg_error *error);

pg_status pg_solve(pg_context *context, const pg_perm *position, pg_winner *winner,
                   pg_error *error);

/*
 * Solves `count` cases of any sizes. Thousands at a time are several times faster than one by
 * one. After a failure, `winners` holds nothing of use.
 */
pg_status pg_solve_batch(pg_context *context, const pg_perm *cases, size_t count,
                         pg_winner *winners, pg_error *error);

/* Sets bit i of *moves when deleting entries[i] wins. An increasing position has no moves. */
pg_status pg_winning_moves(pg_context *context, const pg_perm *position, uint64_t *moves,
                           pg_error *error);

/*
 * The index of a good entry to delete: a winning one if there is any, and one that ends the game
 * if possible. In a lost position, one that does not let the opponent end it at once, if
 * possible. PG_BAD_INPUT for an increasing position.
 */
pg_status pg_best_move(pg_context *context, const pg_perm *position, unsigned *index,
                       pg_error *error);

/* ---- Plug-ins ----------------------------------------------------------------------------- */

#define PG_PLUGIN_VERSION 1

/*
 * A solver of your own, which the permgame program takes wherever a solver is named. Its file
 * defines `const pg_plugin permgame_plugin`, and needs this header but not the library.
 */
typedef struct pg_plugin {
    unsigned version; /* PG_PLUGIN_VERSION */
    const char *name;
    unsigned max_n;
    size_t state_size; /* zeroed bytes for each thread, kept between calls; may be 0 */

    /* Answers valid cases of one size. Called from several threads at once, each with its state. */
    void (*solve)(void *state, const pg_perm *cases, size_t count, pg_winner *winners);
} pg_plugin;

extern const pg_plugin permgame_plugin;

/* ---- Generating --------------------------------------------------------------------------- */

/* A kind of input, such as "uniform" or "nearly-sorted". Constant, and never freed. */
typedef struct pg_family pg_family;

size_t pg_family_count(void);
const pg_family *pg_family_at(size_t index);       /* NULL past the last */
const pg_family *pg_family_find(const char *name); /* NULL if there is none */

const char *pg_family_name(const pg_family *family);
const char *pg_family_description(const pg_family *family);

/* The family has members of every size from this one to PG_MAX_N. */
unsigned pg_family_min_n(const pg_family *family);

/* Names one case. The same draw gives the same permutation on every platform. */
typedef struct pg_draw {
    const pg_family *family; /* NULL: uniform */
    unsigned n;
    uint64_t seed;
    uint64_t index;
} pg_draw;

/*
 * The result is never increasing, unless n is 1. Only the family "balanced" uses the context, to
 * learn winners; for the others it may be NULL.
 */
pg_status pg_generate(pg_context *context, const pg_draw *draw, pg_perm *perm, pg_error *error);

/* ---- The judge format --------------------------------------------------------------------- */

/*
 * The number of cases T, then for each case its size n and a row of n values. A row lies on one
 * line, with n before it or alone on the line above. A whole input on one line, or with one
 * number on every line, is read as a stream of numbers. The text is UTF-8, or else UTF-16 or
 * UTF-32 with a byte-order mark; line ends, blank lines, spaces, commas, semicolons and brackets
 * make no difference.
 */
typedef struct pg_reader pg_reader;

#define PG_JUDGE_MAX_CASES 100
#define PG_JUDGE_MIN_N 2
#define PG_JUDGE_MAX_N 15

typedef struct pg_reader_options {
    /*
     * Stores up to `capacity` bytes and their number, which is 0 only at the end. Returns 0, or
     * an errno value. When `read` is NULL, the input is the `size` bytes at `bytes`, which must
     * outlive the reader.
     */
    int (*read)(void *user, void *buffer, size_t capacity, size_t *size);
    void *user;
    const void *bytes;
    size_t size;

    bool strict;             /* the judge's limits, two lines a case, and no increasing start */
    unsigned max_n;          /* refuse larger cases; 0: PG_MAX_N */
    const char *max_n_owner; /* whose limit that is, for messages; must outlive the reader */
} pg_reader_options;

/* On failure *reader is NULL. A reader's memory does not grow with its input. */
pg_status pg_reader_create(const pg_reader_options *options, pg_reader **reader, pg_error *error);

/* Accepts NULL. */
void pg_reader_destroy(pg_reader *reader);

/*
 * Reads up to `capacity` cases, which must be at least 1. PG_OK with a *count of 0 is the end of
 * a sound input. The cases before a fault come first, with PG_OK; every later call returns the
 * fault, with its line and column.
 */
pg_status pg_reader_read(pg_reader *reader, pg_perm *cases, size_t capacity, size_t *count,
                         pg_error *error);

/* Reads one permutation without its size, such as "4 2 3 1" or "[4,2,3,1]". */
pg_status pg_parse_perm(const char *text, pg_perm *perm, pg_error *error);

#define PG_CASE_TEXT_SIZE (3 * PG_MAX_N + 4)

/* Writes a valid case as the judge's two lines, and a NUL. Returns the length without the NUL. */
size_t pg_format_case(const pg_perm *perm, char text[PG_CASE_TEXT_SIZE]);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif
