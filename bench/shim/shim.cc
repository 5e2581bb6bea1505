#include "shim.h"

#include <cstdio>
#include <cstring>
#include <memory>
#include <new>
#include <ostream>
#include <streambuf>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>

namespace
{

/* Thrown through Google Benchmark, which has no other way to be stopped. */
struct stop {
    shim_outcome outcome;
};

struct silent_reporter : benchmark::BenchmarkReporter {
    bool ReportContext(const Context & /*context*/) override
    {
        return true;
    }
    void ReportRuns(const std::vector<Run> & /*runs*/) override
    {
    }
};

/* A stream that hands each whole line to a function. */
class line_stream : std::streambuf, public std::ostream
{
    void (*take)(const char *line);
    std::string line;

    int overflow(int c) override
    {
        line += static_cast<char>(c);
        if (c == '\n') {
            take(line.c_str());
            line.clear();
        }
        return c;
    }

  public:
    explicit line_stream(void (*taker)(const char *line)) : std::ostream(this), take(taker)
    {
    }
};

/*
 * Leaves out the warning that Debian's build of the library is a debug build. That is about the
 * library's own code, which is not timed, and users take it to be theirs.
 */
void print_message(const char *line)
{
    if (!strstr(line, "Library was built as DEBUG"))
        fputs(line, stderr);
}

void measure(benchmark::State &timer, const shim_benchmark *timed)
{
    shim_state state = {};
    if (!timed->prepare(timed->user, &state))
        throw stop{SHIM_FAILED};
    const uint64_t calls = state.calls;
    while (timer.KeepRunningBatch(static_cast<benchmark::IterationCount>(state.items * calls))) {
        if (timed->clock == SHIM_MANUAL_TIME)
            timer.SetIterationTime(state.seconds);
        for (uint64_t call = 0; timed->run && call < calls; call++) {
            if (!timed->run(timed->user, &state))
                throw stop{SHIM_FAILED};
            timer.PauseTiming();
            if (!timed->prepare(timed->user, &state))
                throw stop{SHIM_FAILED};
            timer.ResumeTiming();
        }
    }
    timer.counters["memory"] =
        benchmark::Counter(static_cast<double>(state.memory), benchmark::Counter::kDefaults,
                           benchmark::Counter::kIs1024);
    if (state.label)
        timer.SetLabel(state.label);
}

/* Called for a flag with a bad value, after which Google Benchmark would exit with status 0. */
void refuse_flags()
{
    fputs("error: a flag has a value that Google Benchmark does not accept\n", stderr);
    throw stop{SHIM_BAD_FLAG};
}

void set_flags(const char *const *flags)
{
    static char name[] = "benchmark"; /* Google Benchmark keeps the pointer */
    std::vector<char *> arguments = {name};
    for (; *flags; flags++)
        arguments.push_back(const_cast<char *>(*flags));
    int count = static_cast<int>(arguments.size());
    arguments.push_back(nullptr);
    benchmark::Initialize(&count, arguments.data(), refuse_flags);
    if (benchmark::ReportUnrecognizedArguments(count, arguments.data()))
        throw stop{SHIM_BAD_FLAG};
}

void add_benchmark(const shim_benchmark *timed)
{
#ifndef __clang_analyzer__ /* which does not see that the registry takes ownership */
    auto *added = benchmark::RegisterBenchmark(timed->name, measure, timed);
    if (timed->clock == SHIM_REAL_TIME)
        added->UseRealTime();
    else if (timed->clock == SHIM_MANUAL_TIME)
        added->UseManualTime();
#else
    (void)timed, (void)measure;
#endif
}

shim_outcome run(const shim_plan &plan)
{
    set_flags(plan.flags);
    for (size_t i = 0; i < plan.context_count; i++)
        benchmark::AddCustomContext(plan.context[i].key, plan.context[i].value);
    for (size_t i = 0; i < plan.benchmark_count; i++)
        add_benchmark(&plan.benchmarks[i]);
    line_stream rows(plan.print);
    line_stream messages(print_message);
    const std::unique_ptr<benchmark::BenchmarkReporter> reporter(
        plan.quiet ? new silent_reporter : benchmark::CreateDefaultDisplayReporter());
    reporter->SetOutputStream(&rows);
    reporter->SetErrorStream(&messages);
    const size_t matched = benchmark::RunSpecifiedBenchmarks(reporter.get());
    return matched > 0 ? SHIM_DONE : SHIM_NO_MATCH;
}

} // namespace

shim_outcome shim_run(const shim_plan *plan)
{
    shim_outcome outcome;
    try {
        outcome = run(*plan);
    } catch (const stop &stopped) {
        outcome = stopped.outcome;
    } catch (const std::bad_alloc &) {
        outcome = SHIM_NO_MEMORY;
    }
    benchmark::ClearRegisteredBenchmarks();
    benchmark::Shutdown();
    return outcome;
}
