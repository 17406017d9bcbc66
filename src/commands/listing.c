#include "commands/listing.h"

#include "commands/verdict.h"
#include "problem/published.h"
#include "system/alloc.h"
#include "system/stop.h"

#include <inttypes.h>
#include <stdlib.h>

struct listing_job {
    const struct session *session;
    struct listing *listing;
    const struct selection *selection;
    struct job_state state;
    bool failed;
    struct error *error;
};

static bool on_answer(void *context, const struct job_answer *answer)
{
    struct listing_job *run = context;
    struct listing *listing = run->listing;
    if (answer->kind != REPLY_FIRST)
        return true;
    tally_add(&run->state.tally, answer->answer.result.subtotal,
              tally_weight(&listing->split.plan, listing->split.splitter, answer->answer.task));
    run->state.task_seconds += answer->answer.seconds;
    if (listing->journal && !answer->answer.result.subtotal)
        recording_add(&listing->recording, &answer->answer,
                      selection_is_recount(run->selection, answer->position));
    return true;
}

static bool on_boards(void *context, const char *records, uint64_t count)
{
    struct listing_job *run = context;
    struct listing *listing = run->listing;
    count = MIN(count, listing->limit - listing->boards);
    run->failed = !listing->take(listing->context, records, count, run->error);
    run->state.boards = listing->boards += count;
    return !run->failed && listing->boards < listing->limit;
}

static bool on_tick(void *context, double seconds)
{
    struct listing_job *run = context;
    const struct cluster *cluster = run->session->cluster;
    run->state.seconds = seconds;
    session_show(run->session, &run->state);
    /* An ordered list cannot go on without the boards of a silent rank. */
    for (int rank = 0; !run->listing->any_order && rank < cluster->ranks; rank++)
        if (cluster->rank_info[rank].lost)
            return false;
    return !run->listing->journal || recording_save_if_due(&run->listing->recording);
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

static bool stopped(const struct listing_job *run, struct error *error)
{
    struct text share = {0};
    tally_write_share(&run->state.tally, &share);
    error_set(error, STATUS_STOPPED,
              "stopped by %s with the search incomplete: %s, %" PRIu64 " boards%s",
              stop_requested() ? stop_cause() : "a silent rank", share.data, run->listing->boards,
              run->listing->journal ? "; the same command goes on from the journal" : "");
    text_free(&share);
    return false;
}

/* It passes over the tasks that `known`, if not NULL, has answers for. */
static bool search(const struct session *session, struct listing *listing,
                   const struct history *known, const bool *last_resort, struct error *error)
{
    const struct split *split = &listing->split;
    struct selection selection =
        selection_of_shard(listing->limit ? split->plan.tasks : 0, WHOLE_PLAN, known);
    struct tally tally = tally_of(&split->plan, split->splitter, WHOLE_PLAN, known);
    struct listing_job run = {
        .session = session,
        .listing = listing,
        .selection = &selection,
        .state = {split->plan.problem->n, session->cluster->ranks, tally, tally,
                  .task_seconds = known ? history_summary(known)->task_seconds : 0},
        .error = error,
    };
    struct job job = session_job(session, split, WORK_LIST);
    job.selection = &selection;
    job.settings.formatted = listing->style;
    job.settings.style = listing->style ? *listing->style : (struct style){0};
    job.settings.unique = listing->unique;
    job.settings.limit = listing->limit;
    job.reissue = listing->any_order;
    job.ordered = !listing->any_order;
    job.last_resort = last_resort;
    job.on_answer = on_answer;
    job.on_boards = on_boards;
    job.on_tick = on_tick;
    job.context = &run;
    bool ran = master_run(session->cluster, &job, &listing->activity, error);
    session_pause(session);
    selection_free(&selection);
    if (!ran || run.failed)
        return false;
    if (listing->boards == listing->limit)
        return true;
    if (run.state.tally.done < tally.tasks || listing->boards != run.state.tally.subtotal)
        return stopped(&run, error);
    return check_total(listing, error);
}

static bool search_open_journal(const struct session *session, struct listing *listing,
                                struct error *error)
{
    const struct history *history = listing->recording.history;
    recording_distrust_condemned(&listing->recording);
    bool *last_resort = session_last_resort(session, history, error);
    /* A count may have found solutions, but has not kept them. */
    bool ok =
        last_resort && search(session, listing, history_summary(history)->subtotal ? NULL : history,
                              last_resort, error);
    free(last_resort);
    return ok;
}

/* A board proves itself. That there is none rests on the journal, and takes a count's verdict. */
static bool search_with_journal(const struct session *session, struct listing *listing,
                                struct error *error)
{
    struct recording *recording = &listing->recording;
    struct split *split = &listing->split;
    if (!recording_read_own(recording, listing->journal, listing->plan.problem, error))
        return false;
    const struct plan *recorded = history_summary(recording->history)->plan;
    bool ok = recorded
                  ? planning_resume(&listing->plan, listing->journal, recorded, split, error) &&
                        planning_split_again(recorded, split, error)
                  : planning_choose(&listing->plan, split, error) && planning_split(split, error);
    struct journal_start start = {recording->own_journal.data, &split->plan, WHOLE_PLAN,
                                  session->cluster->ranks, false};
    if (!ok || !recording_open(recording, session, &start, error) ||
        !recording_close(recording, search_open_journal(session, listing, error), error))
        return false;
    if (listing->boards)
        return true;
    if (!recording_read_own(recording, listing->journal, listing->plan.problem, error))
        return false;
    struct result result = result_of_history(recording->history);
    return (result.state == RESULT_COMPLETE && !result.solutions) ||
           FAIL(error, STATUS_CHECK_FAILED,
                "check failed: %s; count the problem with the same --journal to settle that",
                result.state == RESULT_DOUBTFUL ? result.doubt
                                                : "the journal does not agree with the search");
}

bool listing_run(const struct session *session, struct listing *listing, struct error *error)
{
    if (listing->journal)
        return search_with_journal(session, listing, error);
    return planning_choose(&listing->plan, &listing->split, error) &&
           planning_split(&listing->split, error) && search(session, listing, NULL, NULL, error);
}

void listing_free(struct listing *listing)
{
    activity_free(&listing->activity);
    planning_free(&listing->split);
    recording_free(&listing->recording);
}
