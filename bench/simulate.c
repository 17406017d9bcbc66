/* Runs the real master, scheduler and journal over the tasks of a method, with modelled
 * workers in virtual time, and prints a JSON object. `seconds` is the virtual length of the run,
 * which depends on the arguments alone. Waiting takes no real time, so `real_seconds` is the
 * master's own work, and the model's. */
#include "base/random.h"
#include "cli/values.h"
#include "commands/dispatch.h"
#include "stand_in.h"
#include "system/alloc.h"
#include "system/fields.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const char USAGE[] =
    "usage: simulate METHOD N RANKS SHARDS CORE_SECONDS MESSAGE_COST TASK_COST SHAPE [JOURNAL]\n"
    "Simulates one of SHARDS shards of a count that takes CORE_SECONDS in all. The two costs are\n"
    "the master's, in seconds. N is from 8 to 28, and RANKS and SHARDS from 1 to 100000.\n"
    "Task times scatter about their weights by 1 / sqrt(SHAPE), for a SHAPE from 1 to 100.\n";

enum { NUMBERS = 7, SMALLEST_N = 8, LARGEST_N = 28, MOST_PARTS = 100000, LARGEST_SHAPE = 100 };

struct experiment {
    const struct method *method;
    struct problem problem;
    struct shard shard;
    double core_seconds;
    int shape;
    struct model model;
    const char *journal; /* or NULL */
};

static bool is_whole_within(double value, int least, int most)
{
    return value >= least && value <= most && value == floor(value);
}

static bool read_arguments(int argc, char **argv, struct experiment *experiment)
{
    if ((argc != 2 + NUMBERS && argc != 3 + NUMBERS) || !method_named(argv[1]))
        return false;
    double numbers[NUMBERS];
    bool percent;
    for (int i = 0; i < NUMBERS; i++)
        if (!value_decimal(argv[2 + i], &numbers[i], &percent) || percent)
            return false;
    if (!is_whole_within(numbers[0], SMALLEST_N, LARGEST_N) ||
        !is_whole_within(numbers[1], 1, MOST_PARTS) ||
        !is_whole_within(numbers[2], 1, MOST_PARTS) ||
        !is_whole_within(numbers[6], 1, LARGEST_SHAPE))
        return false;
    *experiment = (struct experiment){
        .method = method_named(argv[1]),
        .problem.n = (int)numbers[0],
        .model.ranks = (int)numbers[1],
        .shard = {0, (uint64_t)numbers[2]},
        .core_seconds = numbers[3],
        .model.message_cost = numbers[4],
        .model.task_cost = numbers[5],
        .shape = (int)numbers[6],
        .journal = argv[2 + NUMBERS],
    };
    return true;
}

/* A gamma distribution. */
static double random_scatter(int shape, uint64_t *seed)
{
    double sum = 0;
    for (int i = 0; i < shape; i++)
        sum -= log(1 - random_fraction(seed));
    return sum;
}

/* By position. They add up to `sum`. */
static float *draw_task_seconds(const struct split *split, const struct selection *selection,
                                int shape, double sum)
{
    float *seconds = alloc_zeroed(selection->size, sizeof *seconds);
    uint64_t seed = 1;
    double drawn = 0;
    for (uint64_t i = 0; i < selection->size; i++) {
        double weight = tally_weight(&split->plan, split->splitter, selection_task(selection, i));
        seconds[i] = (float)(weight * random_scatter(shape, &seed));
        drawn += seconds[i];
    }
    for (uint64_t i = 0; i < selection->size; i++)
        seconds[i] = (float)(seconds[i] * sum / drawn);
    return seconds;
}

static bool run_master(const struct experiment *experiment, const struct session *session,
                       struct dispatch *dispatch, const struct selection *selection,
                       struct error *error)
{
    if (!experiment->journal)
        return dispatch_run(session, dispatch, selection, error);
    struct journals journals = {0};
    struct journal_start start = {experiment->journal, &dispatch->split->plan, experiment->shard,
                                  dispatch->ranks, false};
    dispatch->journals = &journals;
    bool ok = journals_read_own(&journals, experiment->journal, &experiment->problem, error) &&
              journals_open(&journals, session, &start, error) &&
              journals_close(&journals, dispatch_run(session, dispatch, selection, error), error);
    dispatch->journals = NULL;
    journals_free(&journals);
    return ok;
}

static void print_outcome(const struct dispatch *dispatch, double work, double real_seconds)
{
    const struct activity *activity = &dispatch->activity;
    struct fields fields = {0};
    fields_integer(&fields, "tasks", dispatch->tally.tasks);
    fields_integer(&fields, "tasks_done", dispatch->tally.done);
    fields_integer(&fields, "batches", stand_in_traffic().batches);
    fields_integer(&fields, "messages", stand_in_traffic().messages);
    fields_real(&fields, "longest_task", activity->longest_task, 6);
    fields_real(&fields, "seconds", activity->seconds, 6);
    fields_real(&fields, "efficiency", work / (activity->ranks * activity->seconds), 6);
    fields_real(&fields, "real_seconds", real_seconds, 6);
    struct text text = {0};
    fields_write_json(&fields, &text);
    puts(text.data);
    text_free(&text);
    fields_free(&fields);
}

static bool simulate(struct experiment *experiment, const struct split *split, struct error *error)
{
    struct parts parts = parts_of_shard(&experiment->shard);
    struct selection selection = selection_of_parts(split->plan.tasks, parts);
    double work = experiment->core_seconds / (double)experiment->shard.of;
    float *task_seconds = draw_task_seconds(split, &selection, experiment->shape, work);
    experiment->model.task_seconds = task_seconds;
    stand_in_start(&experiment->model);

    struct session session = {.cluster = cluster_assemble(),
                              .kernel = "auto",
                              .progress = &(struct progress){.mode = PROGRESS_NONE}};
    struct dispatch dispatch = {
        .split = split,
        .ranks = experiment->model.ranks,
        .tally = tally_of(&split->plan, split->splitter, parts, NULL),
    };
    double start = __real_clock_now();
    bool ok = run_master(experiment, &session, &dispatch, &selection, error);
    if (ok)
        print_outcome(&dispatch, work, __real_clock_now() - start);
    activity_free(&dispatch.activity);
    cluster_dismiss(session.cluster, ok ? STATUS_OK : error->status);
    free(task_seconds);
    selection_free(&selection);
    return ok;
}

int main(int argc, char **argv)
{
    struct experiment experiment;
    if (!read_arguments(argc, argv, &experiment)) {
        fputs(USAGE, stderr);
        return STATUS_USAGE;
    }
    struct split split = {
        .plan = {&experiment.problem, experiment.method, true, .depth = DEPTH_DEFAULT}};
    struct error error;
    bool ok = planning_split(&split, &error) && simulate(&experiment, &split, &error);
    planning_free(&split);
    if (!ok)
        note("%s", error.message);
    return ok ? STATUS_OK : (int)error.status;
}
