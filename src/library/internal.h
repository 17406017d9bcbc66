/* What is behind the public types, and what the library's calls share. */
#ifndef LIBRARY_INTERNAL_H
#define LIBRARY_INTERNAL_H

#include "base/memory.h"
#include "library/nqueens.h"
#include "methods/completion.h"

#include <stdatomic.h>

struct nqueens_problem {
    struct problem problem;
};

struct nqueens_options {
    const struct method *method; /* NULL for auto */
    int threads;                 /* 0 for one on each usable processor */
    size_t memory;
    bool has_seed;
    uint64_t seed;
    nqueens_progress_callback *progress;
    void *progress_context;
};

#define DEFAULT_OPTIONS ((struct nqueens_options){.threads = 1, .memory = DEFAULT_MEMORY})

/* Sets the caller's message, if it wants one, and returns the status. */
nqueens_status fail_with(nqueens_status status, nqueens_error *error, const char *format, ...)
    PRINTF_LIKE(3);

/* The public form of the engine's error, which may be STATUS_OK. */
nqueens_status status_of(const struct error *cause, nqueens_error *error);

/* Returns from a public function, whose last parameter is `error`, if the pointer is NULL. */
#define REFUSE_NULL(pointer)                                                                       \
    do {                                                                                           \
        if (!(pointer))                                                                            \
            return fail_with(NQUEENS_BAD_ARGUMENT, error, #pointer " is NULL");                    \
    } while (0)

static inline nqueens_uint128 public_count(count128 count)
{
    return (nqueens_uint128){.low = (uint64_t)count, .high = (uint64_t)(count >> 64)};
}

/* One search, as the caller's thread sees it. */
struct call {
    const struct problem *problem;
    struct nqueens_options options;
    struct control control; /* polls with call_poll */
    double share_done, next_progress;
    struct error error; /* STATUS_OK until the call fails or is cancelled */
};

/* Each of these is false once the call has failed or been cancelled. */
bool call_begin(struct call *call, const struct problem *problem, const nqueens_options *options);
bool call_end(struct call *call);
/* A control's poll, whose context is the call. It tells the caller of progress when that is due. */
bool call_poll(void *context);
/* The caller frees the result's columns in any case. */
bool call_solve(struct call *call, struct completion_result *result);

/* Chooses the method and numbers the tasks. Returns the splitter, or NULL. */
void *call_split(struct call *call, struct plan_request request, struct plan *plan);

/* On any thread. */
void *solver_new(const struct plan *plan, const struct call *call, struct error *error);

/* The callbacks are optional. `tick` runs often on the caller's thread, and ends the work with
 * false. `take_sample` runs on any thread, one at a time. */
struct threads_work {
    struct plan_request request;
    const struct plan *plan;       /* in place of the request, for a method without a splitter */
    struct completion *completion; /* for a solve */
    nqueens_board_callback *take_board; /* for a list, which has one thread */
    bool (*tick)(void *context);
    void (*take_sample)(void *context, double log_count); /* to sample until `tick` says to end */
    void *context;

    atomic_bool ended_early; /* by a callback */
    count128 total;          /* checked; not set if the work ended early */
};

/* Solves all tasks on the call's threads, the first of which is the caller's own. */
bool threads_run(struct call *call, struct threads_work *work);

#endif
