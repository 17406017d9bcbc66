/* Who worked when, in memory that does not grow with the length of the run. */
#ifndef CLUSTER_ACTIVITY_H
#define CLUSTER_ACTIVITY_H

#include "cluster/rank_info.h"

enum { ACTIVITY_SLOTS = 512, ACTIVITY_TIME_CLASSES = 96 };

struct rank_activity {
    uint64_t tasks;
    bool failed_check;      /* a method's check of its own work */
    double busy_seconds;    /* with a task in hand */
    double waiting_seconds; /* the part of those without a core */
    float busy_in_slot[ACTIVITY_SLOTS], waiting_in_slot[ACTIVITY_SLOTS]; /* along the timeline */
};

struct activity {
    int ranks;
    struct rank_info *rank_info; /* by rank; a copy, since a later job changes what they say */
    struct rank_activity *of_rank;
    double seconds;      /* the length of the run */
    double slot_seconds; /* doubles whenever the run outgrows the timeline */
    uint64_t tasks_by_time[ACTIVITY_TIME_CLASSES];
    double longest_task;
    uint64_t nodes; /* searched, where the method counts them; a copied task counts once */
};

void activity_init(struct activity *activity, int ranks, const struct rank_info *rank_info);
void activity_free(struct activity *activity);

/* The rank worked for `busy` seconds, spread evenly between two times since the start. It spent
 * `waiting` of them without a core. */
void activity_add_work(struct activity *activity, int rank, double from, double to, double busy,
                       double waiting);

void activity_add_task(struct activity *activity, int rank, double seconds);

/* Sets the length of the run, and makes the timeline cover it. */
void activity_end(struct activity *activity, double seconds);

/* Class c of tasks_by_time holds times from this one up to that of c + 1: two for each doubling,
 * from a microsecond. The first and the last class also hold everything beyond them. */
double activity_class_seconds(int time_class);

double activity_busy_seconds(const struct activity *activity);

/* The busiest rank's work over the mean: 1 is perfect. */
double activity_imbalance(const struct activity *activity);

/* The part of all ranks' time in which they had no task in hand, from 0 to 1. */
double activity_idle_share(const struct activity *activity);

/* The part of all ranks' time in which they had a task but no core. */
double activity_waiting_share(const struct activity *activity);

/* Whether that part is too large to be the system's usual interruptions. */
bool activity_lacked_cores(const struct activity *activity);

#endif
