/* Calls a function at intervals from a thread of its own, whatever the main thread is doing. */
#ifndef SYSTEM_TIMER_H
#define SYSTEM_TIMER_H

struct timer;

/* The first call comes after one interval. NULL, after a warning, if no thread can be started. */
struct timer *timer_start(double seconds, void (*tick)(void *context), void *context);

/* Waits for a call that is under way. The timer may be NULL. */
void timer_stop(struct timer *timer);

#endif
