/* Shows on stderr how a long run is getting on, each time only when that is due. */
#ifndef COMMANDS_PROGRESS_H
#define COMMANDS_PROGRESS_H

#include "trust/tally.h"

enum progress_mode { PROGRESS_AUTO, PROGRESS_BAR, PROGRESS_LINES, PROGRESS_NONE };

/* In the order of the enum, then NULL. */
extern const char *const progress_mode_names[];

/* Starts with only its mode set. */
struct progress {
    enum progress_mode mode;
    double next_update;
    bool bar_shown;
};

/* How far a running job has come. */
struct job_state {
    int n, ranks;
    struct tally at_start, tally;
    double earlier_seconds, seconds; /* of the starts before this one, and of this job */
    uint64_t boards;
};

void progress_of_job(struct progress *progress, const struct job_state *state);

/* For work that lasts a set time, such as "burn-in". */
void progress_count_down(struct progress *progress, const char *work, double elapsed,
                         double duration);

/* A message follows, or the job has ended. */
void progress_pause(struct progress *progress);

#endif
