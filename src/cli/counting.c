#include "cli/counting.h"

#include "base/clock.h"
#include "journal/reputation.h"
#include "report/gaps.h"
#include "system/alloc.h"
#include "system/stop.h"

#include <math.h>
#include <stdlib.h>

/* With the workers' own delay, this keeps unsaved work under ten seconds old. */
static const double LONGEST_SAVE_INTERVAL = 4, SHORTEST_SAVE_INTERVAL = 0.2;

bool recording_open(struct recording *recording, const struct journal_start *start,
                    struct error *error)
{
    recording->audit = start->audit;
    recording->opened = clock_now();
    recording->journal = journal_open(start, recording->history, error);
    return recording->journal;
}

bool recording_close(struct recording *recording, bool ok, struct error *error)
{
    struct error second;
    double seconds = clock_now() - recording->opened;
    return journal_close(recording->journal, seconds, ok ? error : &second) && ok;
}

struct counter {
    struct counting *counting;
    const struct rank_info *rank_info;
    struct progress progress;
    double next_save;
    bool saved_for_stop, failed;
    struct error *error;
};

static void record(struct counter *counter, const struct job_answer *answer)
{
    const struct counting *counting = counter->counting;
    const struct recording *recording = counting->recording;
    bool recount = answer->position >= counting->selection->length && !recording->audit;
    if (recount && answer->kind == REPLY_FIRST)
        journal_settle(recording->journal, &answer->answer);
    else
        journal_add(recording->journal, &answer->answer);
    if (history_state(recording->history, answer->answer.task) == TASK_DISPUTED)
        counter->next_save = 0;
}

static bool on_answer(void *context, const struct job_answer *answer)
{
    struct counter *counter = context;
    struct counting *counting = counter->counting;
    const struct split *split = counting->split;
    if (answer->kind == REPLY_FIRST) {
        tally_add(&counting->tally, answer->answer.subtotal,
                  tally_weight(&split->plan, split->splitter, answer->answer.task));
        counter->progress.task_seconds += answer->answer.seconds;
    }
    if (answer->kind == REPLY_DIFFERS) {
        const struct rank_info *first = &counter->rank_info[answer->first.worker];
        struct answer both[] = {
            {answer->answer.task, answer->first.result.subtotal, first->host, first->kernel, 0},
            answer->answer,
        };
        progress_clear(&counter->progress);
        gaps_tell_dispute(both, 2);
        counting->tally.disputed++;
    }
    if (counting->recording)
        record(counter, answer);
    /* A journal lets a resume settle a dispute; without one the rest of the work is of no use. */
    return counting->recording || !counting->tally.disputed;
}

static bool on_tick(void *context, double seconds)
{
    struct counter *counter = context;
    const struct recording *recording = counter->counting->recording;
    progress_update(&counter->progress, &counter->counting->tally, seconds);
    /* A launcher kills its ranks soon after a signal, so the first save cannot wait for them. */
    bool stopping = stop_requested() && !counter->saved_for_stop;
    if (recording && !counter->failed && (stopping || seconds >= counter->next_save)) {
        counter->saved_for_stop |= stopping;
        counter->next_save =
            seconds + fmin(LONGEST_SAVE_INTERVAL, fmax(SHORTEST_SAVE_INTERVAL, seconds / 2));
        counter->failed =
            !journal_save(recording->journal, clock_now() - recording->opened, counter->error);
    }
    return !counter->failed;
}

/* The ranks on hosts that the journal has ever distrusted. */
static bool *find_last_resort(const struct cluster *cluster, const struct history *history)
{
    bool *last_resort = alloc_zeroed((size_t)cluster->ranks, sizeof *last_resort);
    struct reputations reputations = reputations_of(history);
    int count = 0;
    const char *example = NULL;
    for (int rank = 0; rank < cluster->ranks; rank++) {
        const struct reputation *host = reputation_of(reputations, cluster->rank_info[rank].host);
        last_resort[rank] = host && host->distrusted;
        count += last_resort[rank];
        example = last_resort[rank] ? cluster->rank_info[rank].host : example;
    }
    if (count == cluster->ranks)
        note("warning: %s has been distrusted, but the job has no trusted host to do the work",
             example);
    else if (count)
        note("ranks on distrusted hosts, such as %s, get no work", example);
    free(reputations.at);
    return last_resort;
}

