#include "commands/counting.h"

#include "commands/agenda.h"
#include "system/alloc.h"
#include "system/stop.h"

#include <stdlib.h>

struct counting_job {
    const struct session *session;
    struct counting *counting;
    struct job_state state;
};

static void tell_second_answer(const struct counting_job *run, const struct job_answer *answer)
{
    const struct rank_info *first = &run->session->cluster->rank_info[answer->first.worker];
    struct answer both[] = {
        {answer->answer.task, answer->first.result, first->host, first->kernel, 0, ROUTE_USUAL},
        answer->answer,
    };
    session_pause(run->session);
    note_dispute(both, 2);
}

static bool on_answer(void *context, const struct job_answer *answer)
{
    struct counting_job *run = context;
    struct counting *counting = run->counting;
    const struct split *split = counting->split;
    if (answer->kind == REPLY_FIRST) {
        tally_add(&run->state.tally, answer->answer.result.subtotal,
                  tally_weight(&split->plan, split->splitter, answer->answer.task),
                  answer->answer.seconds);
        if (counting->listener.on_task)
            counting->listener.on_task(counting->listener.context, answer);
    } else if (answer->kind == REPLY_DIFFERS) {
        tell_second_answer(run, answer);
        run->state.tally.disputed++;
    }
    if (counting->recording)
        recording_add(counting->recording, &answer->answer);
    /* With a journal a dispute can be settled; without one the rest of the work is of no use. */
    return counting->recording || !run->state.tally.disputed;
}

static void on_failed_check(void *context, const struct answer *attempt)
{
    const struct counting_job *run = context;
    if (run->counting->recording)
        recording_add(run->counting->recording, attempt);
}

static bool on_boards(void *context, const char *boards, uint64_t count)
{
    struct counting_job *run = context;
    run->state.boards += count;
    return run->counting->list->on_boards(run->counting->list->context, boards, count);
}

static bool on_tick(void *context, double seconds)
{
    struct counting_job *run = context;
    const struct counting *counting = run->counting;
    run->state.seconds = seconds;
    session_show(run->session, &run->state);
    return (!counting->list || counting->list->on_tick(counting->list->context, seconds)) &&
           (!counting->recording || recording_save_if_due(counting->recording));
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

bool counting_run(const struct session *session, struct counting *counting,
                  const struct selection *selection, struct error *error)
{
    const struct recording *recording = counting->recording;
    struct counting_job run = {session, counting,
                               .state = {.n = counting->split->plan.problem->n,
                                         .ranks = counting->ranks,
                                         .at_start = counting->tally,
                                         .tally = counting->tally}};
    if (recording && !recording->start.audit)
        run.state.earlier_seconds = starts_sum(&recording->history->starts).elapsed_seconds;
    const struct verdict *verdict = recording ? &recording->verdict : counting->verdict;
    bool *suspect = alloc_zeroed((size_t)counting->ranks, sizeof *suspect);
    for (int rank = 0; verdict && rank < counting->ranks; rank++)
        suspect[rank] = names_hold(&verdict->suspect_hosts, session->cluster->rank_info[rank].host);
    struct job job =
        counting->list ? *counting->list : session_job(session, counting->split, WORK_COUNT);
    job.selection = selection;
    job.schedule = counting->schedule;
    job.ranks = counting->ranks;
    job.reissue = !job.ordered;
    job.suspect = suspect;
    job.on_answer = on_answer;
    job.on_failed_check = on_failed_check;
    job.on_boards = on_boards;
    job.on_tick = on_tick;
    job.context = &run;
    struct activity activity;
    bool ran = master_run(session->cluster, &job, &activity, error);
    join_activity(&counting->activity, &activity);
    free(suspect);
    session_pause(session);
    counting->tally = run.state.tally;
    return ran;
}

/* Each job can show more that is lacking: a dispute that is settled makes a suspect, whose other
 * answers then need a second one. It ends when a job has nothing new to add. */
bool counting_run_parts(const struct session *session, struct counting *counting,
                        struct parts parts, struct error *error)
{
    struct recording *recording = counting->recording;
    const struct split *split = counting->split;
    const struct verdict *verdict = recording ? recording_judge(recording) : NULL;
    counting->tally = tally_of(&split->plan, split->splitter, parts, verdict);
    for (bool more = true; more;) {
        size_t known = recording ? verdict->answers->count : 0;
        struct agenda agenda;
        agenda_of_parts(session, &split->plan, parts, verdict, counting->confirming, &agenda);
        bool ran = (!agenda.selection.size && counting->activity.ranks) ||
                   counting_run(session, counting, &agenda.selection, error);
        selection_free(&agenda.selection);
        if (!ran || !recording)
            return ran;
        counting->tally =
            tally_of(&split->plan, split->splitter, parts, recording_judge(recording));
        more = counting->tally.done < counting->tally.tasks && verdict->answers->count > known &&
               !stop_requested() && recording_save_if_due(recording);
    }
    return true;
}

bool counting_run_plain(const struct session *session, const struct split *split,
                        struct result *result, struct activity *activity, struct error *error)
{
    struct counting counting = {
        .split = split, .schedule = result->schedule, .ranks = result->ranks};
    bool ran = counting_run_parts(session, &counting, parts_of_shard(&result->shard), error);
    result->tally = counting.tally;
    *activity = counting.activity;
    return ran;
}
