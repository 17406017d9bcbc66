/* What is behind the public types, and how the engine's errors reach a caller. */
#ifndef LIBRARY_OBJECTS_H
#define LIBRARY_OBJECTS_H

#include "base/count.h"
#include "library/nqueens.h"
#include "methods/method.h"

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

struct nqueens_options options_or_defaults(const nqueens_options *options);

/* Sets the caller's message, if it wants one, and returns the status. */
nqueens_status fail_with(nqueens_status status, nqueens_error *error, const char *format, ...)
    PRINTF_LIKE(3);

/* The public form of an engine call's result; `cause` is read only if that failed. */
nqueens_status status_of(bool succeeded, const struct error *cause, nqueens_error *error);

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

#endif
