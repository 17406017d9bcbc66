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

static void pass_over_answers(struct selection *selection, struct shard shard)
{
    for (uint64_t task = shard.index; task < selection->plan_tasks; task += shard.of) {
        enum task_state state = history_state(selection->history, task);
        selection->size -= state != TASK_MISSING;
        if (state == TASK_DISPUTED)
            add_recheck(selection, selection->history, task);
    }
}

struct selection selection_of_parts(uint64_t plan_tasks, struct parts parts,
                                    const struct history *history)
{
    struct selection selection = {.step = parts.of, .repeat = 1, .plan_tasks = plan_tasks};
    if (history && history_summary(history)->done + history_summary(history)->disputed)
        selection.history = history;
    if (parts.count > 1)
        selection.parts = alloc_zeroed(parts.count, sizeof *selection.parts);
    for (size_t i = 0; i < parts.count; i++) {
        struct shard shard = {parts.indices[i], parts.of};
        *(selection.parts ? &selection.parts[i] : &selection.first) = shard.index;
        selection.size += shard_size(shard, plan_tasks);
        selection.period = MAX(selection.period, shard_size(shard, plan_tasks));
        if (selection.history)
            pass_over_answers(&selection, shard);
    }
    selection.length = parts.count * selection.period;
    group_by_origin(&selection);
    return selection;
}

struct selection selection_of_shard(uint64_t plan_tasks, struct shard shard,
                                    const struct history *history)
{
    return selection_of_parts(plan_tasks, parts_of_shard(&shard), history);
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

struct selection selection_of_audit(const struct history *history, const struct draw *draw,
                                    const uint64_t *tasks, uint64_t count)
{
    struct selection selection = {0};
    for (uint64_t i = 0; i < count; i++)
        if (!history_answered_in(history, tasks[i], draw))
            add_recheck(&selection, history, tasks[i]);
    group_by_origin(&selection);
    return selection;
}

void selection_free(struct selection *selection)
{
    free(selection->parts);
    free(selection->rechecks);
    *selection = (struct selection){0};
}

uint64_t selection_task(const struct selection *selection, uint64_t position)
{
    if (position >= selection->length)
        return selection->rechecks[position - selection->length].task;
    if (selection->parts)
        return selection->parts[position / selection->period] +
               position % selection->period * selection->step;
    count128 steps = position / selection->repeat % selection->period;
    return (uint64_t)((selection->first + steps * selection->step) % selection->plan_tasks);
}

bool selection_wants(const struct selection *selection, uint64_t position)
{
    if (position >= selection->length || (!selection->history && !selection->parts))
        return true;
    uint64_t task = selection_task(selection, position);
    return task < selection->plan_tasks &&
           (!selection->history || history_state(selection->history, task) == TASK_MISSING);
}

bool selection_is_recount(const struct selection *selection, uint64_t position)
{
    return selection->history && position >= selection->length;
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
