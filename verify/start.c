#include "verify/start.h"

#include <inttypes.h>

#include "game/random.h"
#include "support/messages.h"
#include "verify/plan/limit_cases.h"
#include "verify/plan/plan_json.h"
#include "verify/plan/plan_match.h"
#include "verify/plan/planner.h"
#include "verify/report/checkpoint.h"
#include "verify/report/report_json.h"
#include "verify/run/sweep.h"

static int add_to_hash(const char *bytes, size_t size, void *hash)
{
    *(uint64_t *)hash = pg_hash_bytes(*(uint64_t *)hash, bytes, size);
    return 0;
}

static pg_status make_fresh_plan(const request *asked, plan *p, json_t **json, uint64_t *hash,
                                 pg_error *error)
{
    PG_TRY(plan_for_solvers(asked, p, error));
    *json = plan_json(p);
    *hash = 0;
    json_dump_callback(*json, add_to_hash, hash, 0);
    return PG_OK;
}

static pg_status adopt_plan(const request *asked, const report *stored, plan *p, report *r,
                            pg_error *error)
{
    if (!json_equal(stored->plan, r->plan))
        PG_TRY(plan_restore(asked, stored->plan, p, error));
    json_decref(r->plan);
    r->plan = json_incref(stored->plan);
    return PG_OK;
}

static pg_status resume(const request *asked, const report *saved, plan *p, report *r,
                        pg_error *error)
{
    const char *difference = asked->stored_plan ? plan_difference(r->plan, saved->plan)
                                                : plan_mismatch(asked, r->plan, saved->plan);
    if (saved->shard.index != r->shard.index || saved->shard.count != r->shard.count)
        difference = "shard";
    if (difference)
        return PG_FAIL(error, PG_BAD_INPUT,
                       "found the checkpoint of another plan: they differ in the %s", difference);
    PG_TRY(adopt_plan(asked, saved, p, r, error));
    r->tally = saved->tally;
    r->chunks_done = saved->chunks_done;
    r->seconds = saved->seconds;
    text_add_bytes(&r->warnings, saved->warnings.bytes, saved->warnings.size);
    say("resuming from %s: its %s cases are not run again", asked->checkpoint,
        format_count(tally_cases(&saved->tally)).chars);
    return PG_OK;
}

typedef struct stored_reports {
    report named; /* by --plan */
    report saved; /* the checkpoint */
} stored_reports;

static pg_status load_stored(request *asked, stored_reports *stored, pg_error *error)
{
    if (asked->checkpoint)
        PG_TRY(checkpoint_load(asked->checkpoint, &stored->saved, error));
    if (stored->saved.plan && asked->seed.drawn) /* the same command must mean the same plan */
        asked->seed.value = stored->saved.seed;
    if (asked->seed.drawn)
        say("seed %" PRIu64, asked->seed.value);
    if (asked->stored_plan) {
        PG_TRY(report_load(asked->stored_plan, &stored->named, error));
        asked->seed.value = stored->named.seed;
    }
    return PG_OK;
}

static pg_status choose_plan(request *asked, stored_reports *stored, plan *p, report *r,
                             uint64_t *fresh_plan_hash, pg_error *error)
{
    PG_TRY(request_check_outputs(asked, NULL, error));
    PG_TRY(load_stored(asked, stored, error));
    report_start(r, asked);
    PG_TRY(make_fresh_plan(asked, p, &r->plan, fresh_plan_hash, error));
    if (asked->stored_plan) {
        if (adopt_plan(asked, &stored->named, p, r, error) != PG_OK) {
            error_in_file(error, asked->stored_plan);
            return error->status;
        }
        text_clear(&r->options);
        text_add(&r->options, text_string(&stored->named.options));
    }
    if (stored->saved.plan && resume(asked, &stored->saved, p, r, error) != PG_OK)
        return checkpoint_refuse(asked->checkpoint, error);
    return PG_OK;
}

pg_status start_run(request *asked, plan *p, report *r, uint64_t *fresh_plan_hash, pg_error *error)
{
    stored_reports stored = {0};
    const pg_status status = choose_plan(asked, &stored, p, r, fresh_plan_hash, error);
    report_free(&stored.named);
    report_free(&stored.saved);
    PG_TRY(status);
    for (size_t i = 0; i < p->subjects.count; i++)
        report_add_subject(r, p->subjects.items[i]);
    PG_TRY(plan_fit_memory(p, pg_memory_available(), &r->warnings, error));
    return sweep_admit(p, error);
}

pg_status start_follower(const request *asked, const json_t *leader_plan, uint64_t fresh_plan_hash,
                         plan *p, pg_error *error)
{
    json_t *fresh = NULL;
    uint64_t hash;
    pg_status status = make_fresh_plan(asked, p, &fresh, &hash, error);
    if (status == PG_OK && hash != fresh_plan_hash)
        status = PG_FAIL(error, PG_BAD_INPUT,
                         "the ranks have different plans: give each the same options, files and "
                         "release, and on mixed processors --isa best");
    if (status == PG_OK && !json_equal(fresh, leader_plan))
        status = plan_restore(asked, leader_plan, p, error);
    json_decref(fresh);
    text warning = {0};
    if (status == PG_OK)
        status = plan_fit_memory(p, pg_memory_available(), &warning, error);
    if (warning.size > 0)
        say("on one rank, %s", warning.bytes);
    text_free(&warning);
    return status == PG_OK ? sweep_admit(p, error) : status;
}
