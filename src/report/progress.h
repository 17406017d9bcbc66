/* Shows on stderr how a long run is getting on. */
#ifndef REPORT_PROGRESS_H
#define REPORT_PROGRESS_H

#include "schedule/tally.h"

enum progress_mode { PROGRESS_AUTO, PROGRESS_BAR, PROGRESS_LINES, PROGRESS_NONE };

/* In the order of the enum, then NULL. */
extern const char *const progress_mode_names[];

/* The caller sets the first group of fields, and keeps the second up to date. */
struct progress {
    enum progress_mode mode;
    int n, ranks;
    struct tally at_start;
    double earlier_seconds; /* of the starts before this one */

    double task_seconds; /* spent on all the tasks that are done */
    uint64_t boards;

    double next_update;
    bool bar_shown;
};

/* Prints only when it is time to. `seconds` count from this start. */
void progress_update(struct progress *progress, const struct tally *tally, double seconds);

/* The same for work that has no tally. `words` follow the bar. */
bool progress_is_due(struct progress *progress, double seconds);
void progress_show(struct progress *progress, double share, const char *words);

/* Takes the bar off the screen until the next update. */
void progress_clear(struct progress *progress);

/* NAN while nothing is done. */
double progress_seconds_left(const struct tally *tally, double task_seconds, int ranks);

#endif
