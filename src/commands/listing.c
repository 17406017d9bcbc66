#include "commands/listing.h"

#include "commands/agenda.h"
#include "commands/result.h"
#include "problem/published.h"
#include "system/stop.h"

#include <inttypes.h>
#include <stdlib.h>

struct listing_job {
    const struct session *session;
    struct listing *listing;
    struct job_state state;
    uint64_t answered;
    bool failed;
    struct error *error;
};

static bool on_answer(void *context, const struct job_answer *answer)
{
    struct listing_job *run = context;
    struct listing *listing = run->listing;
    if (listing->journal && !answer->answer.result.subtotal)
        recording_add(&listing->recording, &answer->answer);
    if (answer->kind != REPLY_FIRST)
        return true;
    tally_add(&run->state.tally, answer->answer.result.subtotal,
              tally_weight(&listing->split.plan, listing->split.splitter, answer->answer.task),
              answer->answer.seconds);
    run->state.task_seconds = run->state.tally.task_seconds;
    run->answered++;
    return true;
}

static void on_failed_check(void *context, const struct answer *attempt)
{
    const struct listing_job *run = context;
    if (run->listing->journal)
        recording_add(&run->listing->recording, attempt);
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
    struct listing *listing = run->listing;
    const struct cluster *cluster = run->session->cluster;
    run->state.seconds = seconds;
    session_show(run->session, &run->state);
    /* An ordered list cannot go on without the boards of a silent rank. */
    for (int rank = 0; !listing->any_order && rank < cluster->ranks; rank++)
        if (cluster->rank_info[rank].lost)
            return false;
    if (listing->keep_pace && !listing->abandoned)
        listing->abandoned = !listing->keep_pace(listing->context, &listing->split.plan);
    return !listing->abandoned && (!listing->journal || recording_save_if_due(&listing->recording));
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

static bool search(const struct session *session, struct listing *listing, struct error *error)
{
    const struct split *split = &listing->split;
    struct parts all = parts_of_shard(&WHOLE_PLAN);
    const struct verdict *known = listing->journal ? &listing->recording.verdict : NULL;
    bool *suspect = session_suspects(session, known);
    struct tally tally = tally_of(&split->plan, split->splitter, all, known);
    /* A count may have found solutions, but has not kept them. */
    if (tally.subtotal)
        tally = tally_of(&split->plan, split->splitter, all, known = NULL);
    struct agenda agenda = {0};
    if (listing->limit)
        agenda_of_parts(session, &split->plan, all, known, false, &agenda);
    struct listing_job run = {
        .session = session,
        .listing = listing,
        .state = {split->plan.problem->n, session->cluster->ranks, tally, tally,
                  .task_seconds = tally.task_seconds},
        .error = error,
    };
    struct job job = session_job(session, split, WORK_LIST);
    job.selection = &agenda.selection;
    job.settings.formatted = listing->style;
    job.settings.style = listing->style ? *listing->style : (struct style){0};
    job.settings.unique = listing->unique;
    job.settings.limit = listing->limit;
    job.reissue = listing->any_order;
    job.ordered = !listing->any_order;
    job.suspect = suspect;
    job.on_failed_check = on_failed_check;
    job.on_answer = on_answer;
    job.on_boards = on_boards;
    job.on_tick = on_tick;
    job.context = &run;
    bool ran = master_run(session->cluster, &job, &listing->activity, error);
    session_pause(session);
    bool is_whole = run.answered == agenda.selection.size;
    selection_free(&agenda.selection);
    free(suspect);
    if (!ran || run.failed)
        return false;
    if (listing->boards == listing->limit || listing->abandoned)
        return true;
    if (!is_whole || listing->boards != run.state.tally.subtotal)
        return stopped(&run, error);
    return check_total(listing, error);
}

/* A board proves itself. That there is none rests on the journal, and is judged as a count. */
static bool search_with_journal(const struct session *session, struct listing *listing,
                                struct error *error)
{
    struct recording *recording = &listing->recording;
    struct split *split = &listing->split;
    if (!recording_read_own(recording, listing->journal, listing->plan.problem, error))
        return false;
    const struct plan *recorded = &recording->history->plan;
    bool ok = recorded->method
                  ? planning_resume(&listing->plan, listing->journal, recorded, split, error) &&
                        planning_split_again(recorded, split, error)
                  : planning_choose(&listing->plan, split, error) && planning_split(split, error);
    struct journal_start start = {recording->own_journal.data, &split->plan, WHOLE_PLAN,
                                  session->cluster->ranks, false};
    if (!ok || !recording_open(recording, session, &start, error) ||
        !recording_close(recording, search(session, listing, error), error))
        return false;
    if (listing->boards || listing->abandoned)
        return true;
    if (!recording_read_own(recording, listing->journal, listing->plan.problem, error))
        return false;
    struct result result = result_of_journals(recording);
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
           planning_split(&listing->split, error) && search(session, listing, error);
}

void listing_free(struct listing *listing)
{
    activity_free(&listing->activity);
    planning_free(&listing->split);
    recording_free(&listing->recording);
}
