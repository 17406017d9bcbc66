#include "base/clock.h"
#include "cli/invocation.h"
#include "cli/request.h"
#include "commands/audit.h"
#include "commands/estimate.h"
#include "report/run.h"

#include <inttypes.h>
#include <math.h>

enum { MIB = 1 << 20 };

static void write_error(struct estimate estimate, struct text *text)
{
    if (isfinite(estimate.error) && estimate.value > 0)
        text_printf(text, " +/- %.1f%%", 100 * estimate.error / estimate.value);
}

static void write_hours(double seconds, struct text *text)
{
    double hours = seconds / 3600;
    text_printf(text, hours >= 1000 && hours < 1e12 ? "%.0f" : "%.3g", hours);
}

static double audit_fraction(const struct options *options)
{
    return options->fraction > 0 ? options->fraction : AUDIT_DEFAULT_FRACTION;
}

static double audit_seconds(const struct count_estimate *estimate, const struct options *options)
{
    return audit_fraction(options) * estimate->audit_factor * estimate->core_seconds.value;
}

static void write_plain(const struct count_estimate *estimate, int cores,
                        const struct options *options, struct text *text)
{
    text_puts(text, "core-hours: ");
    write_hours(estimate->core_seconds.value, text);
    write_error(estimate->core_seconds, text);
    struct estimate wall = estimate_wall_seconds(estimate, cores);
    text_printf(text, "\nwall time:  %s on %d core%s", DURATION_TEXT(wall.value), cores,
                cores == 1 ? "" : "s");
    write_error(wall, text);
    text_printf(text,
                "\nmemory:     %" PRIu64 " MiB a rank while sampling, %" PRIu64 " MiB at most\n",
                estimate->memory / MIB, options->memory / MIB);
    text_printf(text, "solutions:  about %.4g", estimate->solutions.value);
    write_error(estimate->solutions, text);
    text_puts(text, "\n");
}

static void add_fields(const struct count_estimate *estimate, int cores,
                       const struct options *options, struct fields *fields)
{
    const struct plan *plan = &estimate->split.plan;
    struct estimate wall = estimate_wall_seconds(estimate, cores);
    fields_integer(fields, "n", (uint64_t)plan->problem->n);
    fields_real(fields, "core_seconds", estimate->core_seconds.value, 6);
    fields_real(fields, "core_seconds_error", estimate->core_seconds.error, 6);
    fields_real(fields, "solutions_estimate", estimate->solutions.value, 0);
    fields_real(fields, "solutions_error", estimate->solutions.error, 0);
    fields_integer(fields, "cores", (uint64_t)cores);
    fields_real(fields, "wall_seconds", wall.value, 6);
    fields_real(fields, "wall_seconds_error", wall.error, 6);
    fields_integer(fields, "memory_bytes", estimate->memory);
    fields_integer(fields, "memory_cap_bytes", options->memory);
    fields_integer(fields, "samples", estimate->samples);
    fields_integer(fields, "seed", options->seed);
    run_plan_fields(plan, fields);
    run_kernel_field(&estimate->activity, fields);
    fields_integer(fields, "ranks", (uint64_t)estimate->activity.ranks);
    fields_real(fields, "seconds", estimate->seconds, 6);
    fields_string(fields, "version", PACKAGE_VERSION);
    fields_flag(fields, "enough_samples", estimate->seconds_needed == 0);
    fields_real(fields, "seconds_needed",
                estimate->seconds_needed > 0 ? estimate->seconds_needed : NAN, 1);
    fields_real(fields, "journal_bytes", estimate_journal_bytes(estimate, cores), 0);
    fields_real(fields, "audit_fraction", audit_fraction(options), 9);
    fields_real(fields, "audit_core_seconds", audit_seconds(estimate, options), 6);
}

static void tell(const struct invocation *invocation, const struct count_estimate *estimate,
                 int cores)
{
    const struct plan *plan = &estimate->split.plan;
    struct text summary = {0};
    text_printf(&summary, "N=%d: %" PRIu64 " samples with seed %" PRIu64 "; intervals are 95%%\n",
                plan->problem->n, estimate->samples, invocation->options->seed);
    run_write_summary(plan, &estimate->activity, estimate->seconds, 0, &summary);
    double journal_mib = estimate_journal_bytes(estimate, cores) / MIB;
    text_printf(&summary, "  a journal takes about %.*f MiB; an audit of %g%% adds about ",
                journal_mib < 10 ? 3 : 0, journal_mib, 100 * audit_fraction(invocation->options));
    write_hours(audit_seconds(estimate, invocation->options), &summary);
    text_puts(&summary, " core-hours\n");
    invocation_tell(invocation, &summary);
    if (estimate->seconds_needed == 0)
        return;
    /* With a margin, since the need is itself judged from too few samples. */
    double seconds = 1.5 * estimate->seconds_needed;
    bool in_minutes = seconds > 120;
    struct text advice = {0};
    if (seconds > estimate_wall_seconds(estimate, estimate->activity.ranks).value)
        text_puts(&advice, "counting is quicker than sampling more");
    else
        text_printf(&advice, "for more, use --time-limit %.0f%s or more ranks",
                    ceil(in_minutes ? seconds / 60 : seconds), in_minutes ? "m" : "s");
    note("warning: %" PRIu64 " samples are too few to be sure within %d%%; %s", estimate->samples,
         ESTIMATE_GOOD_PERCENT, advice.data);
    text_free(&advice);
}

bool command_estimate(struct invocation *invocation, struct error *error)
{
    const struct options *options = invocation->options;
    struct problem problem;
    if (!request_problem(options, LARGEST_SEARCH_N, &problem, error))
        return false;
    struct plan_request request = options_plan_request(options, &problem, PURPOSE_COUNT);
    struct count_estimate estimate;
    bool ok = estimate_run(&invocation->session, &request, options->time_limit, &estimate, error);
    if (ok) {
        int cores = options->cores > 0 ? options->cores : estimate.activity.ranks;
        struct text plain = {0};
        struct fields fields = {0};
        tell(invocation, &estimate, cores);
        write_plain(&estimate, cores, options, &plain);
        add_fields(&estimate, cores, options, &fields);
        ok = invocation_print(invocation, &fields, &plain, error);
    }
    estimate_free(&estimate);
    problem_free(&problem);
    return ok;
}
