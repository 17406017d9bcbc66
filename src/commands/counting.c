#include "commands/counting.h"

#include "journal/reputation.h"
#include "methods/choice.h"

#include <stdlib.h>

struct counting_job {
    const struct session *session;
    struct counting *counting;
    const struct selection *selection;
    struct job_state state;
};

static void tell_second_answer(const struct counting_job *run, const struct job_answer *answer)
{
    const struct rank_info *first = &run->session->cluster->rank_info[answer->first.worker];
    struct answer both[] = {
        {answer->answer.task, answer->first.result, first->host, first->kernel, 0},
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
                  tally_weight(&split->plan, split->splitter, answer->answer.task));
        run->state.task_seconds += answer->answer.seconds;
        if (counting->listener.on_task)
            counting->listener.on_task(counting->listener.context, answer);
    } else if (answer->kind == REPLY_DIFFERS) {
        tell_second_answer(run, answer);
        run->state.tally.disputed++;
    }
    if (counting->recording)
        recording_add(counting->recording, &answer->answer,
                      answer->kind == REPLY_FIRST &&
                          selection_is_recount(run->selection, answer->position));
    /* A journal lets a resume settle a dispute; without one the rest of the work is of no use. */
    return counting->recording || !run->state.tally.disputed;
}

static void on_failed_check(void *context, const struct answer *attempt)
{
    const struct counting_job *run = context;
    if (run->counting->recording)
        recording_add_failed_check(run->counting->recording, attempt);
}

static bool on_tick(void *context, double seconds)
{
    struct counting_job *run = context;
    run->state.seconds = seconds;
    session_show(run->session, &run->state);
    return !run->counting->recording || recording_save_if_due(run->counting->recording);
}

bool counting_run(const struct session *session, struct counting *counting,
                  const struct selection *selection, struct error *error)
{
    const struct recording *recording = counting->recording;
    const struct history *history = recording ? recording->history : counting->history;
    struct counting_job run = {session, counting, selection,
                               .state = {.n = counting->split->plan.problem->n,
                                         .ranks = counting->ranks,
                                         .at_start = counting->tally,
                                         .tally = counting->tally}};
    if (recording && !recording->start.audit) {
        run.state.earlier_seconds = history_summary(history)->elapsed_seconds;
        run.state.task_seconds = tally_task_seconds(&counting->tally, history_summary(history));
    }
    bool *last_resort = NULL;
    if (history && selection->size && !(last_resort = session_last_resort(session, history, error)))
        return false;
    struct job job = session_job(session, counting->split, WORK_COUNT);
    job.selection = selection;
    job.settings.audit = counting->other_route;
    job.schedule = counting->schedule;
    job.ranks = counting->ranks;
    job.reissue = true;
    job.last_resort = last_resort;
    job.on_answer = on_answer;
    job.on_failed_check = on_failed_check;
    job.on_tick = on_tick;
    job.context = &run;
    struct activity later = {0};
    bool ran = master_run(session->cluster, &job,
                          counting->activity.ranks ? &later : &counting->activity, error);
    activity_free(&later);
    free(last_resort);
    session_pause(session);
    counting->tally = run.state.tally;
    return ran;
}

static bool run_round(const struct session *session, struct counting *counting, struct parts parts,
                      struct error *error)
{
    const struct split *split = counting->split;
    const struct history *history = counting->recording ? counting->recording->history : NULL;
    struct selection selection = selection_of_parts(split->plan.tasks, parts, history);
    counting->tally = tally_of_parts(&split->plan, split->splitter, parts, history);
    bool ran = counting_run(session, counting, &selection, error);
    selection_free(&selection);
    if (history)
        counting->tally = tally_of_parts(&split->plan, split->splitter, parts, history);
    return ran;
}

bool counting_run_parts(const struct session *session, struct counting *counting,
                        struct parts parts, struct error *error)
{
    struct recording *recording = counting->recording;
    if (!recording)
        return run_round(session, counting, parts, error);
    /* With no third host or kernel, a dispute between two may need a recount on each of them. */
    enum { ROUNDS_FOR_A_DISPUTE = 2 };
    recording_distrust_condemned(recording);
    int rounds = history_summary(recording->history)->disputed ? ROUNDS_FOR_A_DISPUTE : 1;
    for (; rounds; rounds--) {
        if (!run_round(session, counting, parts, error))
            return false;
        if (recording_distrust_condemned(recording))
            rounds = ROUNDS_FOR_A_DISPUTE + 1;
        else if (!counting->tally.disputed)
            break;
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

static void add_host(void *hosts, const struct job_answer *answer)
{
    names_number(hosts, answer->answer.host);
}

static bool count_fixed_by(const struct session *session, const struct problem *problem,
                           enum turn turn, const struct history *history,
                           struct symmetric_count *count, struct error *error)
{
    struct plan_request request = {.problem = problem, .depth = DEPTH_DEFAULT, .fixed_by = turn};
    struct split split;
    if (!planning_choose(&request, &split, error) || !planning_split(&split, error)) {
        count->complete = false;
        return error->status == STATUS_STOPPED;
    }
    struct counting counting = {.split = &split,
                                .ranks = session->cluster->ranks,
                                .history = history,
                                .listener = {add_host, &count->hosts}};
    bool ran = counting_run_parts(session, &counting, parts_of_shard(&WHOLE_PLAN), error);
    *(turn == TURN_HALF ? &count->counts.half_turn : &count->counts.quarter_turn) =
        (uint64_t)(counting.tally.subtotal / split.plan.method->scale);
    count->complete &= ran && counting.tally.done == counting.tally.tasks;
    activity_free(&counting.activity);
    planning_free(&split);
    return ran &&
           (!counting.tally.disputed ||
            FAIL(error, STATUS_CHECK_FAILED, "two counts of the symmetric solutions differ"));
}

bool counting_run_symmetric(const struct session *session, const struct problem *problem,
                            const struct history *history, struct symmetric_count *count,
                            struct error *error)
{
    count->complete = true;
    return count_fixed_by(session, problem, TURN_HALF, history, count, error) &&
           count_fixed_by(session, problem, TURN_QUARTER, history, count, error);
}

bool counting_add_symmetric(const struct session *session, struct result *result,
                            struct recording *recording, struct error *error)
{
    result_decide(result);
    if (!result_lacks_only_symmetric(result))
        return true;
    struct symmetric_count count = {0};
    bool ran = counting_run_symmetric(session, result->plan->problem,
                                      recording ? recording->history : NULL, &count, error);
    result->has_symmetric = ran && count.complete;
    result->symmetric = count.counts;
    result_decide(result);
    if (recording && recording->files && result->state == RESULT_COMPLETE)
        journal_add_symmetric(recording->files[0], count.counts, &count.hosts);
    names_free(&count.hosts);
    return ran;
}
