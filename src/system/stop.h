/* The request to stop: SIGUSR1, SIGTERM or SIGINT, or the end of the time limit. */
#ifndef SYSTEM_STOP_H
#define SYSTEM_STOP_H

#include "base/error.h"

/* Also makes a closed pipe and a file size limit into write errors. */
void stop_catch_signals(void);

/* On the clock of clock_now; INFINITY for none. */
void stop_set_deadline(double deadline);
double stop_deadline(void);

/* Acts as if this process had received the signal. */
void stop_pass_on(int signal_number);

/* The signal that came, or 0. */
int stop_signal(void);

bool stop_requested(void);

/* Such as "the time limit" or "SIGTERM". */
const char *stop_cause(void);

/* While the process may be blocked on a pipe or a terminal and has nothing to save, a request to
 * stop that goes unanswered for a second or two ends it with STATUS_STOPPED. */
void stop_enforce(bool enforce);
bool stop_is_enforced(void);

/* Ends the process with that status if it is still there by then. */
void stop_exit_within(unsigned seconds, enum status status);

#endif
