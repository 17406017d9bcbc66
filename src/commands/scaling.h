/* A strong-scaling study: the same count on 1, 2, 4, ... ranks, for each depth and schedule. */
#ifndef COMMANDS_SCALING_H
#define COMMANDS_SCALING_H

#include "commands/dispatch.h"

/* A shorter run says more about how a count starts and ends than about how it scales. */
enum { SCALING_TELLING_SECONDS = 1 };

struct scaling_request {
    struct plan_request plan; /* its depth is not used */
    const int *depths;        /* at least one, which may be DEPTH_DEFAULT */
    const enum schedule *schedules;
    size_t depth_count, schedule_count;
    int repeats;
};

/* The figures are those of the repeat with the median time. */
struct scaling_point {
    const char *schedule;
    int ranks;
    double seconds, speedup, efficiency;
    double karp_flatt; /* the serial fraction that would explain the speed-up; NAN at one rank */
    int depth;
    uint64_t tasks;
    double fastest, slowest; /* of the repeats, in seconds */
    double imbalance, idle_share, waiting_share;
};

struct scaling {
    struct split *splits; /* one for each depth that was asked for */
    size_t split_count;
    bool gave_up_symmetry;        /* because it would have changed some of several depths */
    struct scaling_point *points; /* curve after curve, each rising from one rank */
    size_t count, capacity;
    bool too_short;       /* one of them is */
    struct result result; /* of the latest count, as is the activity */
    struct activity activity;
};

/* Fails if a count is stopped, wrong or unlike the others. The study is to be freed in any case. */
bool scaling_run(const struct session *session, const struct scaling_request *request,
                 struct scaling *study, struct error *error);
void scaling_free(struct scaling *study);

#endif