bool counting_run(struct invocation *invocation, struct counting *counting, struct error *error)
{
    const struct split *split = counting->split;
    struct counter counter = {
        .counting = counting,
        .rank_info = invocation->cluster->rank_info,
        .progress = {.mode = invocation->options->progress,
                     .n = split->plan.problem->n,
                     .ranks = counting->ranks,
                     .at_start = counting->tally},
        .next_save = SHORTEST_SAVE_INTERVAL,
        .error = error,
    };
    if (counting->recording && !counting->recording->audit) {
        const struct history_summary *summary = history_summary(counting->recording->history);
        counter.progress.earlier_seconds = summary->elapsed_seconds;
        counter.progress.task_seconds = tally_task_seconds(&counting->tally, summary);
    }
    struct job job = invocation_job(invocation, &split->plan, split->splitter, WORK_COUNT);
    job.selection = counting->selection;
    job.schedule = counting->schedule;
    job.ranks = counting->ranks;
    job.reissue = true;
    bool *last_resort = counting->recording
                            ? find_last_resort(invocation->cluster, counting->recording->history)
                            : NULL;
    job.last_resort = last_resort;
    job.on_answer = on_answer;
    job.on_tick = on_tick;
    job.context = &counter;
    bool ran = master_run(invocation->cluster, &job, &counting->activity, error);
    free(last_resort);
    progress_clear(&counter.progress);
    return ran && !counter.failed;
}

bool counting_run_plain(struct invocation *invocation, const struct split *split,
                        struct result *result, struct activity *activity, struct error *error)
{
    struct selection selection = selection_of_shard(split->plan.tasks, result->shard, NULL);
    struct counting counting = {
        .split = split,
        .selection = &selection,
        .schedule = result->schedule,
        .ranks = result->ranks,
        .tally = tally_of(&split->plan, split->splitter, result->shard, NULL),
    };
    bool ran = counting_run(invocation, &counting, error);
    result->tally = counting.tally;
    *activity = counting.activity;
    selection_free(&selection);
    return ran;
}

/* On a stop or a dispute, `result` is left without the count, and says so. */
static bool count_turns(struct invocation *invocation, const struct method *method,
                        struct result *result, uint64_t *count, struct error *error)
{
    struct split split = {.plan = {result->plan->problem, method, .depth = DEPTH_DEFAULT}};
    if (!planning_split(&split, error)) {
        result->has_symmetric = false;
        return error->status == STATUS_STOPPED;
    }
    struct result turns = {.shard = {0, 1}, .ranks = invocation->cluster->ranks};
    struct activity activity;
    bool ran = counting_run_plain(invocation, &split, &turns, &activity, error);
    *count = (uint64_t)(turns.tally.subtotal / method->scale);
    result->has_symmetric &= turns.tally.done == turns.tally.tasks && !turns.tally.disputed;
    activity_free(&activity);
    planning_free(&split);
    return ran && (!turns.tally.disputed || FAIL(error, STATUS_CHECK_FAILED,
                                                 "two counts of the symmetric solutions differ"));
}

bool counting_add_symmetric(struct invocation *invocation, struct result *result,
                            struct error *error)
{
    result_judge(result);
    if (result->state != RESULT_INCOMPLETE || result->tally.done < result->tally.tasks)
        return true;
    struct symmetric_counts *counts = &result->symmetric;
    result->has_symmetric = true;
    return count_turns(invocation, &half_turn_method, result, &counts->half_turn, error) &&
           count_turns(invocation, &quarter_turn_method, result, &counts->quarter_turn, error);
}
