#include "timing/summary.h"

#include <math.h>
#include <stdio.h>

#include "results/matrix.h"
#include "text/growth.h"

/* ---- Tables ------------------------------------------------------------------------------- */

static pg_label format_speedup(double ratio)
{
    if (ratio >= 0.995)
        return format_ratio(ratio);
    pg_label label;
    snprintf(label.chars, sizeof label.chars, "%.24s slower", format_ratio(1 / ratio).chars);
    return label;
}

static void add_matrix(text *out, const char *title, const matrix *values, value_format *format)
{
    if (values->count == 0)
        return;
    text_format(out, "\n%s\n", title);
    table grid = matrix_table(values, format);
    table_finish_plain(&grid, out);
}

static void add_tables(const matrix *times, const char *family, text *out)
{
    matrix ratios;
    char title[NAME_SIZE];
    snprintf(title, sizeof title, "CPU time per case, %s input", family);
    add_matrix(out, title, times, format_seconds);
    matrix_of_speedups(times, &ratios);
    add_matrix(out, "Speed-up over " BASELINE_SOLVER, &ratios, format_speedup);
}

/* ---- Sentences ---------------------------------------------------------------------------- */

/* NaN if the benchmark did not run. */
static double seconds_of(const results *all, const char *prefix, const char *rest)
{
    static const char *const clocks[] = {"", "/manual_time"};
    for (size_t i = 0; i < PG_COUNT(clocks); i++) {
        char name[2 * NAME_SIZE];
        snprintf(name, sizeof name, "%s%s%s", prefix, rest, clocks[i]);
        const series *found = results_find(all, name);
        if (found)
            return series_seconds(found, found->clock);
    }
    return NAN;
}

static double case_seconds(const results *all, const char *solver, const char *family, unsigned n)
{
    char rest[NAME_SIZE];
    snprintf(rest, sizeof rest, "%s/%s/%u", solver, family, n);
    return seconds_of(all, "solve/", rest);
}

/* The largest size up to `n` at which the solver was timed, or 0. */
static unsigned largest_timed(const results *all, const char *solver, const char *family,
                              unsigned n)
{
    while (n > 0 && !is_time(case_seconds(all, solver, family, n)))
        n--;
    return n;
}

static void add_ratio(double own, double other, const char *other_name, text *out)
{
    const double ratio = fmax(own / other, other / own);
    if (ratio < 1.05)
        text_format(out, "about as fast as %s", other_name);
    else if (ratio < 9.95)
        text_format(out, "%.1f times %s than %s", ratio, own > other ? "slower" : "faster",
                    other_name);
    else
        text_format(out, "%s times %s than %s", format_count((uint64_t)round(ratio)).chars,
                    own > other ? "slower" : "faster", other_name);
}

static void add_speed(const results *all, const selection *chosen, const char *name,
                      const char *family, text *out)
{
    const unsigned n = largest_timed(all, name, family, PG_MAX_N);
    const double own = case_seconds(all, name, family, n);
    const double baseline = case_seconds(all, BASELINE_SOLVER, family, n);
    const char *fastest = NULL;
    double least = is_time(baseline) ? baseline : HUGE_VAL;
    for (const chosen_subject *ours = chosen->subjects; ours < chosen->subjects + chosen->count;
         ours++) {
        const double seconds = case_seconds(all, ours->name, family, n);
        if (ours->timing == TIMING_BY_NAME && seconds < least) {
            fastest = ours->name;
            least = seconds;
        }
    }
    if (n == 0 || !is_time(least))
        return;
    text_format(out, "  At n = %u it is ", n);
    if (is_time(baseline))
        add_ratio(own, baseline, BASELINE_SOLVER, out);
    text_add(out, is_time(baseline) && fastest ? ", and " : "");
    if (fastest)
        add_ratio(own, least, strcmp(fastest, SUBJECT_AUTOMATIC) == 0 ? "our fastest" : fastest,
                  out);
    text_add(out, ".\n");
}

/* A solution that was too slow for the file itself gets an estimate, or a lower bound. */
static void add_largest_file(const results *all, const chosen_subject *one, text *out)
{
    const subject_traits *about = subject_about(one->who);
    const double judged = about->judge_seconds;
    const double limit = judged > 0 ? judged : about->settings.limits.cpu_seconds;
    double seconds = seconds_of(all, LARGEST_PREFIX, one->name);
    const char *verb = "takes";
    if (!is_time(seconds)) {
        const unsigned n = largest_timed(all, one->name, DEFAULT_FAMILY, PG_JUDGE_MAX_N);
        seconds = PG_JUDGE_MAX_CASES * case_seconds(all, one->name, DEFAULT_FAMILY, n);
        verb = n == PG_JUDGE_MAX_N ? "would take about" : "would take more than";
        if (n == 0 || (n < PG_JUDGE_MAX_N && seconds < limit))
            return;
    }
    text_format(out, "  The judge's largest file, of %d random cases with n = %d, %s %s: ",
                PG_JUDGE_MAX_CASES, PG_JUDGE_MAX_N, verb, format_seconds(seconds).chars);
    if (seconds > limit)
        text_format(out, "%.1f times", seconds / limit);
    else
        text_format(out, seconds < limit / 10 ? "%.2g%% of" : "%.0f%% of", 100 * seconds / limit);
    text_format(out, " %s limit of %g s.\n", judged > 0 ? "the judge's" : "the", limit);
}

static void add_growth(const results *all, const char *name, const char *family, text *out)
{
    double seconds[PG_MAX_N + 1];
    for (unsigned n = 0; n <= PG_MAX_N; n++)
        seconds[n] = case_seconds(all, name, family, n);
    growth_describe(growth_of(seconds), "  ", out);
}

static void add_subject(const results *all, const selection *chosen, const chosen_subject *one,
                        const char *family, text *out)
{
    text lines = {0};
    const double startup = seconds_of(all, STARTUP_PREFIX, one->name);
    if (is_time(startup))
        text_format(&lines, "  The program's start-up, which the tables leave out, takes %s.\n",
                    format_seconds(startup).chars);
    if (subject_about(one->who)->driven)
        text_add(&lines, "  Only its function was run, through our driver.\n");
    add_speed(all, chosen, one->name, family, &lines);
    add_growth(all, one->name, family, &lines);
    if (one->timing == TIMING_CASES)
        add_largest_file(all, one, &lines);
    if (lines.size > 0)
        text_format(out, "\n%s\n%s", subject_about(one->who)->name, lines.bytes);
    text_free(&lines);
}

void summary_write(const results *all, const selection *chosen, text *out)
{
    matrix scaling, times;
    matrix_of_scaling(all, &scaling);
    add_matrix(out, "Speed-up over one thread", &scaling, format_speedup);
    char family[NAME_PART_SIZE] = DEFAULT_FAMILY;
    results_main_family(all, family);
    matrix_of_times(all, family, &times);
    add_tables(&times, family, out);
    for (size_t i = 0; i < chosen->count; i++)
        if (chosen->subjects[i].timing != TIMING_BY_NAME)
            add_subject(all, chosen, &chosen->subjects[i], family, out);
    text fastest = {0};
    matrix_name_fastest(&times, &fastest);
    text_add(out, fastest.size > 0 ? "\n" : "");
    for (const char *line = NULL; (line = text_next_item(&fastest, line));) {
        text_add_plain(out, line);
        text_add(out, "\n");
    }
    text_free(&fastest);
}
