#include "trust/tally.h"

#include "system/alloc.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>

enum { WEIGHED_TASKS = 1 << 16 };

double tally_weight(const struct plan *plan, const void *splitter, uint64_t task)
{
    return splitter && plan->method->weight ? plan->method->weight(splitter, task) : 1;
}

static void add_standing(struct tally *tally, const struct standing *standing)
{
    const struct side *side = &standing->side;
    tally->disputed += standing->state == TASK_DISPUTED;
    tally->unconfirmed += standing->state == TASK_UNCONFIRMED;
    if (standing->state != TASK_DONE)
        return;
    tally_add(tally, side->subtotal, 0, side->seconds);
    tally->thorough += standing_is_thorough(standing);
    tally->checked += side->independent;
    tally->twice[ON_ANOTHER_HOST] += side->hosts > 1;
    tally->twice[WITH_ANOTHER_KERNEL] += has_two_bits(side->any_traits & KERNEL_TRAITS);
    tally->twice[BY_ANOTHER_ROUTE] += has_two_bits(side->routes);
}

/* An even sample stands for the rest, since a plan can have billions of tasks. */
static void weigh(struct tally *tally, const struct plan *plan, const void *splitter,
                  struct parts parts, const struct verdict *verdict)
{
    double sum[2] = {0}, weighed[2] = {0};
    uint64_t stride = (tally->tasks / WEIGHED_TASKS) | 1;
    for (uint64_t i = stride / 2; i < tally->tasks; i += stride) {
        uint64_t task = parts.indices[i % parts.count] + i / parts.count * parts.of;
        bool done = verdict && verdict_on(verdict, task).state == TASK_DONE;
        sum[done] += task < plan->tasks ? tally_weight(plan, splitter, task) : 0;
        weighed[done] += task < plan->tasks;
    }
    double mean = (sum[0] + sum[1]) / fmax(1, weighed[0] + weighed[1]);
    tally->weight_done = (double)tally->done * (weighed[1] > 0 ? sum[1] / weighed[1] : mean);
    tally->weight_left =
        (double)(tally->tasks - tally->done) * (weighed[0] > 0 ? sum[0] / weighed[0] : mean);
}

struct tally tally_of(const struct plan *plan, const void *splitter, struct parts parts,
                      const struct verdict *verdict)
{
    struct tally tally = {0};
    for (size_t i = 0; i < parts.count; i++)
        tally.tasks += shard_size((struct shard){parts.indices[i], parts.of}, plan->tasks);
    uint64_t task;
    struct standing standing;
    for (size_t cursor = 0; verdict && verdict_next(verdict, &cursor, &task, &standing);)
        if (parts_find(parts, task) < parts.count)
            add_standing(&tally, &standing);
    weigh(&tally, plan, splitter, parts, verdict);
    return tally;
}

struct tally tally_of_answers(const struct plan *plan, const struct answers *answers)
{
    struct verdict verdict = verdict_of(answers);
    struct tally tally = tally_of(plan, NULL, parts_of_shard(&WHOLE_PLAN), &verdict);
    verdict_free(&verdict);
    return tally;
}

struct tally *tally_by_shard(const struct verdict *verdict, uint64_t shards)
{
    assert(shards > 0);
    struct tally *tallies = alloc_zeroed(shards, sizeof *tallies);
    for (uint64_t i = 0; i < shards; i++)
        tallies[i].tasks = shard_size((struct shard){i, shards}, verdict->answers->tasks);
    uint64_t task;
    struct standing standing;
    for (size_t cursor = 0; verdict_next(verdict, &cursor, &task, &standing);)
        add_standing(&tallies[task % shards], &standing);
    return tallies;
}

void tally_add(struct tally *tally, uint64_t subtotal, double weight, double seconds)
{
    tally->done++;
    tally->subtotal += subtotal;
    tally->task_seconds += seconds;
    tally->weight_done += weight;
    tally->weight_left = MAX(0, tally->weight_left - weight);
}

double tally_seconds_left(const struct tally *tally, int ranks)
{
    return tally->weight_done > 0
               ? tally->task_seconds * tally->weight_left / tally->weight_done / ranks
               : NAN;
}

static double share_of(const struct tally *tally, double done, double all)
{
    return tally->done == tally->tasks ? 1 : all > 0 ? fmin(0.999, done / all) : 0;
}

double tally_share_done(const struct tally *tally)
{
    return share_of(tally, (double)tally->done, (double)tally->tasks);
}

double tally_work_done(const struct tally *tally)
{
    return share_of(tally, tally->weight_done, tally->weight_done + tally->weight_left);
}

void tally_write_share(const struct tally *tally, struct text *text)
{
    text_printf(text, "%.1f%% done, %" PRIu64 " of %" PRIu64 " tasks",
                100 * tally_share_done(tally), tally->done, tally->tasks);
}
