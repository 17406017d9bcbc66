#include "cli/series.h"

#include "base/clock.h"
#include "cli/request.h"
#include "report/page.h"
#include "system/alloc.h"
#include "system/stop.h"

#include <math.h>
#include <stdlib.h>

/* A mistake about the last problem must not come to light after a week on the first. */
static bool check_all(const struct options *options, const struct problem_sources *sources,
                      struct error *error)
{
    bool is_series = options_ask_for_series(options);
    if (!is_series && sources->count > 1 && (options->journal || options->report || options->tasks))
        return FAIL(error, STATUS_USAGE, "a %s holds one size, not several",
                    options->journal  ? "journal"
                    : options->report ? "report"
                                      : "file of tasks");
    enum purpose purpose = options->command == COMMAND_SOLVE ? PURPOSE_SOLVE : PURPOSE_COUNT;
    bool ok = true;
    for (size_t i = 0; ok && sources->count > 1 && i < sources->count; i++) {
        struct problem problem;
        if (!request_build(options, &sources->at[i], &problem, error))
            return false;
        struct plan_request request = options_plan_request(options, &problem, purpose);
        struct split split;
        ok = (purpose == PURPOSE_SOLVE && !plan_request_is_specific(&request)) ||
             planning_choose(&request, &split, error);
        problem_free(&problem);
    }
    return ok;
}

/* A board that reaches its own limit gets a row that says so, and the series goes on. */
static bool step_within_limit(struct invocation *invocation, series_step *step,
                              struct series_item *item, struct error *error)
{
    const struct options *options = invocation->options;
    if (options->board_time_limit <= 0)
        return step(invocation, item, error);
    double deadline = stop_deadline();
    stop_set_deadline(fmin(deadline, clock_now() + options->board_time_limit));
    bool ok = step(invocation, item, error), timed_out = stop_requested();
    stop_set_deadline(deadline);
    if (ok || error->status != STATUS_STOPPED || !timed_out || stop_requested())
        return ok;
    item->row.unknown = true;
    item->row.solvable = false;
    struct text plain = {0};
    if (!options->json && !options->csv)
        text_printf(&plain, "%sUNKNOWN\n", item->label);
    return output_flush(&invocation->output, &plain, error);
}

static bool run_one(struct invocation *invocation, const struct problem_sources *sources,
                    size_t index, series_step *step, struct series_row *row, struct error *error)
{
    const struct problem_source *source = &sources->at[index];
    struct problem problem;
    if (!request_build(invocation->options, source, &problem, error))
        return false;
    const struct options *options = invocation->options;
    bool in_series = options_ask_for_series(options);
    /* In a range, this would be said again for every further diagonal. */
    if (!options->diagonals.is_range)
        request_describe(options, &problem, in_series ? source->board : NULL);
    struct text label = {0};
    text_clear(&label);
    if (in_series) {
        text_shell(&label, source->board);
        if (source->diagonals >= 0)
            text_printf(&label, " %d", source->diagonals);
        text_puts(&label, " ");
    } else if (sources->count > 1) {
        text_printf(&label, "%d ", problem.n);
    }
    struct series_item item = {
        &problem, label.data, {source->board, problem.n, source->diagonals, .nodes = NAN}};
    bool ok = step_within_limit(invocation, step, &item, error);
    if (!ok && in_series && *error->message) {
        struct error cause = *error;
        error_set(error, cause.status, "%.*s: %s", (int)label.length - 1, label.data,
                  cause.message);
    }
    *row = item.row;
    text_free(&label);
    problem_free(&problem);
    return ok;
}

static bool sum_up(struct invocation *invocation, const struct series_row *rows, size_t done,
                   size_t count, double seconds, struct error *error)
{
    int ranks = invocation->cluster->ranks;
    struct text headline = {0}, summary = {0}, html = {0};
    series_write_headline(rows, done, count, &headline);
    text_printf(&summary, "series: %s\n  %d rank%s, time %s\n", headline.data, ranks,
                ranks == 1 ? "" : "s", DURATION_TEXT(seconds));
    invocation_tell(invocation, &summary);
    if (invocation->options->report) {
        struct page_heading heading = {.result = headline.data};
        fields_integer(&heading.facts, "ranks", (uint64_t)ranks);
        fields_string(&heading.facts, "time", DURATION_TEXT(seconds));
        page_of_series(&html, &heading, rows, done);
        fields_free(&heading.facts);
    }
    text_free(&headline);
    return !html.length || invocation_save_report(invocation, &html, error);
}

bool series_run(struct invocation *invocation, series_step *step, struct error *error)
{
    const struct options *options = invocation->options;
    struct problem_sources sources;
    if (!request_sources(options, &sources, error) || !check_all(options, &sources, error)) {
        request_free(&sources);
        return false;
    }
    struct series_row *rows = alloc_zeroed(sources.count, sizeof *rows);
    double start = clock_now();
    size_t done = 0;
    while (done < sources.count && run_one(invocation, &sources, done, step, &rows[done], error))
        done++;
    bool ok = done == sources.count;
    for (size_t i = 0; i < done; i++)
        invocation->status = rows[i].unknown ? STATUS_STOPPED : invocation->status;
    /* A series that was stopped still shows the problems that it finished. */
    if (options_ask_for_series(options) && (ok || error->status == STATUS_STOPPED))
        ok &= sum_up(invocation, rows, done, sources.count, clock_now() - start, error);
    free(rows);
    request_free(&sources);
    return ok;
}
