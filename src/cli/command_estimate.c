#include "base/clock.h"
#include "cli/invocation.h"
#include "commands/estimate.h"
#include "report/run.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

enum { MIB = 1 << 20 };

#define NO_FIGURE "no figure, too few samples"

static void write_error(double share, struct text *text)
{
    if (isfinite(share))
        text_printf(text, share < 0.001 ? " +/- %.1g%%" : " +/- %.1f%%", 100 * share);
}

static void write_hours(double seconds, struct text *text)
{
    double hours = seconds / 3600;
    text_printf(text, hours >= 1000 && hours < 1e12 ? "%.0f" : "%.3g", hours);
}

static double audit_seconds(const struct count_estimate *estimate, double fraction)
{
    return fraction * estimate->audit_factor * estimate->core_seconds.value;
}

static void write_cost(const struct count_estimate *estimate, int cores,
                       const struct options *options, struct text *text)
{
    struct estimate cost = estimate->core_seconds;
    text_puts(text, "core-hours: ");
    if (isfinite(cost.value)) {
        write_hours(cost.value, text);
        write_error(cost.error / cost.value, text);
        text_printf(text, "\nwall time:  %s on %d core%s",
                    DURATION_TEXT(estimate_wall_seconds(estimate, cores).value), cores,
                    cores == 1 ? "" : "s");
        write_error(cost.error / cost.value, text);
    } else {
        text_puts(text, NO_FIGURE "\nwall time:  " NO_FIGURE);
    }
    text_printf(text,
                "\nmemory:     %" PRIu64 " MiB a rank while sampling, %" PRIu64 " MiB at most\n",
                estimate->memory / MIB, options->memory / MIB);
}

static void write_solutions(struct magnitude solutions, struct text *text)
{
    /* Rounded as the digits will be, so that 9.9996 becomes 1.000 and not 10.000. */
    double exponent = floor(solutions.log10 - log10(0.99995));
    text_puts(text, "solutions:  ");
    if (!isfinite(solutions.log10))
        text_puts(text, solutions.known ? "0" : NO_FIGURE);
    else if (exponent < DBL_MAX_10_EXP)
        text_printf(text, "about %.4g", pow(10, solutions.log10));
    else
        text_printf(text, "about %.3fe+%.0f", pow(10, solutions.log10 - exponent), exponent);
    write_error(isfinite(solutions.log10) ? solutions.log10_error * log(10) : NAN, text);
    text_puts(text, "\n");
}

static void add_fields(const struct count_estimate *estimate, int ranks, int cores,
                       const struct options *options, struct fields *fields)
{
    const struct plan *plan = &estimate->split.plan;
    struct estimate wall = estimate_wall_seconds(estimate, cores);
    struct magnitude solutions = estimate->solutions;
    double count = solutions.known ? pow(10, solutions.log10) : NAN;
    fields_integer(fields, "n", (uint64_t)plan->problem->n);
    fields_real(fields, "core_seconds", estimate->core_seconds.value, 6);
    fields_real(fields, "core_seconds_error", estimate->core_seconds.error, 6);
    fields_real(fields, "solutions_estimate", count, 0);
    fields_real(fields, "solutions_error", count * solutions.log10_error * log(10), 0);
    fields_integer(fields, "cores", (uint64_t)cores);
    fields_real(fields, "wall_seconds", wall.value, 6);
    fields_real(fields, "wall_seconds_error", wall.error, 6);
    fields_integer(fields, "memory_bytes", estimate->memory);
    fields_integer(fields, "memory_cap_bytes", options->memory);
    fields_integer(fields, "samples", estimate->samples);
    fields_integer(fields, "seed", options->seed);
    run_plan_fields(plan, fields);
    run_kernel_field(&estimate->activity, fields);
    fields_integer(fields, "ranks", (uint64_t)ranks);
    fields_real(fields, "seconds", estimate->seconds, 6);
    fields_string(fields, "version", PACKAGE_VERSION);
    fields_flag(fields, "enough_samples", estimate->seconds_needed == 0);
    fields_real(fields, "seconds_needed",
                estimate->seconds_needed > 0 ? estimate->seconds_needed : NAN, 1);
    fields_real(fields, "journal_bytes", estimate_journal_bytes(estimate, cores), 0);
    fields_real(fields, "audit_fraction", options->fraction, 9);
    fields_real(fields, "audit_core_seconds", audit_seconds(estimate, options->fraction), 6);
    fields_real(fields, "second_count_core_seconds", audit_seconds(estimate, 1), 6);
    fields_real(fields, "solutions_log10", solutions.log10, 7);
    fields_real(fields, "solutions_log10_error", solutions.log10_error, 7);
    fields_string(fields, "solutions_method", solutions.known ? estimate->solutions_method : NULL);
}

