#include "compare/inputs.h"

#include <string.h>

#include "support/interrupt.h"
#include "timing/shape.h"

static pg_perm smallest_case = {2, {2, 1}};

const input_kind start_up_input = {INPUT_START_UP, "start-up",
                                   .file = &(const case_list){.cases = &smallest_case, .count = 1}};

/* The rows that follow the uniform ones by default. */
static input_kind *add_secondary(size_range sizes, input_kind *next)
{
    const unsigned n = sizes.max, small = (n + 1) / 2;
    for (size_t i = 0; i < pg_family_count(); i++) {
        const pg_family *family = pg_family_at(i);
        if (family != pg_family_find(DEFAULT_FAMILY) && pg_family_min_n(family) <= n)
            *next++ = (input_kind){INPUT_FAMILY, pg_family_name(family), n};
    }
    if (small >= PG_JUDGE_MIN_N && small < sizes.min)
        *next++ = (input_kind){INPUT_FAMILY, DEFAULT_FAMILY, small};
    if (n > PG_JUDGE_MIN_N) {
        *next++ = (input_kind){INPUT_BATCH, "repeated", n, .content = BATCH_REPEATS};
        *next++ = (input_kind){INPUT_BATCH, "related", n, .content = BATCH_RELATIVES};
    }
    *next++ = start_up_input;
    return next;
}

size_t inputs_list(const method_options *options, unsigned usual_n, input_kind *kinds)
{
    if (options->input) {
        *kinds = (input_kind){INPUT_FILE, basename(options->input), .primary = true,
                              .file = &options->input_cases};
        return 1;
    }
    const size_range sizes = options->sizes.min ? options->sizes : (size_range){usual_n, usual_n};
    const uint64_t families =
        options->families ? options->families : family_bit(pg_family_find(DEFAULT_FAMILY));
    input_kind *next = kinds;
    for (size_t i = 0; i < pg_family_count(); i++)
        for (unsigned n = sizes.min; n <= sizes.max && (families >> i & 1); n++)
            *next++ = (input_kind){INPUT_FAMILY, pg_family_name(pg_family_at(i)), n, true};
    return (size_t)((options->families ? next : add_secondary(sizes, next)) - kinds);
}

void input_add_name(const input_kind *kind, text *out)
{
    text_format(out, "run/%s", kind->name);
    if (kind->n > 0)
        text_format(out, "/%u", kind->n);
}

static pg_status draw_batch(const input_kind *kind, uint64_t seed, case_list *input,
                            pg_error *error)
{
    case_source source = {.random = {seed}, .error = error};
    PG_TRY(pg_context_create(&(pg_options){.should_stop = interrupt_should_stop}, &source.context,
                             error));
    /* The relatives of a case include its children and its parents. */
    const size_range sizes = {kind->n - (kind->content == BATCH_RELATIVES), kind->n};
    const pg_status status = batch_make(&source, (batch_recipe){kind->content, BATCH_AS_MADE},
                                        sizes, input->cases, input->count);
    pg_context_destroy(source.context);
    return status;
}

pg_status input_draw(const input_kind *kind, input_part part, case_list *input, pg_error *error)
{
    const uint64_t seed = part.seed.given ? part.seed.value : WORKLOAD_SEED;
    input->count = kind->file ? kind->file->count : part.count;
    input->cases = reallocate(input->cases, input->count, sizeof *input->cases);
    if (kind->file) {
        memcpy(input->cases, kind->file->cases, input->count * sizeof *input->cases);
        return PG_OK;
    }
    if (kind->source == INPUT_BATCH)
        return draw_batch(kind, pg_hash(seed, part.first), input, error);
    return draw_cases((pg_draw){pg_family_find(kind->name), kind->n, seed, part.first},
                      input->cases, input->count, error);
}
