#include "verify/engine.h"

#include <inttypes.h>
#include <stdlib.h>

#include "game/random.h"
#include "support/interrupt.h"
#include "support/messages.h"
#include "verify/finding/inquiry.h"
#include "verify/plan/planner.h"
#include "verify/report/checkpoint.h"
#include "verify/report/report_json.h"
#include "verify/run/sweep.h"

typedef struct engine {
    request *asked;
    const cluster *peers;
    plan plan;
    report report;
    report saved; /* from the checkpoint */
    ledger *ledger;
} engine;

static pg_status make_plan(engine *e, pg_error *error)
{
    const request *asked = e->asked;
    PG_TRY((asked->program.argv ? plan_for_program : plan_for_solvers)(asked, &e->plan, error));
    PG_TRY(sweep_admit(&e->plan, error));
    return report_start(&e->report, asked, &e->plan, error);
}

static int hash_dumped(const char *bytes, size_t size, void *hash)
{
    *(uint64_t *)hash = pg_hash_bytes(*(uint64_t *)hash, bytes, size);
    return 0;
}

static uint64_t plan_hash(const engine *e)
{
    uint64_t hash = 0;
    json_dump_callback(e->report.plan, hash_dumped, &hash, JSON_SORT_KEYS);
    return hash;
}

static pg_status prepare(engine *e, pg_error *error)
{
    request *asked = e->asked;
    PG_TRY(request_check_outputs(asked, asked->program.argv, error));
    if (asked->checkpoint)
        PG_TRY(checkpoint_load(asked->checkpoint, &e->saved, error));
    if (e->saved.plan && asked->seed.drawn) /* the same command must mean the same plan */
        asked->seed.value = e->saved.seed;
    if (asked->seed.drawn)
        say("seed %" PRIu64, asked->seed.value);
    PG_TRY(make_plan(e, error));
    if (e->saved.plan)
        PG_TRY(checkpoint_resume(asked->checkpoint, &e->saved, &e->report, error));
    interrupt_catch();
    return ledger_open(&e->plan, &e->report, asked->checkpoint, &e->ledger, error);
}

static pg_status follow_up(engine *e, pg_error *error)
{
    finding *found = NULL;
    pg_status status =
        inquire(e->asked, &e->plan, e->ledger->suspicious, &e->report.tally, &found, error);
    if (status == PG_OK)
        status = finding_publish(found, e->asked, &e->report, error);
    finding_destroy(found);
    return status;
}

static int lead(engine *e)
{
    pg_error error = {PG_OK};
    const bool ready = prepare(e, &error) == PG_OK;
    if (e->peers)
        e->peers->brief(&(briefing){ready, e->asked->seed.value, ready ? plan_hash(e) : 0});
    if (!ready)
        return say_error(&error);

    const sweep work = {&e->plan, e->asked->threads, ledger_exchange, e->ledger,
                        e->peers ? e->peers->serve : NULL};
    if (sweep_run(&work, &error) != PG_OK)
        return say_error(&error);
    if (ledger_settle(e->ledger, &error) == PG_BAD_INPUT) /* such as no program of that name */
        return say_error(&error);
    if (e->ledger->suspicious)
        follow_up(e, &error);
    return report_conclude(&e->report, e->asked, &error);
}

/* Whatever goes wrong here is the leader's to report. */
static int follow(engine *e)
{
    briefing news = {0};
    e->peers->brief(&news);
    if (!news.go)
        return EXIT_PASS;
    e->asked->seed.value = news.seed;
    interrupt_catch();

    chunk_result failure = {0};
    pg_status status = make_plan(e, &failure.error);
    if (status == PG_OK && plan_hash(e) != news.plan_hash)
        status = PG_FAIL(&failure.error, PG_BAD_INPUT,
                         "the ranks have different plans: give each the same options, files and "
                         "release, and on mixed processors --isa best");
    if (status == PG_OK)
        status =
            sweep_run(&(sweep){&e->plan, e->asked->threads, e->peers->exchange}, &failure.error);
    if (status != PG_OK)
        e->peers->exchange(NULL, &failure);
    return EXIT_PASS;
}

int engine_run(request *asked, const cluster *peers)
{
    pg_error error;
    engine *e = calloc(1, sizeof *e);
    bool leader = true;
    pg_status status = e ? PG_OK : PG_FAIL_MEMORY(&error);
    if (status == PG_OK && peers)
        status = peers->join(&leader, &error);
    if (status != PG_OK) {
        free(e);
        return say_error(&error);
    }
    e->asked = asked;
    e->peers = peers;
    const int code = leader ? lead(e) : follow(e);
    if (peers)
        peers->leave();
    ledger_close(e->ledger);
    report_free(&e->saved);
    report_free(&e->report);
    plan_free(&e->plan);
    free(e);
    return code;
}
