#include "schedule/tally.h"

#include <math.h>

enum { WEIGHED_TASKS = 1 << 16 };

double tally_weight(const struct plan *plan, const void *splitter, uint64_t task)
{
    return splitter && plan->method->weight ? plan->method->weight(splitter, task) : 1;
}

static bool is_done(const struct history *history, uint64_t task)
{
    return history && history_state(history, task) == TASK_DONE;
}

/* An even sample stands for the rest, since a plan can have billions of tasks. */
static void weigh(struct tally *tally, const struct plan *plan, const void *splitter,
                  struct shard shard, const struct history *history)
{
    double sum[2] = {0}, weighed[2] = {0};
    uint64_t stride = (tally->tasks / WEIGHED_TASKS) | 1;
    for (uint64_t i = stride / 2; i < tally->tasks; i += stride) {
        uint64_t task = shard.index + i * shard.of;
        bool done = is_done(history, task);
        sum[done] += tally_weight(plan, splitter, task);
        weighed[done]++;
    }
    double mean = (sum[0] + sum[1]) / fmax(1, weighed[0] + weighed[1]);
    tally->weight_done = (double)tally->done * (weighed[1] > 0 ? sum[1] / weighed[1] : mean);
    tally->weight_left =
        (double)(tally->tasks - tally->done) * (weighed[0] > 0 ? sum[0] / weighed[0] : mean);
}

struct tally tally_of(const struct plan *plan, const void *splitter, struct shard shard,
                      const struct history *history)
{
    struct tally tally = {.tasks = shard_size(shard, plan->tasks)};
    const struct history_summary *summary = history ? history_summary(history) : NULL;
    if (summary && shard.of == 1) {
        tally.done = summary->done;
        tally.disputed = summary->disputed;
        tally.subtotal = summary->subtotal;
    } else if (summary) {
        for (uint64_t task = shard.index; task < plan->tasks; task += shard.of) {
            struct answer answer;
            tally.disputed += history_state(history, task) == TASK_DISPUTED;
            if (is_done(history, task) && history_answers(history, task, &answer, 1))
                tally_add(&tally, answer.subtotal, 0);
        }
    }
    weigh(&tally, plan, splitter, shard, history);
    return tally;
}

void tally_add(struct tally *tally, uint64_t subtotal, double weight)
{
    tally->done++;
    tally->subtotal += subtotal;
    tally->weight_done += weight;
    tally->weight_left = fmax(0, tally->weight_left - weight);
}

double tally_task_seconds(const struct tally *tally, const struct history_summary *summary)
{
    return summary->task_seconds * (double)tally->done / fmax(1, (double)summary->done);
}

double tally_share_done(const struct tally *tally)
{
    if (tally->done == tally->tasks)
        return 1;
    double all = tally->weight_done + tally->weight_left;
    return all > 0 ? fmin(0.999, tally->weight_done / all) : 0;
}
