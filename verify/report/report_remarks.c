#include "verify/report/report_remarks.h"

#include <math.h>

#include "process/words.h"

#define LONGER_RUN_FACTOR 10
#define LONGER_RUN_SECONDS 600

/* The cases that passed are the first of the plan, so they tell which files are through. */
void report_add_inputs(report *r, const request *asked, const plan *p)
{
    if (asked->inputs.count == 0 || r->shard.count > 1 || asked->checkpoint)
        return;
    const uint64_t passed = tally_cases(&r->tally);
    uint64_t before = 0;
    r->inputs = allocate(p->segment_count, sizeof *r->inputs);
    for (size_t i = 0; i < p->segment_count; i++) {
        const segment *s = &p->segments[i];
        const char *path = plan_path(p, s);
        const bool failed =
            r->finding && r->finding_index >= before && r->finding_index < before + s->count;
        before += s->count;
        const char *result = failed             ? verdict_name(r->verdict)
                             : passed >= before ? verdict_name(VERDICT_PASS)
                                                : "not reached";
        if (path) {
            report_input *added = &r->inputs[r->input_count++];
            *added = (report_input){.cases = s->count, .exact = s->exact, .result = result};
            text_add(&added->file, path);
        }
    }
}

static void add_longer_run(report *r, const request *asked, const subject_traits *about)
{
    CLEANUP(text_free) text words = {0}, line = {0};
    WORDS_ADD(&words, "check", "--time");
    WORDS_FORMAT(&words, "%.0f", fmax(LONGER_RUN_SECONDS, LONGER_RUN_FACTOR * asked->seconds));
    WORDS_ADD(&words, "--seed", "random");
    add_replay_command(&words, &asked->settings, &about->operands, &line);
    report_set_field(r, "longer_run", string_of(line.bytes));
}

/* The pass is true of the limit that the user gave. */
static void warn_of_judge(report *r, const subject_traits *about)
{
    if (about->settings.time_rule != TIME_AS_GIVEN || about->judge_seconds == 0 ||
        r->tally.slowest <= about->judge_seconds)
        return;
    text_format(&r->warnings, "the slowest batch took %s, and the judge allows %s only %g s.",
                format_seconds(r->tally.slowest).chars, about->language, about->judge_seconds);
    text_add_item(&r->warnings, "");
}

void report_add_remarks(report *r, const request *asked, const subject *who)
{
    if (r->finding || !r->complete || tally_cases(&r->tally) == 0)
        return;
    const subject_traits *about = subject_about(who);
    add_longer_run(r, asked, about);
    warn_of_judge(r, about);
}
