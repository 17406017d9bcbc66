/* Marks the time in which the main thread writes to a file server, so that the watchdog can end a
 * job whose server has died, and a batch job can tell whether a start has saved anything. */
#ifndef SYSTEM_SAVING_H
#define SYSTEM_SAVING_H

#include <stdbool.h>

/* Pairs may nest. `saved_work` says that a later start will have less to do. */
void saving_begin(void);
void saving_end(bool saved_work);

/* For any thread: 0 between saves, and otherwise a number that changes when one begins. */
unsigned saving_number(void);

/* Calls the function once, at the end of the first save of work. */
void saving_tell_of_first_work(void (*tell)(void *context), void *context);

#endif
