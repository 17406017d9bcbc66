#include "schedule/tally.h"

#include <inttypes.h>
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
                tally_add(&tally, answer.result.subtotal, 0);
        }
    }
    weigh(&tally, plan, splitter, shard, history);
    return tally;
}

struct tally tally_of_parts(const struct plan *plan, const void *splitter, struct parts parts,
                            const struct history *history)
{
    struct tally all = {0};
    for (size_t i = 0; i < parts.count; i++) {
        struct tally part =
            tally_of(plan, splitter, (struct shard){parts.indices[i], parts.of}, history);
        all.tasks += part.tasks;
        all.done += part.done;
        all.disputed += part.disputed;
        all.subtotal += part.subtotal;
        all.weight_done += part.weight_done;
        all.weight_left += part.weight_left;
    }
    return all;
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

double tally_seconds_left(const struct tally *tally, double task_seconds, int ranks)
{
    return tally->weight_done > 0 ? task_seconds * tally->weight_left / tally->weight_done / ranks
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
