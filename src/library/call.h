/* What every search of the library does on the caller's thread. */
#ifndef LIBRARY_CALL_H
#define LIBRARY_CALL_H

#include "library/objects.h"

struct call {
    struct nqueens_options options;
    double share_done, next_progress;
    struct error error; /* STATUS_OK until the call fails or is cancelled */
};

/* Each of these is false once the call has failed or been cancelled. */
bool call_begin(struct call *call, const nqueens_options *options);
bool call_end(struct call *call);

/* A control's poll, whose context is the call. It tells the caller of progress when that is due. */
bool call_poll(void *context);

/* Chooses the method and numbers the tasks. Returns the splitter, or NULL. */
void *call_split(struct call *call, struct plan_request request, struct plan *plan);

/* On any thread. */
void *solver_new(const struct plan *plan, size_t memory, struct error *error);

#endif
