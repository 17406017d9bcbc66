#include "schedule/selection.h"

#include "base/random.h"
#include "system/alloc.h"

#include <stdlib.h>
#include <string.h>

const char *const schedule_names[SCHEDULE_COUNT + 1] = {"dynamic", "block", "cyclic"};

void selection_add(struct selection *selection, uint64_t task, const struct errand *errand)
{
    RESERVE(selection->rechecks, selection->recheck_capacity, selection->recheck_count + 1);
    selection->rechecks[selection->recheck_count++] = (struct recheck){task, *errand};
    selection->size++;
}

/* Equal names of hosts are one string. */
static int compare_errands(const struct errand *a, const struct errand *b)
{
    if (a->route != b->route)
        return a->route > b->route ? -1 : 1;
    if (a->avoided_kernels != b->avoided_kernels)
        return a->avoided_kernels > b->avoided_kernels ? -1 : 1;
    return memcmp(a->avoided_hosts, b->avoided_hosts, sizeof a->avoided_hosts);
}

static int compare_rechecks(const void *first, const void *second)
{
    const struct recheck *a = first, *b = second;
    int order = compare_errands(&a->errand, &b->errand);
    return order ? order : (a->task > b->task) - (a->task < b->task);
}

void selection_group(struct selection *selection)
{
    if (selection->rechecks)
        qsort(selection->rechecks, selection->recheck_count, sizeof *selection->rechecks,
              compare_rechecks);
}

struct selection selection_of_parts(uint64_t plan_tasks, struct parts parts)
{
    struct selection selection = {.step = parts.of, .repeat = 1, .plan_tasks = plan_tasks};
    if (parts.count > 1)
        selection.parts = alloc_zeroed(parts.count, sizeof *selection.parts);
    for (size_t i = 0; i < parts.count; i++) {
        struct shard shard = {parts.indices[i], parts.of};
        *(selection.parts ? &selection.parts[i] : &selection.first) = shard.index;
        selection.size += shard_size(shard, plan_tasks);
        selection.period = MAX(selection.period, shard_size(shard, plan_tasks));
    }
    selection.length = parts.count * selection.period;
    return selection;
}

static uint64_t common_divisor(uint64_t a, uint64_t b)
{
    return b ? common_divisor(b, a % b) : a;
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
    if (position >= selection->length || (!selection->wants && !selection->parts))
        return true;
    uint64_t task = selection_task(selection, position);
    return task < selection->plan_tasks &&
           (!selection->wants || selection->wants(selection->context, task));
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
    for (size_t i = 0; i < *count; i++) {
        queues[i] = walk_queue(selection->length, schedule, (int)i, workers);
        queues[i].errand = selection->errand;
    }
    for (size_t i = 0; i < selection->recheck_count; i++) {
        const struct errand *errand = &selection->rechecks[i].errand;
        uint64_t position = selection->length + i;
        if (!i || compare_errands(errand, &queues[*count - 1].errand)) {
            RESERVE(queues, capacity, *count + 1);
            queues[(*count)++] = (struct queue){position, position, 1, ANY_WORKER, *errand};
        }
        queues[*count - 1].end++;
    }
    return queues;
}
