#include "cli/listing.h"

#include "problem/published.h"
#include "report/run.h"
#include "system/alloc.h"
#include "system/stop.h"

#include <inttypes.h>

struct lister {
    struct listing *listing;
    const struct cluster *cluster;
    struct tally tally;
    struct progress progress;
    bool failed;
    struct error *error;
};

static bool on_answer(void *context, const struct job_answer *answer)
{
    struct lister *lister = context;
    const struct split *split = &lister->listing->split;
    if (answer->kind == REPLY_FIRST) {
        tally_add(&lister->tally, answer->answer.subtotal,
                  tally_weight(&split->plan, split->splitter, answer->answer.task));
        lister->progress.task_seconds += answer->answer.seconds;
    }
    return true;
}

static bool on_boards(void *context, const char *records, uint64_t count)
{
    struct lister *lister = context;
    struct listing *listing = lister->listing;
    count = MIN(count, listing->limit - listing->boards);
    lister->failed = !listing->take(listing->context, records, count, lister->error);
    lister->progress.boards = listing->boards += count;
    return !lister->failed && listing->boards < listing->limit;
}

/* The boards of a silent rank cannot be left out, and the ranks behind it are waiting their turn.
 */
static bool on_tick(void *context, double seconds)
{
    struct lister *lister = context;
    progress_update(&lister->progress, &lister->tally, seconds);
    for (int rank = 0; !lister->listing->any_order && rank < lister->cluster->ranks; rank++)
        if (lister->cluster->rank_info[rank].lost)
            return false;
    return true;
}

static bool check_total(const struct listing *listing, bool unique, struct error *error)
{
    count128 published;
    if (!(unique ? published_unique : published_solutions)(listing->problem, &published) ||
        listing->boards == published)
        return true;
    return FAIL(error, STATUS_CHECK_FAILED,
                "check failed: the search gave %" PRIu64 " boards where %s are published",
                listing->boards, COUNT_TEXT(published));
}

static bool stopped(const struct lister *lister, struct error *error)
{
    struct text share = {0};
    run_write_share(&lister->tally, &share);
    error_set(
        error, STATUS_STOPPED, "stopped by %s with the search incomplete: %s, %" PRIu64 " boards",
        stop_requested() ? stop_cause() : "a silent rank", share.data, lister->listing->boards);
    text_free(&share);
    return false;
}

bool listing_run(struct invocation *invocation, struct listing *listing, struct error *error)
{
    const struct options *options = invocation->options;
    struct split *split = &listing->split;
    if (!planning_choose(options, listing->problem, true, split, error) ||
        !planning_split(split, error))
        return false;
    const struct shard whole = {0, 1};
    struct selection selection =
        selection_of_shard(listing->limit ? split->plan.tasks : 0, whole, NULL);
    struct lister lister = {
        .listing = listing,
        .cluster = invocation->cluster,
        .tally = tally_of(&split->plan, split->splitter, whole, NULL),
        .progress = {.mode = listing->progress,
                     .n = listing->problem->n,
                     .ranks = invocation->cluster->ranks},
        .error = error,
    };
    struct job job = invocation_job(invocation, &split->plan, split->splitter, WORK_LIST);
    job.selection = &selection;
    job.settings.formatted = listing->style;
    job.settings.style = listing->style ? *listing->style : (struct style){0};
    job.settings.unique = options->unique;
    job.settings.limit = listing->limit;
    job.reissue = listing->any_order;
    job.ordered = !listing->any_order;
    job.on_answer = on_answer;
    job.on_boards = on_boards;
    job.on_tick = on_tick;
    job.context = &lister;
    bool ran = master_run(invocation->cluster, &job, &listing->activity, error);
    bool answered = lister.tally.done == selection.size;
    progress_clear(&lister.progress);
    selection_free(&selection);
    if (!ran || lister.failed)
        return false;
    if (listing->boards == listing->limit)
        return true;
    if (!answered || listing->boards != lister.tally.subtotal)
        return stopped(&lister, error);
    return check_total(listing, options->unique, error);
}

void listing_tell(const struct invocation *invocation, const struct listing *listing,
                  const char *outcome)
{
    const struct activity *activity = &listing->activity;
    struct text summary = {0};
    text_printf(&summary, "N=%d: %s\n", listing->problem->n, outcome);
    run_write_summary(&listing->split.plan, activity, activity->seconds,
                      activity->seconds * activity->ranks, &summary);
    invocation_tell(invocation, &summary);
}

void listing_free(struct listing *listing)
{
    activity_free(&listing->activity);
    planning_free(&listing->split);
}

bool listing_check_format(struct style style, int n, struct error *error)
{
    return n <= format_max_n(style.format) ||
           FAIL(error, STATUS_USAGE, "--format %s takes N up to %d, not %d",
                format_names[style.format], format_max_n(style.format), n);
}