static void tell(const struct invocation *invocation, const struct count_estimate *estimate,
                 int cores)
{
    const struct plan *plan = &estimate->split.plan;
    struct text summary = {0};
    text_printf(&summary, "N=%d: %" PRIu64 " samples with seed %" PRIu64 "; intervals are 95%%\n",
                plan->problem->n, estimate->samples, invocation->options->seed);
    int ranks = invocation->cluster->ranks;
    if (estimate_prices_count(estimate))
        run_write_summary(plan, &estimate->activity, estimate->seconds, 0, &summary);
    else
        text_printf(&summary, "  method %s, %d rank%s, time %s\n", estimate->solutions_method,
                    ranks, ranks == 1 ? "" : "s", DURATION_TEXT(estimate->seconds));
    if (isfinite(estimate->core_seconds.value)) {
        double journal_mib = estimate_journal_bytes(estimate, cores) / MIB;
        text_printf(&summary, "  a journal takes about %.*f MiB; an audit of %g%% adds about ",
                    journal_mib < 10 ? 3 : 0, journal_mib, 100 * invocation->options->fraction);
        write_hours(audit_seconds(estimate, invocation->options->fraction), &summary);
        text_puts(&summary, " core-hours\n  a second count of every task adds about ");
        write_hours(audit_seconds(estimate, 1), &summary);
        text_puts(&summary, " core-hours\n");
    }
    invocation_tell(invocation, &summary);
    if (estimate->seconds_needed == 0)
        return;
    /* With a margin, since the need is itself judged from too few samples. */
    double seconds = 1.5 * estimate->seconds_needed;
    bool in_minutes = seconds > 120;
    struct text advice = {0};
    if (seconds > estimate_wall_seconds(estimate, ranks).value)
        text_puts(&advice, "counting is quicker than sampling more");
    else
        text_printf(&advice, "for more, use --time-limit %.0f%s or more ranks",
                    ceil(in_minutes ? seconds / 60 : seconds), in_minutes ? "m" : "s");
    if (estimate->solutions.known && isfinite(estimate->core_seconds.value))
        note("warning: %" PRIu64 " samples are too few to be sure within %d%%; %s",
             estimate->samples, ESTIMATE_GOOD_PERCENT, advice.data);
    else
        note("warning: %" PRIu64 " samples are too few for a figure; %s", estimate->samples,
             advice.data);
    text_free(&advice);
}

bool command_estimate(struct invocation *invocation, struct series_item *item, struct error *error)
{
    const struct options *options = invocation->options;
    struct plan_request request = options_plan_request(options, item->problem, PURPOSE_COUNT);
    struct count_estimate estimate;
    bool ok = estimate_run(&invocation->session, &request, options->solutions_only,
                           options->time_limit, &estimate, error);
    if (ok) {
        int ranks = invocation->cluster->ranks, cores = options->cores > 0 ? options->cores : ranks;
        struct text plain = {0};
        struct fields fields = {0};
        tell(invocation, &estimate, cores);
        if (estimate_prices_count(&estimate))
            write_cost(&estimate, cores, options, &plain);
        write_solutions(estimate.solutions, &plain);
        add_fields(&estimate, ranks, cores, options, &fields);
        ok = invocation_print(invocation, &fields, &plain, error);
    }
    estimate_free(&estimate);
    return ok;
}
