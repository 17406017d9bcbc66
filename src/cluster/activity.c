#include "cluster/activity.h"

#include "system/alloc.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double FIRST_SLOT_SECONDS = 1e-6, FIRST_CLASS_SECONDS = 1e-6;

void activity_init(struct activity *activity, int ranks, const struct rank_info *rank_info)
{
    *activity = (struct activity){
        .ranks = ranks,
        .rank_info = alloc_zeroed((size_t)ranks, sizeof *rank_info),
        .of_rank = alloc_zeroed((size_t)ranks, sizeof *activity->of_rank),
        .slot_seconds = FIRST_SLOT_SECONDS,
    };
    memcpy(activity->rank_info, rank_info, (size_t)ranks * sizeof *rank_info);
}

void activity_free(struct activity *activity)
{
    free(activity->rank_info);
    free(activity->of_rank);
    activity->rank_info = NULL;
    activity->of_rank = NULL;
}

static void merge_pairs(float slots[ACTIVITY_SLOTS])
{
    for (int slot = 0; slot < ACTIVITY_SLOTS; slot++)
        slots[slot] = slot < ACTIVITY_SLOTS / 2 ? slots[2 * slot] + slots[2 * slot + 1] : 0;
}

static void cover(struct activity *activity, double seconds)
{
    while (seconds > activity->slot_seconds * ACTIVITY_SLOTS) {
        activity->slot_seconds *= 2;
        for (int rank = 0; rank < activity->ranks; rank++) {
            merge_pairs(activity->of_rank[rank].busy_in_slot);
            merge_pairs(activity->of_rank[rank].waiting_in_slot);
        }
    }
}

static void spread(struct activity *activity, float slots[ACTIVITY_SLOTS], double from, double to,
                   double seconds)
{
    if (to <= from)
        return;
    cover(activity, to);
    double width = activity->slot_seconds;
    for (int slot = (int)(from / width); slot < ACTIVITY_SLOTS && slot * width < to; slot++) {
        double overlap = fmin(to, (slot + 1) * width) - fmax(from, slot * width);
        slots[slot] += (float)(seconds * overlap / (to - from));
    }
}

void activity_add_work(struct activity *activity, int rank, double from, double to, double busy,
                       double waiting)
{
    activity->of_rank[rank].busy_seconds += busy;
    spread(activity, activity->of_rank[rank].busy_in_slot, from, to, busy);
    activity->of_rank[rank].waiting_seconds += waiting;
    spread(activity, activity->of_rank[rank].waiting_in_slot, from, to, waiting);
}

void activity_add_task(struct activity *activity, int rank, double seconds)
{
    int time_class = (int)(2 * log2(fmax(seconds / FIRST_CLASS_SECONDS, 1)));
    activity->tasks_by_time[MIN(time_class, ACTIVITY_TIME_CLASSES - 1)]++;
    activity->longest_task = fmax(activity->longest_task, seconds);
    activity->of_rank[rank].tasks++;
}

void activity_end(struct activity *activity, double seconds)
{
    cover(activity, seconds);
    activity->seconds = seconds;
}

double activity_class_seconds(int time_class)
{
    return FIRST_CLASS_SECONDS * exp2(time_class / 2.0);
}

double activity_busy_seconds(const struct activity *activity)
{
    double sum = 0;
    for (int rank = 0; rank < activity->ranks; rank++)
        sum += activity->of_rank[rank].busy_seconds;
    return sum;
}

double activity_imbalance(const struct activity *activity)
{
    double most = 0;
    for (int rank = 0; rank < activity->ranks; rank++)
        most = fmax(most, activity->of_rank[rank].busy_seconds);
    return most > 0 ? most * activity->ranks / activity_busy_seconds(activity) : 1;
}

double activity_idle_share(const struct activity *activity)
{
    double available = activity->seconds * activity->ranks;
    return available > 0 ? fmax(0, 1 - activity_busy_seconds(activity) / available) : 0;
}

double activity_waiting_share(const struct activity *activity)
{
    double sum = 0;
    for (int rank = 0; rank < activity->ranks; rank++)
        sum += activity->of_rank[rank].waiting_seconds;
    return sum > 0 ? sum / (activity->seconds * activity->ranks) : 0;
}

bool activity_lacked_cores(const struct activity *activity)
{
    return activity_waiting_share(activity) >= 0.05;
}
