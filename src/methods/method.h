/* A method turns a problem into numbered tasks, and solves one. It knows nothing of MPI, files or
 * the terminal. Only the master holds a splitter; every rank holds a solver. */
#ifndef METHODS_METHOD_H
#define METHODS_METHOD_H

#include "base/error.h"
#include "problem/problem.h"

#include <stddef.h>
#include <stdint.h>

struct kernel;
struct method;

enum { DEPTH_DEFAULT = -1, TASK_BYTES = 127 };

/* Everything that fixes what a task number means. */
struct plan {
    const struct problem *problem;
    const struct method *method;
    bool symmetry;
    int depth;      /* the splitter replaces the wish with the value used; asking for that value */
    uint64_t tasks; /* gives the same tasks again. The splitter also counts them. */
};

static inline bool plan_is_split(const struct plan *plan)
{
    return plan->depth != DEPTH_DEFAULT;
}

/* What a worker needs to solve a task, in the method's own terms. */
struct task {
    uint8_t size;
    uint8_t data[TASK_BYTES];
};

/* Either callback ends the work at once by returning false. */
struct control {
    bool (*poll)(void *context); /* to be called about every millisecond; cheap */
    bool (*emit)(void *context, const uint32_t *columns);
    void *context;
};

/* Unbiased guesses at what `count` would return and how long it would take. */
struct sample {
    double count, seconds;
};

struct method {
    const char *name;
    int numbering; /* goes up if a task number ever changes its meaning */
    int max_n;
    unsigned scale; /* task counts add up to this many times the number of solutions */

    /* NULL on failure; STATUS_STOPPED if poll ended it. */
    void *(*new_splitter)(struct plan *plan, const struct control *control, struct error *error);
    void (*free_splitter)(void *splitter);
    /* In any order, but fastest for rising numbers. */
    void (*seek)(void *splitter, uint64_t number, struct task *task);
    /* Optional: a task's expected cost beside the others, where cost drifts with the number. */
    double (*weight)(const void *splitter, uint64_t number);

    /* The plan outlives the solver. `memory` is the cap in bytes. */
    void *(*new_solver)(const struct plan *plan, const struct kernel *kernel, size_t memory);
    void (*free_solver)(void *solver);
    /* These three return false if a callback ended them, and leave the solver fit for more. */
    bool (*count)(void *solver, const struct task *task, const struct control *control,
                  uint64_t *count);
    /* Optional. Emits in an order that, task after task, does not depend on the depth. */
    bool (*list)(void *solver, const struct task *task, const struct control *control);
    /* Optional. Solves a random part of the task, in tens of milliseconds where it can. */
    bool (*sample)(void *solver, const struct task *task, const struct control *control,
                   uint64_t seed, struct sample *sample);
};

extern const struct method prefix_method, halves_method, constrained_method;

/* Count the solutions that a half or a quarter turn leaves unchanged. */
extern const struct method half_turn_method, quarter_turn_method;

/* NULL if there is none. */
const struct method *method_named(const char *name);

#endif
