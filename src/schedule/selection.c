#include "schedule/selection.h"

#include "base/random.h"
#include "system/alloc.h"

#include <stdlib.h>
#include <string.h>

const char *const schedule_names[SCHEDULE_COUNT + 1] = {"dynamic", "block", "cyclic"};

static void add_recheck(struct selection *selection, const struct history *history, uint64_t task)
{
    struct answer answers[8] = {{0}};
    size_t count = history_answers(history, task, answers, LENGTH_OF(answers));
    const struct answer *latest = &answers[MAX(count, 1) - 1];
    struct origin origin = {{latest->host}, latest->kernel};
    for (size_t i = 0; i < count; i++)
        if (strcmp(answers[i].host, latest->host) != 0)
            origin.hosts[1] = answers[i].host;
    RESERVE(selection->rechecks, selection->recheck_capacity, selection->recheck_count + 1);
    selection->rechecks[selection->recheck_count++] = (struct recheck){task, origin};
    selection->size++;
}

static int compare_names(const char *a, const char *b)
{
    return a == b ? 0 : strcmp(a ? a : "", b ? b : "");
}

static int compare_origins(const struct origin *a, const struct origin *b)
{
    int order = compare_names(a->hosts[0], b->hosts[0]);
    order = order ? order : compare_names(a->hosts[1], b->hosts[1]);
    return order ? order : compare_names(a->kernel, b->kernel);
}

static int compare_rechecks(const void *first, const void *second)
{
    const struct recheck *a = first, *b = second;
    int order = compare_origins(&a->origin, &b->origin);
    return order ? order : (a->task > b->task) - (a->task < b->task);
}

static void group_by_origin(struct selection *selection)
{
    if (selection->rechecks)
        qsort(selection->rechecks, selection->recheck_count, sizeof *selection->rechecks,
              compare_rechecks);
}

struct selection selection_of_shard(uint64_t plan_tasks, struct shard shard,
                                    const struct history *history)
{
    uint64_t length = shard_size(shard, plan_tasks);
    struct selection selection = {
        .length = length,
        .first = shard.index,
        .step = shard.of,
        .period = length,
        .repeat = 1,
        .plan_tasks = plan_tasks,
        .size = length,
    };
    if (!history || !(history_summary(history)->done + history_summary(history)->disputed))
        return selection;
    selection.history = history;
    for (uint64_t task = shard.index; task < plan_tasks; task += shard.of) {
        enum task_state state = history_state(history, task);
        selection.size -= state != TASK_MISSING;
        if (state == TASK_DISPUTED)
            add_recheck(&selection, history, task);
    }
    group_by_origin(&selection);
    return selection;
}

static uint64_t common_divisor(uint64_t a, uint64_t b)
{
    while (b) {
        uint64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

struct selection selection_of_spread(uint64_t plan_tasks, uint64_t period, uint64_t repeat,
                                     uint64_t seed)
{
    /* Steps of the golden ratio leave no large gap, wherever they end. */
    uint64_t step = (uint64_t)((double)plan_tasks * 0.6180339887498949);
    while (common_divisor(step, plan_tasks) != 1)
        step++;
    const uint64_t endless = UINT64_C(1) << 62;
    return (struct selection){
        .length = endless,
        .first = random_below(&seed, plan_tasks),
        .step = step,
        .period = period,
        .repeat = repeat,
        .plan_tasks = plan_tasks,
        .size = endless,
    };
}

struct selection selection_of_audit(const struct history *history, uint64_t size, uint64_t seed)
{
    struct selection selection = {0};
    const struct history_summary *summary = history_summary(history);
    bool all_checked = summary->checked == summary->done;
    uint64_t unseen = summary->done - (all_checked ? 0 : summary->checked);
    for (uint64_t task = 0; unseen && selection.size < size; task++)
        if (history_state(history, task) == TASK_DONE &&
            history_is_checked(history, task) == all_checked &&
            random_below(&seed, unseen--) < size - selection.size)
            add_recheck(&selection, history, task);
    group_by_origin(&selection);
    return selection;
}

void selection_free(struct selection *selection)
{
    free(selection->rechecks);
    *selection = (struct selection){0};
}

uint64_t selection_task(const struct selection *selection, uint64_t position)
{
    if (position >= selection->length)
        return selection->rechecks[position - selection->length].task;
    count128 steps = position / selection->repeat % selection->period;
    return (uint64_t)((selection->first + steps * selection->step) % selection->plan_tasks);
}

bool selection_wants(const struct selection *selection, uint64_t position)
{
    return !selection->history || position >= selection->length ||
           history_state(selection->history, selection_task(selection, position)) == TASK_MISSING;
}

static struct queue walk_queue(uint64_t length, enum schedule schedule, int worker, int workers)
{
    uint64_t index = (uint64_t)worker, parts = (uint64_t)workers;
    if (schedule == SCHEDULE_BLOCK)
        return (struct queue){.next = (uint64_t)((count128)length * index / parts),
                              .end = (uint64_t)((count128)length * (index + 1) / parts),
                              .step = 1,
                              .owner = worker};
    if (schedule == SCHEDULE_CYCLIC)
        return (struct queue){.next = index, .end = length, .step = parts, .owner = worker};
    return (struct queue){.end = length, .step = 1, .owner = ANY_WORKER};
}

struct queue *selection_queues(const struct selection *selection, enum schedule schedule,
                               int workers, size_t *count)
{
    size_t capacity = *count = schedule == SCHEDULE_DYNAMIC ? 1 : (size_t)workers;
    struct queue *queues = alloc_zeroed(capacity, sizeof *queues);
    for (size_t i = 0; i < *count; i++)
        queues[i] = walk_queue(selection->length, schedule, (int)i, workers);
    for (size_t i = 0; i < selection->recheck_count; i++) {
        const struct origin *origin = &selection->rechecks[i].origin;
        uint64_t position = selection->length + i;
        if (!i || compare_origins(origin, &queues[*count - 1].avoid)) {
            RESERVE(queues, capacity, *count + 1);
            queues[(*count)++] = (struct queue){position, position, 1, ANY_WORKER, *origin};
        }
        queues[*count - 1].end++;
    }
    return queues;
}
