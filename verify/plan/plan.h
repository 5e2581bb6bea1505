/*
 * A plan is a list of segments, each cut into numbered chunks of cases.
 *
 * A chunk is a pure function of the plan and its number, and so is who sees which of its cases.
 * Threads, shards, checkpoints and MPI are only ways to hand out the numbers.
 */
#ifndef PERMGAME_VERIFY_PLAN_H
#define PERMGAME_VERIFY_PLAN_H

#include "judge/batches.h"
#include "subject/references.h"
#include "support/cases.h"
#include "verify/plan/request.h"

/* One context answers a chunk. Only those that are meant to fill its caches are this long. */
#define MAX_CHUNK 131072
#define USUAL_CHUNK 16384
#define ENDLESS UINT64_MAX

typedef enum segment_kind {
    SEGMENT_RANKS,    /* a range of ranks of one size */
    SEGMENT_RANDOM,   /* seeded draws, over sizes and families in turn */
    SEGMENT_LISTED,   /* the cases of a file */
    SEGMENT_BATCHES,  /* each chunk is made as a whole, to a recipe; for check alone */
    SEGMENT_FEW_RUNS, /* seeded draws that the solver `runs` can answer, over sizes in turn */
    SEGMENT_KINDS,
} segment_kind;

/* Who sees the cases of one size in a segment. */
typedef struct share {
    uint64_t strides[MAX_SUBJECTS]; /* a subject sees one case in so many; 0 for none */
    uint64_t facts_stride;
    size_t facts_subject;
} share;

typedef struct segment {
    segment_kind kind;
    size_range sizes;
    uint64_t families; /* as in a request, but never 0 */
    uint64_t first;    /* rank, or place in the plan's list */
    uint64_t count;
    uint64_t chunk_size;
    share *shares;       /* by size; plan_add() makes them */
    batch_recipe recipe; /* of a segment of batches */
    unsigned core_n;     /* of a segment of few runs; see few_runs below */
    bool scattered; /* its ranks come out of order, so that a part is a fair sample; for check alone
                     */
    bool saved;     /* an earlier finding, which is not counted as coverage */
    size_t path_at; /* of a listed segment: where the name of its file starts in the plan's paths */
    bool exact;     /* ... and whether the judge could have sent that file, byte for byte */
    bool rewritten; /* what a program gets differs from the file */
    input_ending ending; /* ... and how that file ends */
} segment;

typedef struct plan {
    uint64_t seed;
    bool thorough;
    bool legal_only; /* no case is increasing, unless a file or --n 1 asked for it */

    subject_list subjects;
    bool borrows_subjects; /* they are not the plan's to close */

    segment *segments;
    size_t segment_count;
    size_t repeated; /* so many of the last segments repeat for ever, with new draws */
    case_list listed;
    text paths; /* a list: the files that the listed cases come from */

    uint64_t required_chunks; /* a run that stops before these are done has no verdict */
    double seconds;           /* when to stop, or 0 */
    bool finish_required;     /* ... but not before the required chunks */
    bool seconds_are_extra;   /* ... and counting from when the last of those is handed out */
} plan;

typedef struct chunk {
    const segment *segment;
    uint64_t seed;
    uint64_t offset; /* of its first case in the segment, counting earlier repeats */
    size_t count;
    uint64_t index; /* of its first case in the plan */
} chunk;

void plan_free(plan *p);

/* Appends a segment whose cases nobody sees yet, and returns it; or NULL, if it is empty. */
segment *plan_add(plan *p, segment added);

void plan_drop_segments(plan *p);

/* The file that a listed segment comes from; NULL for any other segment. */
const char *plan_path(const plan *p, const segment *s);

/* ENDLESS if segments repeat. */
uint64_t plan_chunk_count(const plan *p);

/* For number < plan_chunk_count(). */
chunk plan_chunk(const plan *p, uint64_t number);

/*
 * Makes the chunk's cases. turns[i] counts the earlier cases that compete with case i for a share:
 * a subject sees the case when that is a multiple of its stride.
 */
pg_status plan_cases(const plan *p, const chunk *c, pg_context *context, pg_perm *cases,
                     uint64_t *turns, pg_error *error);

/* Those of the mask that have members of size n. */
uint64_t families_at(uint64_t families, unsigned n);

/* The families of a size take turns. Returns the one whose turn it is, as a mask. */
uint64_t family_of_turn(uint64_t families, uint64_t turn);

/* The largest size of which that subject sees any case; 0 if it sees none. */
unsigned plan_largest_size_for(const plan *p, size_t who);

/* For a plan that has no subjects yet. It borrows these. */
void plan_give_all_cases_to(plan *p, const subject *const *subjects, size_t count);

static inline bool stride_takes(uint64_t stride, uint64_t turn)
{
    return stride == 1 || (stride > 1 && turn % stride == 0);
}

/* ---- Cases of any size whose winner the solver `runs` knows at once -------------------------- */

typedef struct few_runs {
    unsigned n;
    unsigned core_n; /* any entries before the last so many invert with nothing */
    uint64_t seed;
    uint64_t turn;
} few_runs;

/*
 * If a few attempts can find one, an even turn gives a case that Bob wins and an odd turn one that
 * Alice wins. A solver that misjudges positions at random mostly says Alice, and one that overlooks
 * moves says Bob, so each turn shows a fault that the other hides.
 */
pg_perm few_runs_draw(const few_runs *draw);

#endif
