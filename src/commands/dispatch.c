#include "commands/dispatch.h"

#include "commands/agenda.h"
#include "system/alloc.h"
#include "system/stop.h"

#include <stdlib.h>

struct dispatch_job {
    const struct session *session;
    struct dispatch *dispatch;
    struct job_state state;
};

static void tell_second_answer(const struct dispatch_job *run, const struct job_answer *answer)
{
    const struct rank_info *first = &run->session->cluster->rank_info[answer->first.worker];
    struct answer both[] = {
        {answer->answer.task, answer->first.result, first->host, first->kernel, 0, ROUTE_USUAL},
        answer->answer,
    };
    progress_pause(run->session->progress);
    note_dispute(both, 2);
}

static bool on_answer(void *context, const struct job_answer *answer)
{
    struct dispatch_job *run = context;
    struct dispatch *dispatch = run->dispatch;
    const struct split *split = dispatch->split;
    if (answer->kind == REPLY_FIRST) {
        tally_add(&run->state.tally, answer->answer.result.subtotal,
                  tally_weight(&split->plan, split->splitter, answer->answer.task),
                  answer->answer.seconds);
        if (dispatch->listener.on_task)
            dispatch->listener.on_task(dispatch->listener.context, answer);
    } else if (answer->kind == REPLY_DIFFERS) {
        tell_second_answer(run, answer);
        run->state.tally.disputed++;
    }
    if (dispatch->journals)
        journals_add(dispatch->journals, &answer->answer);
    /* With a journal a dispute can be settled; without one the rest of the work is of no use. */
    return dispatch->journals || !run->state.tally.disputed;
}

static void on_failed_check(void *context, const struct answer *attempt)
{
    const struct dispatch_job *run = context;
    if (run->dispatch->journals)
        journals_add(run->dispatch->journals, attempt);
}

static bool on_boards(void *context, const char *boards, uint64_t count)
{
    struct dispatch_job *run = context;
    run->state.boards += count;
    return run->dispatch->list->on_boards(run->dispatch->list->context, boards, count);
}

static bool on_tick(void *context, double seconds)
{
    struct dispatch_job *run = context;
    const struct dispatch *dispatch = run->dispatch;
    run->state.seconds = seconds;
    progress_of_job(run->session->progress, &run->state);
    return (!dispatch->list || dispatch->list->on_tick(dispatch->list->context, seconds)) &&
           (!dispatch->journals || journals_save_if_due(dispatch->journals));
}

/* Keeps the longer of the two, with the tasks of both. */
static void join_activity(struct activity *kept, struct activity *other)
{
    if (!kept->ranks || other->seconds > kept->seconds) {
        struct activity shorter = *kept;
        *kept = *other;
        *other = shorter;
    }
    for (int rank = 0; rank < other->ranks; rank++)
        kept->of_rank[rank].tasks += other->of_rank[rank].tasks;
    activity_free(other);
}

bool dispatch_run(const struct session *session, struct dispatch *dispatch,
                  const struct selection *selection, struct error *error)
{
    const struct journals *journals = dispatch->journals;
    struct dispatch_job run = {session, dispatch,
                               .state = {.n = dispatch->split->plan.problem->n,
                                         .ranks = dispatch->ranks,
                                         .at_start = dispatch->tally,
                                         .tally = dispatch->tally}};
    if (journals && !journals->start.audit)
        run.state.earlier_seconds = starts_sum(&journals->history->starts).elapsed_seconds;
    const struct verdict *verdict = journals ? &journals->verdict : dispatch->verdict;
    bool *suspect = alloc_zeroed((size_t)dispatch->ranks, sizeof *suspect);
    for (int rank = 0; verdict && rank < dispatch->ranks; rank++)
        suspect[rank] = names_hold(&verdict->suspect_hosts, session->cluster->rank_info[rank].host);
    struct job job =
        dispatch->list ? *dispatch->list : session_job(session, dispatch->split, WORK_COUNT);
    job.selection = selection;
    job.schedule = dispatch->schedule;
    job.ranks = dispatch->ranks;
    job.reissue = !job.ordered;
    job.suspect = suspect;
    job.on_answer = on_answer;
    job.on_failed_check = on_failed_check;
    job.on_boards = on_boards;
    job.on_tick = on_tick;
    job.context = &run;
    struct activity activity;
    bool ran = master_run(session->cluster, &job, &activity, error);
    join_activity(&dispatch->activity, &activity);
    free(suspect);
    progress_pause(session->progress);
    dispatch->tally = run.state.tally;
    return ran;
}

/* Each job can show more that is lacking: a dispute that is settled makes a suspect, whose other
 * answers then need a second one. It ends when a job has nothing new to add. */
bool dispatch_run_parts(const struct session *session, struct dispatch *dispatch,
                        struct parts parts, struct error *error)
{
    struct journals *journals = dispatch->journals;
    const struct split *split = dispatch->split;
    const struct verdict *verdict = journals ? journals_judge(journals) : NULL;
    dispatch->tally = tally_of(&split->plan, split->splitter, parts, verdict);
    bool ran = true;
    for (bool more = true; ran && more;) {
        size_t known = journals ? verdict->answers->count : 0;
        struct agenda agenda = {0};
        if (!stop_requested())
            agenda_of_parts(session, &split->plan, parts, verdict, &dispatch->tally,
                            dispatch->confirming, &agenda);
        bool idle = !agenda.selection.size;
        ran = (idle && dispatch->activity.ranks) ||
              dispatch_run(session, dispatch, &agenda.selection, error);
        selection_free(&agenda.selection);
        if (idle || !journals)
            break;
        dispatch->tally = tally_of(&split->plan, split->splitter, parts, journals_judge(journals));
        more = dispatch->tally.done < dispatch->tally.tasks && verdict->answers->count > known &&
               !stop_requested() && journals_save_if_due(journals);
    }
    return ran;
}
