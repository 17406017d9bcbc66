#include "commands/listing.h"

#include "commands/agenda.h"
#include "commands/dispatch.h"
#include "problem/published.h"
#include "system/stop.h"

#include <inttypes.h>

struct listing_job {
    const struct session *session;
    struct listing *listing;
    bool failed;
    struct error *error;
};

static bool on_boards(void *context, const char *bytes, uint64_t count)
{
    struct listing_job *run = context;
    struct listing *listing = run->listing;
    count = MIN(count, listing->limit - listing->boards);
    run->failed = !listing->take(listing->context, bytes, count, run->error);
    listing->boards += count;
    return !run->failed && listing->boards < listing->limit;
}

static bool on_tick(void *context, double seconds)
{
    struct listing_job *run = context;
    struct listing *listing = run->listing;
    const struct cluster *cluster = run->session->cluster;
    (void)seconds;
    /* An ordered list cannot go on without the boards of a silent rank. */
    for (int rank = 0; !listing->any_order && rank < cluster->ranks; rank++)
        if (cluster->rank_info[rank].lost)
            return false;
    if (listing->keep_pace && !listing->abandoned)
        listing->abandoned = !listing->keep_pace(listing->context, &listing->split.plan);
    return !listing->abandoned;
}

static bool check_total(const struct listing *listing, struct error *error)
{
    count128 published;
    if (!(listing->unique ? published_unique : published_solutions)(listing->plan.problem,
                                                                    &published) ||
        listing->boards == published)
        return true;
    return FAIL(error, STATUS_CHECK_FAILED,
                "check failed: the search gave %" PRIu64 " boards where %s are published",
                listing->boards, COUNT_TEXT(published));
}

static bool stopped(const struct listing *listing, const struct tally *tally, struct error *error)
{
    struct text share = {0};
    tally_write_share(tally, &share);
    error_set(error, STATUS_STOPPED,
              "stopped by %s with the search incomplete: %s, %" PRIu64 " boards%s",
              stop_requested() ? stop_cause() : "a silent rank", share.data, listing->boards,
              listing->journal ? "; the same command goes on from the journal" : "");
    text_free(&share);
    return false;
}

static bool search(const struct session *session, struct listing *listing, struct error *error)
{
    const struct split *split = &listing->split;
    struct listing_job run = {session, listing, false, error};
    struct job job = session_job(session, split, WORK_LIST);
    job.settings.formatted = listing->style;
    job.settings.style = listing->style ? *listing->style : (struct style){0};
    job.settings.unique = listing->unique;
    job.settings.limit = listing->limit;
    job.ordered = !listing->any_order;
    job.on_boards = on_boards;
    job.on_tick = on_tick;
    job.context = &run;
    struct parts all = parts_of_shard(&WHOLE_PLAN);
    const struct verdict *known = listing->journal ? &listing->journals.verdict : NULL;
    struct dispatch dispatch = {.split = split,
                                .ranks = job.ranks,
                                .journals = known ? &listing->journals : NULL,
                                .list = &job,
                                .tally = tally_of(&split->plan, split->splitter, all, known)};
    /* A count may have found solutions, but has not kept them. */
    if (dispatch.tally.subtotal)
        dispatch.tally = tally_of(&split->plan, split->splitter, all, known = NULL);
    struct agenda agenda = {0};
    if (listing->limit)
        agenda_of_parts(session, &split->plan, all, known, &dispatch.tally, false, &agenda);
    uint64_t done_in_the_end = dispatch.tally.done + agenda.selection.size;
    bool ran = dispatch_run(session, &dispatch, &agenda.selection, error);
    listing->activity = dispatch.activity;
    selection_free(&agenda.selection);
    if (!ran || run.failed)
        return false;
    if (listing->boards == listing->limit || listing->abandoned)
        return true;
    if (dispatch.tally.done < done_in_the_end || listing->boards != dispatch.tally.subtotal)
        return stopped(listing, &dispatch.tally, error);
    return check_total(listing, error);
}

/* A board proves itself. That there is none rests on the journal, and is judged as a count. */
static bool search_with_journal(const struct session *session, struct listing *listing,
                                struct error *error)
{
    struct journals *journals = &listing->journals;
    struct split *split = &listing->split;
    if (!journals_read_own(journals, listing->journal, listing->plan.problem, error))
        return false;
    const struct plan *recorded = &journals->history->plan;
    bool ok = recorded->method
                  ? planning_resume(&listing->plan, listing->journal, recorded, split, error) &&
                        planning_split_again(recorded, split, error)
                  : planning_choose(&listing->plan, split, error) && planning_split(split, error);
    struct journal_start start = {journals->own_journal.data, &split->plan, WHOLE_PLAN,
                                  session->cluster->ranks, false};
    if (!ok || !journals_open(journals, session, &start, error) ||
        !journals_close(journals, search(session, listing, error), error))
        return false;
    if (listing->boards || listing->abandoned)
        return true;
    if (!journals_read_own(journals, listing->journal, listing->plan.problem, error))
        return false;
    struct result result = result_of_journals(journals);
    return (result.state == RESULT_COMPLETE && !result.solutions) ||
           FAIL(error, STATUS_CHECK_FAILED,
                "check failed: %s; count the problem with the same --journal to settle that",
                result.state == RESULT_DOUBTFUL ? result.doubt.message
                                                : "the journal does not agree with the search");
}

bool listing_run(const struct session *session, struct listing *listing, struct error *error)
{
    if (listing->journal)
        return search_with_journal(session, listing, error);
    return planning_choose(&listing->plan, &listing->split, error) &&
           planning_split(&listing->split, error) && search(session, listing, error);
}

void listing_free(struct listing *listing)
{
    activity_free(&listing->activity);
    planning_free(&listing->split);
    journals_free(&listing->journals);
}
