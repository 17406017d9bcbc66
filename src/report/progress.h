/* Shows on stderr how a long run is getting on. */
#ifndef REPORT_PROGRESS_H
#define REPORT_PROGRESS_H

#include "commands/session.h"

enum progress_mode { PROGRESS_AUTO, PROGRESS_BAR, PROGRESS_LINES, PROGRESS_NONE };

/* In the order of the enum, then NULL. */
extern const char *const progress_mode_names[];

/* Starts with only its mode set. */
struct progress {
    enum progress_mode mode;
    double next_update;
    bool bar_shown;
};

/* Shows the jobs of a session, each time only when it is due. */
struct observer progress_observer(struct progress *progress);

#endif
